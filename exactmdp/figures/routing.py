"""Arrows between placed nodes. Each in turn takes the bend and label that are least in the way."""

from __future__ import annotations

import math
from cmath import phase, rect
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from exactmdp.document.scene import Box, Shape, Stroke, around
from exactmdp.figures.arrows import Arrow, strokes
from exactmdp.figures.lettering import stack, stack_extent
from exactmdp.figures.raster import Raster

# For each round of improvement, the clashes beyond which it is not worth going on.
CLASHES_TOLERATED = (6, 2, 1, 0)
# Costs are in squares shared by two arrows: about 35 for a crossing. Anything unreadable is a clash.
CLASH = 2000
# The mean cost at which a diagram is a tangle.
TANGLE = 26


class Routed(NamedTuple):
    shapes: list[Shape]
    cost: float


class _Spot(NamedTuple):
    """A place for a label."""

    cost: float
    centre: complex = 0
    squares: int = 0
    on_line: bool = False


class _Taken(NamedTuple):
    """The squares that arrows use. A lane is a line with some air on each side."""

    lines: int = 0
    lanes: int = 0
    heads: int = 0
    labels: int = 0

    def plus(self, other: _Taken) -> _Taken:
        return _Taken(*(mine | theirs for mine, theirs in zip(self, other, strict=True)))


class _Route:
    """One way to draw an arrow. Its squares are found only if its own `cost` leaves it a chance."""

    def __init__(self, stroke: Stroke, cost: float, arrow: Arrow, room: complex, raster: Raster) -> None:
        self.stroke, self.cost, self.arrow, self.room, self.raster = stroke, cost, arrow, room, raster

    @cached_property
    def taken(self) -> _Taken:
        line = self.raster.curve(self.stroke)
        *_, before, tip = self.stroke.points
        head = self.raster.box(Box(tip + rect(0.16, phase(before - tip)), 0.14 + 0.14j))
        return _Taken(line, self.raster.grown(line, 2), head)

    @cached_property
    def spots(self) -> list[_Spot]:
        return sorted(self._spots(), key=lambda spot: spot.cost) if self.arrow.lines else [_Spot(0)]

    def _spots(self) -> Iterator[_Spot]:
        is_loop = self.arrow.source == self.arrow.target
        line, head = self.taken.lines, self.taken.heads
        for t in (0.5, 0.38, 0.62) if is_loop else (0.5, 0.4, 0.6, 0.3, 0.7, 0.2):
            point = self.stroke.at(t)
            left = rect(1, phase(self.stroke.at(t + 0.01) - self.stroke.at(t - 0.01))) * 1j
            # Beside a slanting line, it is a corner of the label that touches it.
            across, up = (max(-0.5, min(0.5, 3 * part)) for part in (left.real, left.imag))
            beside = complex(across * self.room.real, up * self.room.imag) + 0.04 * left
            for side in (1,) if is_loop else (0, 1, -1):
                centre = point + side * beside
                squares = self.raster.box(Box(centre, self.room))
                hidden = (squares & line).bit_count() / line.bit_count()
                if hidden < (0.2 if side else 0.55) and not squares & head:
                    yield _Spot(
                        12 * abs(t - 0.5) + (4 if side else 9 * hidden * len(self.arrow.lines)),
                        centre,
                        squares,
                        not side,
                    )


def route(nodes: Sequence[Box], arrows: Sequence[Arrow]) -> Routed | None:
    """The arrows and their labels, or None if something must be drawn over something else."""
    rooms = [stack_extent(arrow.lines) for arrow in arrows]
    page = around([corner for node in nodes for corner in node.hull])
    margin = 0.6 * abs(page.size) + 2 * max(map(abs, rooms), default=0) + 5
    raster = Raster(Box(page.centre, page.size + margin * (1 + 1j)))
    bodies = [raster.box(node) for node in nodes]
    solid = sum(bodies)
    if solid.bit_count() < sum(body.bit_count() for body in bodies):
        return None
    choices = [
        [_Route(stroke, cost, arrow, room, raster) for cost, stroke in strokes(arrow, arrows, nodes)]
        for arrow, room in zip(arrows, rooms, strict=True)
    ]
    chosen: dict[int, tuple[_Route, _Spot]] = {}
    taken = [routes[0].taken for routes in choices]
    for tolerated in CLASHES_TOLERATED:
        before, total = dict(chosen), 0.0
        for index, arrow in enumerate(arrows):
            others = _Taken()
            for squares in taken[:index] + taken[index + 1 :]:
                others = others.plus(squares)
            strangers = solid & ~bodies[arrow.source] & ~bodies[arrow.target]
            cost, way, spot = _best(choices[index], others, solid, strangers)
            chosen[index], taken[index] = (way, spot), way.taken._replace(labels=spot.squares)
            total += cost
        if chosen == before or total > (tolerated + 1) * CLASH:
            break
    if total >= min(CLASH, TANGLE * (len(arrows) + 4)):
        return None
    labels = [
        label._replace(opaque=spot.on_line)
        for way, spot in chosen.values()
        for label in stack(spot.centre, way.arrow.lines, ink=way.arrow.pen.ink)
    ]
    return Routed([*(way.stroke for way, _ in chosen.values()), *labels], total)


def _best(routes: Sequence[_Route], others: _Taken, nodes: int, strangers: int) -> tuple[float, _Route, _Spot]:
    best = math.inf, routes[0], _Spot(0)
    blocked = nodes | others.lines | others.heads | others.labels
    # Two labels that almost touch would read as one.
    grown = routes[0].raster.grown
    near_labels = grown(others.labels, 2)
    # Arrows must converge at a node, so only crossings in the open cost much.
    open_lanes = others.lanes & ~grown(nodes, 4)
    for way in routes:
        if way.cost >= best[0]:
            break
        line, lane, head, _ = way.taken
        cost = way.cost + _shared(line, others.lanes) + 6 * _shared(line, open_lanes) + _shared(lane, others.labels) / 2
        cost += 12 * (_shared(head, others.lines) + _shared(line, others.heads))
        cost += _clash(lane, strangers) + _clash(line | head, others.labels) + _clash(head, others.heads)
        for spot in way.spots if cost < best[0] else ():
            if cost + spot.cost >= best[0]:
                break
            total = cost + spot.cost + _clash(spot.squares, blocked) + 3 * _shared(spot.squares, near_labels)
            total += _shared(spot.squares, others.lanes) * (0.4 if spot.on_line else 1.5)
            if total < best[0]:
                best = total, way, spot
    return best


def _shared(one: int, other: int) -> int:
    return (one & other).bit_count()


def _clash(one: int, other: int) -> float:
    return CLASH + 10 * _shared(one, other) if one & other else 0
