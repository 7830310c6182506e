"""A dense block of x = b + γ·A·x, solved for γ as a symbol with no elimination over polynomials."""

from collections.abc import Mapping

from flint import fmpz_mat, fmpz_poly

from exactmdp.errors import InputError
from exactmdp.exact.ring import Row, common_multiple
from exactmdp.limits import MAX_DENSE_FORMULA_STATES


def solve_in_gamma(
    rows: Mapping[int, Row], constants: Mapping[int, fmpz_poly]
) -> tuple[dict[int, fmpz_poly], fmpz_poly]:
    """Numerators and denominator of the x with  scale·x = constant + γ·W·x,  ignoring columns outside `rows`.

    The denominator det(scale − γW) is W's characteristic polynomial, reversed. The numerators N then satisfy
    scale·N = det·constant + γ·W·N, which gives their coefficients one power of γ after another.
    """
    if len(rows) > MAX_DENSE_FORMULA_STATES:
        raise InputError(
            f"A formula in γ would tie {len(rows):,} states together, past the limit of {MAX_DENSE_FORMULA_STATES}. "
            "Give the discount as a number, such as --gamma 9/10."
        )
    size, place = len(rows), {index: position for position, index in enumerate(rows)}
    inner = [([(place[j], weight) for j, weight in terms if j in place], scale) for _, terms, scale in rows.values()]
    common = common_multiple(scale for _, scale in inner)
    matrix = fmpz_mat(size, size)
    for position, (terms, scale) in enumerate(inner):
        for column, weight in terms:
            matrix[position, column] = weight * common // scale
    determinant = fmpz_poly([c * common**power for power, c in enumerate(matrix.charpoly().coeffs())][::-1])

    length = size + max(constants[index].degree() for index in rows)
    sources = [(determinant * constants[index]).coeffs() + [0] * length for index in rows]
    coefficients = [[0] * size]
    for power in range(length):
        previous, current = coefficients[-1], []
        for source, (terms, scale) in zip(sources, inner, strict=True):
            total = source[power]
            for column, weight in terms:
                total += weight * previous[column]
            current.append(total // scale)
        coefficients.append(current)
    by_row = zip(*coefficients, strict=True)
    return {index: fmpz_poly(list(row[1:])) for index, row in zip(rows, by_row, strict=True)}, determinant
