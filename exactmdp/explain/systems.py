"""Linear equations, collected and then eliminated as one does it by hand."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from flint import fmpq, fmpz

from exactmdp.document.blocks import Block, Equations, Line, System, SystemRow
from exactmdp.document.maths import Chain, Expr, Known, Row, Symbol, equal, total
from exactmdp.exact.formula import Formula, Number
from exactmdp.exact.rational import ONE, ZERO, decimal_places
from exactmdp.exact.ring import common_multiple
from exactmdp.explain.numerals import RESULT_BITS, Numerals
from exactmdp.explain.prose import paragraph, prompt

MAX_ELIMINATED = 16


class Linear(NamedTuple):
    """constant + Σ coefficient·unknown."""

    constant: Number
    terms: Mapping[int, Number]

    def substituted(self, known: Mapping[int, "Linear"]) -> "Linear":
        constant, terms = self.constant, dict[int, Number]()
        for unknown, coefficient in self.terms.items():
            inner = known.get(unknown, Linear(ZERO, {unknown: ONE}))
            constant += coefficient * inner.constant
            for other, factor in inner.terms.items():
                terms[other] = terms.get(other, ZERO) + coefficient * factor
        return Linear(
            constant, {unknown: coefficient for unknown, coefficient in sorted(terms.items()) if coefficient}
        )

    def scaled(self, factor: Number) -> "Linear":
        return Linear(self.constant * factor, {unknown: c * factor for unknown, c in self.terms.items()})


class Equation(NamedTuple):
    """`written` is how it first appears, and says that `zero` is 0. If it can, it is solved for `owner`."""

    owner: int
    written: Chain
    zero: Linear
    tag: str


def fixed_point(owner: int, written: Chain, right: Linear, tag: str) -> Equation:
    """The equation  x[owner] = right."""
    terms = {unknown: -coefficient for unknown, coefficient in right.terms.items()}
    terms[owner] = terms.get(owner, ZERO) + 1
    return Equation(owner, written, Linear(-right.constant, terms).substituted({}), tag)


def tag_of(place: int, version: int = 0) -> str:
    """a, b, …, with a prime for each time the equation has changed."""
    letter = chr(ord("a") + place % 26) + (str(place // 26) if place >= 26 else "")
    return letter + ("′" * version if version <= 2 else f".{version}")


class Solving:
    """Equations in `unknowns`, each of which carries its value in the solution."""

    def __init__(
        self, numerals: Numerals, unknowns: Mapping[int, Known], equations: Sequence[Equation]
    ) -> None:
        self.numerals, self.unknowns, self.equations = numerals, unknowns, equations

    def by_substitution(self) -> list[Block]:
        """If each equation needs only values that others have given, those in turn; else nothing."""
        solved: dict[int, Linear] = {}
        pending, lines = list(self.equations), []
        while pending:
            ready = [each for each in pending if _reduced(each.zero, solved).terms == {each.owner: ONE}]
            if not ready:
                return []
            equation = ready[-1]
            pending.remove(equation)
            name, right = (
                self.unknowns[equation.owner],
                equation.zero.substituted({equation.owner: Linear(ZERO, {})}).scaled(-ONE),
            )
            value = _reduced(right, solved).constant
            if right.terms:
                lines.append(
                    Line(
                        equal(name, self._shown(right, solved), self.numerals.exact(value)),
                        source=equation.tag,
                    )
                )
            solved[equation.owner] = Linear(value, {})
        opening = (
            "Each value needs only values that are found before it:"
            if lines
            else "No equation has an unknown on its right."
        )
        return [prompt(opening, lead="Solve."), *([Equations(lines)] if lines else [])]

    def collected(self, shown: Sequence[Equation]) -> list[Block]:
        column = {unknown: place for place, unknown in enumerate(self.unknowns)}
        rows = []
        for equation in shown:
            multiplier = self._multiplier(equation.zero)
            constant, terms = equation.zero.scaled(fmpq(multiplier))
            left = total(*(self.numerals.times(c, self.unknowns[unknown]) for unknown, c in terms.items()))
            times = Row((Symbol("("), Symbol("×"), self.numerals.exact(fmpq(multiplier)), Symbol(")")))
            chain = Chain(left, (("=", self.numerals.exact(-constant)),))
            rows.append(
                SystemRow(chain, [column[u] for u in terms], equation.tag, [times] if multiplier != 1 else ())
            )
        cleared = any(row.note for row in rows)
        return [
            prompt("Clear the fractions and collect the unknowns:" if cleared else "Collect the unknowns:"),
            System(rows),
        ]

    def elimination(self) -> list[Block]:
        """The working from the collected equations to the solution; nothing if it is too long to read."""
        if len(self.equations) > MAX_ELIMINATED:
            return []
        solved: dict[int, Linear] = {}
        pending, lines = list(self.equations), list[Line]()
        while pending:
            equation = min(reversed(pending), key=lambda each: len(_reduced(each.zero, solved).terms))
            pending.remove(equation)
            lines += self._solve(equation, solved)
        numbers = (number for constant, terms in solved.values() for number in (constant, *terms.values()))
        if not all(
            self.numerals._replace(mode="auto").is_readable(number, RESULT_BITS) for number in numbers
        ):
            return []
        many = len(self.equations) > 1
        opening = (
            "Start from the shortest equation, and put each result into the next:"
            if many
            else "Solve the equation:"
        )
        blocks: list[Block] = [prompt(opening, lead="Eliminate." if many else "Solve."), Equations(lines)]
        if back := [self._back(unknown, found) for unknown, found in reversed(solved.items()) if found.terms]:
            blocks += [paragraph("Substitute back:"), Equations(back)]
        return blocks

    def _solve(self, equation: Equation, solved: dict[int, Linear]) -> Iterator[Line]:
        """One substitution a line, until the equation gives a new unknown in terms of those still open."""
        open_terms = _reduced(equation.zero, solved).terms
        owner = equation.owner if equation.owner in open_terms else next(iter(open_terms))
        zero, source = equation.zero.scaled(fmpq(self._multiplier(equation.zero))), equation.tag
        while True:
            # An unknown that another substitution would bring back waits for the next line.
            due = solved.keys() & zero.terms.keys()
            now = {u: solved[u] for u in due if not any(u in solved[other].terms for other in due)}
            start, zero = self._isolated(zero, owner, now), zero.substituted(now)
            if not solved.keys() & zero.terms.keys():
                break
            zero = zero.scaled(fmpq(self._multiplier(zero)))
            yield Line(start, self._isolated(zero, owner, {}), source=source)
            source = ""
        rest = zero.substituted({owner: Linear(ZERO, {})})
        solved[owner] = rest.scaled(-1 / zero.terms[owner])
        result = Chain(self.unknowns[owner], (("=", self._shown(solved[owner], {})),))
        yield Line(start, None if result == start else result, source=source)

    def _isolated(self, zero: Linear, owner: int, solved: Mapping[int, Linear]) -> Chain:
        """The equation with its owner alone on the left, and what is solved written into the right."""
        own = zero.terms.get(owner, ZERO)
        if isinstance(own, fmpq) and own < 0:
            zero, own = zero.scaled(-ONE), -own
        left = self.numerals.times(own, self.unknowns[owner]) if own else self.numerals.exact(ZERO)
        return Chain(
            left, (("=", self._shown(zero.substituted({owner: Linear(ZERO, {})}).scaled(-ONE), solved)),)
        )

    def _shown(self, linear: Linear, solved: Mapping[int, Linear]) -> Expr:
        terms = [
            self.numerals.times(
                c, self._shown(solved[unknown], {}) if unknown in solved else self.unknowns[unknown]
            )
            for unknown, c in linear.terms.items()
        ]
        return total(*([self.numerals.exact(linear.constant)] if linear.constant else []), *terms)

    def _back(self, unknown: int, found: Linear) -> Line:
        name = self.unknowns[unknown]
        assert isinstance(name.value, fmpq | Formula)
        values = {other: self.unknowns[other].value for other in found.terms}
        known = {
            u: Linear(v, {})
            for u, v in values.items()
            if isinstance(v, fmpq) and self.numerals.is_readable(v)
        }
        return Line(equal(name, self._shown(found, known), self.numerals.exact(name.value)))

    def _multiplier(self, zero: Linear) -> fmpz:
        """What clears the fractions. Decimals that a model was typed in are left as they are."""
        numbers = [zero.constant, *zero.terms.values()]
        below = [
            n.q if isinstance(n, fmpq) else n.denominator.term_content().leading_coefficient()
            for n in numbers
        ]
        multiplier = common_multiple(below)
        decimals = self.numerals.mode == "decimals" or (
            self.numerals.in_decimals and self.numerals.mode == "auto"
        )
        return fmpz(1) if decimals and decimal_places(fmpq(1, multiplier)) is not None else fmpz(multiplier)


def _reduced(linear: Linear, solved: Mapping[int, Linear]) -> Linear:
    while solved.keys() & linear.terms.keys():
        linear = linear.substituted(solved)
    return linear
