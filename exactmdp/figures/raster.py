"""Regions of the page as sets of millimetre squares, held in the bits of an integer: `&` finds an overlap."""

from __future__ import annotations

from functools import cache
from itertools import pairwise

from exactmdp.document.scene import Box, Stroke

SQUARES_PER_CM = 10


class Raster:
    """The squares of a rectangle. Whatever is marked must lie inside it."""

    def __init__(self, page: Box) -> None:
        self.corner = page.hull[0]
        self.columns = int(page.size.real * SQUARES_PER_CM) + 1

    def _index(self, point: complex) -> int:
        square = (point - self.corner) * SQUARES_PER_CM
        return int(square.imag) * self.columns + int(square.real)

    def box(self, box: Box) -> int:
        if box.rounded:
            # Three rectangles, whose corners are just outside the arcs.
            cuts = (0.58j, 0.22 + 0.22j, 0.58)
            wide, even, tall = (self.box(Box(box.centre, box.size - cut * box.size.imag)) for cut in cuts)
            return wide | even | tall
        low, high = map(self._index, box.hull)
        rows, columns = divmod(high - low, self.columns)
        return _block(columns + 1, rows + 1, self.columns) << low

    def curve(self, stroke: Stroke) -> int:
        steps = int(SQUARES_PER_CM * sum(abs(b - a) for a, b in pairwise(stroke.points))) + 1
        squares = {self._index(stroke.at(step / steps)) for step in range(steps + 1)}
        first = min(squares)
        return sum(1 << (square - first) for square in squares) << first

    def grown(self, region: int, squares: int) -> int:
        """The region, with a border of so many squares."""
        for _ in range(squares):
            region |= region << 1 | region >> 1
            region |= region << self.columns | region >> self.columns
        return region


@cache
def _block(columns: int, rows: int, stride: int) -> int:
    return sum(((1 << columns) - 1) << (row * stride) for row in range(rows))
