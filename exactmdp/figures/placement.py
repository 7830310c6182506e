"""Where the nodes of a graph go. Distances are in steps: neighbours are about one step apart."""

from __future__ import annotations

import math
import random
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import combinations

from exactmdp.document.scene import around

MOST_ON_LATTICE = 9
# Each start of the search costs about the cube of the number of nodes.
EFFORT = 1500

Link = tuple[int, int]


def place(count: int, links: Collection[Link], pinned: Mapping[int, complex]) -> list[complex] | None:
    """A point for each node, or None if there are too many to place without Graphviz."""
    if len(pinned) == count:
        return [pinned[node] for node in range(count)]
    if count - len(pinned) > MOST_ON_LATTICE:
        return _by_graphviz(count, links, pinned)
    search = _Search(count, links, pinned)
    starts = max(2, min(8, EFFORT // count**3))
    return min((search.descend(seed) for seed in range(starts)), key=search.total)


class _Search:
    """Descent on a square or triangular lattice, which keeps small diagrams lined up."""

    def __init__(self, count: int, links: Collection[Link], pinned: Mapping[int, complex]) -> None:
        self.count, self.links, self.pinned = count, links, pinned
        self.free = [node for node in range(count) if node not in pinned]
        self.crosses, self.blocks = cache(_crosses), cache(_blocks)

    def sites(self, triangular: bool) -> list[complex]:
        centre = around(list(self.pinned.values()) or [0]).centre
        columns, rows = (range(-4, 5), range(-2, 3)) if self.pinned else (range(-1, 3), range(-1, 2))
        lattice = (centre + complex(x - (y % 2 / 2 if triangular else 0), y) for y in rows for x in columns)
        return [site for site in lattice if all(abs(site - pin) > 0.9 for pin in self.pinned.values())]

    def descend(self, seed: int) -> list[complex]:
        """Move or swap one node at a time, for as long as that helps."""
        sites = self.sites(triangular=seed % 2 == 0)
        # Pins may fill the lattice, so there are places to the right of them too.
        edge = max(point.real for point in [*sites, *self.pinned.values()])
        sites += [complex(edge + 1 + extra) for extra in range(len(self.free) - len(sites))]
        drawn = iter(random.Random(seed).sample(sites, len(self.free)))
        points = [self.pinned[node] if node in self.pinned else next(drawn) for node in range(self.count)]
        best, previous = self.total(points), math.inf
        while best < previous:
            previous = best
            for node in self.free:
                for site in sites:
                    trial = [points[node] if point == site else point for point in points]
                    trial[node] = site
                    if (cost := self.total(trial, best)) < best - 1e-9:
                        points, best = trial, cost
        return points

    def total(self, points: Sequence[complex], enough: float = math.inf) -> float:
        """Prefers short level links, a low wide picture, and declared order from the left and the top."""
        segments = [(points[a], points[b]) for a, b in self.links]
        size = around(points).size
        cost = 0.3 * size.real + 0.5 * size.imag
        cost += sum(abs(a - b) + (0.05 if a.imag != b.imag else 0) for a, b in segments)
        middle = (self.count - 1) / 2
        cost += (
            sum((middle - node) * (at.real - at.imag / 4) for node, at in enumerate(points)) / self.count**2
        )
        if cost < enough:
            cost += 1.5 * sum(self.blocks(point, a, b) for a, b in segments for point in points)
        if cost < enough:
            cost += 2 * sum(self.crosses(*one, *other) for one, other in combinations(segments, 2))
        return cost


def _seen_along(point: complex, start: complex, end: complex) -> complex:
    """The point in coordinates that put the start at 0 and the end at 1."""
    return (point - start) / (end - start) if end != start else 0


def _crosses(a: complex, b: complex, c: complex, d: complex) -> bool:
    return (
        _seen_along(c, a, b).imag * _seen_along(d, a, b).imag < -1e-9
        and _seen_along(a, c, d).imag * _seen_along(b, c, d).imag < -1e-9
    )


def _blocks(point: complex, start: complex, end: complex) -> bool:
    seen = _seen_along(point, start, end)
    return 0.01 < seen.real < 0.99 and abs(seen.imag * (end - start)) < 0.3


def _by_graphviz(count: int, links: Collection[Link], pinned: Mapping[int, complex]) -> list[complex] | None:
    try:
        import pygraphviz
    except ImportError:
        return None
    graph = pygraphviz.AGraph(notranslate="true")
    graph.add_nodes_from(range(count))
    graph.add_edges_from(links)
    for node, at in pinned.items():
        graph.get_node(node).attr["pos"] = f"{at.real},{at.imag}!"
    graph.layout("neato")
    points = [complex(*map(float, node.attr["pos"].split(","))) / 72 for node in graph.nodes()]
    if pinned:
        return [pinned.get(node, at) for node, at in enumerate(points)]
    return points
