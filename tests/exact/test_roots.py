from itertools import pairwise, product
from math import prod

import pytest
import sympy
from flint import fmpq, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from exactmdp.exact.order import Span
from exactmdp.exact.radicals import radical
from exactmdp.exact.roots import Root, first_root, roots_between
from exactmdp.exact.symbolic import root_to_sympy

x = sympy.Symbol("x")
# Products of small factors have rational, repeated and shared roots.
factors = st.lists(st.integers(-4, 4), min_size=2, max_size=4).filter(any).map(fmpz_poly)
polynomials = st.lists(factors, min_size=1, max_size=3).map(prod)
ends = st.none() | st.builds(fmpq, st.integers(-4, 4), st.integers(1, 3))


def in_sympy(polynomial):
    return sympy.Poly([int(c) for c in reversed(polynomial.coeffs())], x)


def all_roots(polynomial):
    return list(roots_between(polynomial, None, None))


def sympy_roots(polynomial):
    """Each distinct real root to 40 places, as a rational."""
    found = in_sympy(polynomial).sqf_part().intervals(eps=sympy.Rational(1, 10**40))
    return [(low + high) / 2 for (low, high), _ in found]


def is_near(ours, theirs, places=20):
    return abs(sympy.Rational(str(ours)) - theirs) <= sympy.Rational(1, 2 * 10**places)


@given(polynomials, ends, ends)
def test_the_roots_strictly_between_two_points_are_sympys(polynomial, low, high):
    def is_inside(root):
        margins = [side * (root - sympy.Rational(str(end))) for end, side in ((low, 1), (high, -1)) if end is not None]
        return all(margin > 1e-30 for margin in margins)

    found = roots_between(polynomial, *(None if end is None else Root.of(end) for end in (low, high)))
    for ours, theirs in zip(found, filter(is_inside, sympy_roots(polynomial)), strict=True):
        assert is_near(ours.decimal(20), theirs)


@given(factors, polynomials, polynomials)
def test_roots_of_different_polynomials_compare_as_numbers(shared, first, second):
    sides = [list(zip(all_roots(p * shared), sympy_roots(p * shared), strict=True)) for p in (first, second)]
    for (a, near_a), (b, near_b) in product(*sides):
        equal = bool(abs(near_a - near_b) < 1e-30)
        assert (a == b, a < b) == (equal, not equal and bool(near_a < near_b))


@given(factors, polynomials, st.integers(0, 2))
def test_the_sign_at_and_beside_a_root(factor, other, multiplicity):
    polynomial = other * factor**multiplicity
    for root, near in zip(all_roots(factor), sympy_roots(factor), strict=True):
        for side in (-1, 1):
            beside = in_sympy(polynomial).eval(near + sympy.Rational(side, 10**15))
            assert root.sign_beside(polynomial, side) == sympy.sign(beside)
        value = in_sympy(polynomial).eval(near)
        assert root.sign_of(polynomial) == (sympy.sign(value) if abs(value) > 1e-30 else 0)


@given(st.lists(factors, max_size=4))
def test_the_first_root_of_several_polynomials(several):
    found = first_root(several, Root.of(fmpq(0)), None)
    least = min((root for p in several for root in sympy_roots(p) if root > 1e-30), default=None)
    assert found is None if least is None else is_near(found.decimal(20), least)


@given(polynomials)
def test_a_root_in_sympy_is_the_same_number_with_an_irreducible_polynomial(polynomial):
    for root, near in zip(all_roots(polynomial), sympy_roots(polynomial), strict=True):
        assert is_near(root_to_sympy(root, "x").evalf(30), near)
        assert in_sympy(root.minimal_polynomial).is_irreducible
        assert is_near(root.decimal(30), near, 30)


@given(polynomials)
def test_a_sample_lies_strictly_inside_its_span(polynomial):
    for start, end in pairwise([None, *all_roots(polynomial), None]):
        sample = Span(start, end).sample()
        assert (start is None or start < sample) and (end is None or end > sample)


