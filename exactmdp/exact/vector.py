"""Fractions that share one denominator."""

from __future__ import annotations

from collections.abc import Mapping

from exactmdp.exact.ring import Ratio, Whole


class Vector(dict[int, Whole]):
    """`vector[i]` is the numerator of entry i over `vector.denominator`.

    The denominator grows as entries need it to. Older entries are brought up to it only when they are next
    read, so filling a vector never costs a pass over all of it. Read by index: iteration skips those entries.
    """

    def __init__(self, denominator: Whole, numerators: Mapping[int, Whole] | None = None) -> None:
        super().__init__(numerators or {})
        self.denominator = denominator
        self._older: dict[int, tuple[Whole, Whole]] = {}
        self._factors: dict[int, Whole] = {}

    def __missing__(self, index: int) -> Whole:
        numerator, denominator = self._older[index]
        if (factor := self._factors.get(id(denominator))) is None:
            factor = self._factors[id(denominator)] = self.denominator / denominator
        self[index] = numerator = numerator * factor
        return numerator

    def ratio(self, index: int) -> Ratio:
        return Ratio(self[index], self.denominator) if index in self else Ratio(*self._older[index])

    def put(self, index: int, numerator: Whole, divisor: Whole) -> None:
        """Set an entry to numerator / (divisor × the present denominator)."""
        shared = divisor.gcd(numerator)
        if shared != divisor:
            self._grow(divisor / shared)
        self[index] = numerator / shared

    def put_all(self, numerators: Mapping[int, Whole], divisor: Whole) -> Vector:
        """`put` for entries that were all worked out over the present denominator."""
        shared = divisor
        for numerator in numerators.values():
            if (shared := shared.gcd(numerator)) == 1:
                break
        else:
            numerators = {index: numerator / shared for index, numerator in numerators.items()}
        if shared != divisor:
            self._grow(divisor / shared)
        self.update(numerators)
        return self

    def _grow(self, factor: Whole) -> None:
        denominator, older = self.denominator, self._older
        for index, numerator in self.items():
            older[index] = numerator, denominator
        self.clear()
        self._factors.clear()
        self.denominator = denominator * factor
