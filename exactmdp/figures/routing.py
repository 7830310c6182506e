"""Arrows between placed nodes. Each in turn takes the bend, and the place for its label, that is least in the way."""

from __future__ import annotations

import math
from cmath import phase, rect
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from exactmdp.document.blocks import Text
from exactmdp.document.scene import Box, Pen, Shape, Stroke, around
from exactmdp.figures.lettering import stack, stack_extent
from exactmdp.figures.raster import Raster

# In degrees, to the left of the straight line.
BENDS = (0, 12, -12, 24, -24, 36, -36, 50, -50, 66, -66)
LOOP_REACH = 0.9
ROUNDS = 4
# Costs are in squares shared by two arrows: about 10 for a crossing. Anything unreadable is a clash.
CLASH = 1000


class Arrow(NamedTuple):
    source: int
    target: int
    pen: Pen
    lines: Sequence[Text]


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
        return _Taken(line, self.raster.grown(self.raster.grown(line)), head)

    @cached_property
    def spots(self) -> list[_Spot]:
        return sorted(self._spots(), key=lambda spot: spot.cost) if self.arrow.lines else [_Spot(0)]

    def _spots(self) -> Iterator[_Spot]:
        is_loop = self.arrow.source == self.arrow.target
        line, head = self.taken.lines, self.taken.heads
        for t in (0.5, 0.38, 0.62) if is_loop else (0.5, 0.4, 0.6, 0.3, 0.7, 0.2):
            point = self.stroke.at(t)
            left = rect(1, phase(self.stroke.at(t + 0.01) - self.stroke.at(t - 0.01))) * 1j
            clear = (abs(left.real) * self.room.real + abs(left.imag) * self.room.imag) / 2 + 0.05
            for side in (1,) if is_loop else (0, 1, -1):
                centre = point + side * clear * left
                squares = self.raster.box(Box(centre, self.room))
                hidden = (squares & line).bit_count() / line.bit_count()
                if is_loop or (hidden < 0.55 and not squares & head):
                    yield _Spot(12 * abs(t - 0.5) + (4 if side else 10 * hidden), centre, squares, not side)


def route(nodes: Sequence[Box], arrows: Sequence[Arrow]) -> list[Shape] | None:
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
        [_Route(stroke, cost, arrow, room, raster) for cost, stroke in _strokes(arrow, arrows, nodes)]
        for arrow, room in zip(arrows, rooms, strict=True)
    ]
    chosen: dict[int, tuple[_Route, _Spot]] = {}
    taken = [_Taken()] * len(arrows)
    for _ in range(ROUNDS):
        before, worst = dict(chosen), 0.0
        for index, arrow in enumerate(arrows):
            others = _Taken()
            for squares in taken[:index] + taken[index + 1 :]:
                others = others.plus(squares)
            strangers = solid & ~bodies[arrow.source] & ~bodies[arrow.target]
            cost, way, spot = _best(choices[index], others, solid, strangers)
            chosen[index], taken[index] = (way, spot), way.taken._replace(labels=spot.squares)
            worst = max(worst, cost)
        if chosen == before:
            break
    if worst >= CLASH:
        return None
    labels = [
        label._replace(opaque=spot.on_line)
        for way, spot in chosen.values()
        for label in stack(spot.centre, way.arrow.lines, ink=way.arrow.pen.ink)
    ]
    return [*(way.stroke for way, _ in chosen.values()), *labels]


def _best(
    routes: Sequence[_Route], others: _Taken, nodes: int, strangers: int
) -> tuple[float, _Route, _Spot]:
    best = math.inf, routes[0], _Spot(0)
    blocked = nodes | others.lines | others.heads | others.labels
    for way in routes:
        if way.cost >= best[0]:
            break
        line, lane, head, _ = way.taken
        cost = way.cost + 2 * _shared(line, others.lanes) + _shared(lane, others.labels) / 2
        cost += 12 * (_shared(head, others.lines) + _shared(line, others.heads))
        cost += _clash(lane, strangers) + _clash(line | head, others.labels) + _clash(head, others.heads)
        for spot in way.spots if cost < best[0] else ():
            if cost + spot.cost >= best[0]:
                break
            total = cost + spot.cost + _clash(spot.squares, blocked)
            total += _shared(spot.squares, others.lanes) * (0.4 if spot.on_line else 1.2)
            if total < best[0]:
                best = total, way, spot
    return best


def _shared(one: int, other: int) -> int:
    return (one & other).bit_count()


def _clash(one: int, other: int) -> float:
    return CLASH + 10 * _shared(one, other) if one & other else 0


def _strokes(arrow: Arrow, arrows: Sequence[Arrow], nodes: Sequence[Box]) -> list[tuple[float, Stroke]]:
    """The ways to draw an arrow, each with a cost, from the most natural."""
    source, target = nodes[arrow.source], nodes[arrow.target]
    ways = []
    if arrow.source == arrow.target:
        outwards = source.centre - sum(node.centre for node in nodes) / len(nodes)
        for angle in map(math.radians, range(0, 360, 30)):
            cost = 2 - math.sin(angle) / 2 - math.cos(angle - phase(outwards)) - 0.7 * math.cos(4 * angle)
            ways.append((cost, _loop(source, angle)))
    else:
        # Arrows between the same two nodes fan out evenly, each keeping to its left.
        along = [other for other in arrows if other[:2] == arrow[:2]]
        against = sum(other[:2] == (arrow.target, arrow.source) for other in arrows)
        rank = next(rank for rank, other in enumerate(along) if other is arrow)
        natural = 24 * (against + rank) - 12 * (len(along) + against - 1)
        ways = [(abs(bend - natural) / 3, _arc(source, target, math.radians(bend))) for bend in BENDS]
    ways.sort(key=lambda way: way[0])
    return [(cost, Stroke(points, arrow.pen, arrow=True, curved=True)) for cost, points in ways]


def _arc(source: Box, target: Box, bend: float) -> tuple[complex, ...]:
    heading = phase(target.centre - source.centre)
    out, back = heading + bend, heading + math.pi - bend
    start, end = _rim(source, out), _rim(target, back)
    reach = 0.36 * abs(end - start)
    return start, start + rect(reach, out), end + rect(reach, back), end


def _loop(node: Box, angle: float) -> tuple[complex, ...]:
    """A clockwise loop, so that its left is its outside."""
    radius = node.size.imag / 2
    hub = _rim(node, angle) - node.centre
    spread = min(0.4, 0.16 / abs(hub))
    facing = phase(hub - max(radius - node.size.real / 2, min(node.size.real / 2 - radius, hub.real)))
    start, end = _rim(node, angle + spread), _rim(node, angle - spread)
    return start, start + rect(LOOP_REACH, facing + 0.5), end + rect(LOOP_REACH, facing - 0.5), end


def _rim(node: Box, angle: float) -> complex:
    """Where a ray from the centre of a rounded box leaves it."""
    radius, flat = node.size.imag / 2, (node.size.real - node.size.imag) / 2
    across, up = abs(math.cos(angle)), abs(math.sin(angle))
    if radius * across < flat * up:
        return node.centre + rect(radius / up, angle)
    return node.centre + rect(flat * across + math.sqrt(radius**2 - (flat * up) ** 2), angle)