def test_roots_far_closer_than_floats_can_tell():
    # Mignotte's x²⁰ − 2(1000x − 1)² has two roots about 1.4·10⁻³³ apart, either side of 1/1000.
    polynomial = fmpz_poly([0, 1]) ** 20 - 2 * fmpz_poly([-1, 1000]) ** 2
    below, above = roots_between(polynomial, Root.of(fmpq(0)), Root.of(fmpq(1)))
    assert below < fmpq(1, 1000) < above
    assert (below.decimal(34), above.decimal(34)) == ("0.000" + "9" * 29 + "93", "0.001" + "0" * 30 + "7")


def test_roots_too_large_and_too_small_for_floats():
    _, large = all_roots(fmpz_poly([-2 * 10**800, 0, 1]))
    _, small = all_roots(fmpz_poly([-2, 0, 10**800]))
    assert large.decimal(0).startswith("14142135623730950488")
    assert small.decimal(small.places_for(5)).startswith("0." + "0" * 399 + "14142")


@pytest.mark.parametrize(
    ("coefficients", "texts"),
    [
        ([16, -60, 9], ["(10 - 2*sqrt(21))/3", "(10 + 2*sqrt(21))/3"]),
        ([-1, 1, 1], ["(-1 - sqrt(5))/2", "(-1 + sqrt(5))/2"]),
        ([1, 0, -2], ["-sqrt(2)/2", "sqrt(2)/2"]),
        ([-12, 0, 1], ["-2*sqrt(3)", "2*sqrt(3)"]),
        ([-1, -2, 1], ["1 - sqrt(2)", "1 + sqrt(2)"]),
        ([1, 0, 0, 10], ["-(1/10)**(1/3)"]),
        ([-1, 1, 0, 1], ["None"]),
    ],
)
def test_radicals_as_a_book_writes_them(coefficients, texts):
    assert [str(radical(root)) for root in all_roots(fmpz_poly(coefficients))] == texts


@given(st.integers(-99, 99), st.integers(-99, 99), st.integers(1, 99), st.integers(2, 5))
def test_the_text_of_a_radical_is_its_root(constant, linear, leading, degree):
    polynomial = fmpz_poly([constant, linear if degree == 2 else 0, *[0] * (degree - 2), leading])
    for root, near in zip(all_roots(polynomial), sympy_roots(polynomial), strict=True):
        if root.rational is None and (form := radical(root)):
            assert is_near(sympy.parse_expr(str(form)).evalf(30), near)


def square_root(numerator, denominator=1):
    return all_roots(fmpz_poly([-numerator, 0, denominator]))[1]


@pytest.mark.parametrize("side", [-1, 1])
def test_the_sign_of_a_polynomial_whose_root_is_too_near_for_a_ball(side):
    # At √2 this is 10⁴⁰·(x² − 2) + side = side.
    assert square_root(2).sign_of(fmpz_poly([side - 2 * 10**40, 0, 10**40])) == side


@pytest.mark.parametrize(("side", "text"), [(-1, "0.1"), (1, "0.2")])
def test_a_root_a_hair_from_a_half_is_rounded_to_its_own_side(side, text):
    assert square_root(225 * 10**30 + side, 10**34).decimal(1) == text


def test_a_root_whose_interval_starts_at_another_root():
    assert [root.decimal(3) for root in all_roots(fmpz_poly([0, -2, 0, 1]))] == ["-1.414", "0.000", "1.414"]
    assert Root(fmpz_poly([0, -2, 0, 1]), fmpq(0), fmpq(2)) > fmpq(1)


def test_roots_just_inside_the_ends_are_kept():
    third, hair = fmpq(1, 3), fmpq(1, 10**9)
    assert list(roots_between(fmpz_poly([-1, 3]), Root.of(third - hair), Root.of(third + hair))) == [third]
    either_side = fmpz_poly([-7, 5]) * fmpz_poly([-3, 2])
    assert list(roots_between(either_side, square_root(2), None)) == [fmpq(3, 2)]
    assert list(roots_between(either_side, None, square_root(2))) == [fmpq(7, 5)]


def test_significant_digits_of_small_roots_on_both_sides_of_zero():
    roots = all_roots(fmpz_poly([-2, 0, 10**10]))
    for root in roots:
        root.narrow(fmpq(1, 10**9))
    assert [root.decimal(root.places_for(3)) for root in roots] == ["-0.0000141", "0.0000141"]
    assert float(square_root(2)) == 2**0.5
