"""Heights in ems, and grids cut into parts that are short enough for a page or a slide."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from exactmdp.render.grid import Grid, Row
from exactmdp.render.pieces import Run, tallness

T = TypeVar("T")

LINE = 1.2
LEADING = 0.27
GROUP_GAP = 0.5
RULES = 1.2


def lines_height(lines: Iterable[Run]) -> float:
    return sum(LINE + tallness(line) for line in lines)


def rows_height(rows: Iterable[Row]) -> float:
    lines = (runs for row in rows for runs in row.lines())
    return sum(LINE + LEADING + max(LEADING, *map(tallness, runs)) for runs in lines)


def grid_height(grid: Grid) -> float:
    gaps = GROUP_GAP * grid.has_groups * sum(row.opens_group for row in grid.rows[1:])
    return rows_height(grid.all_rows) + gaps + RULES * any(row.opens_group for row in grid.rows)


def packed(items: Iterable[T], height: Callable[[T], float], limit: float) -> Iterator[list[T]]:
    """The items in order, as many together as stay within the limit."""
    together: list[T] = []
    used = 0.0
    for item in items:
        needed = height(item)
        if together and used + needed > limit:
            yield together
            together, used = [], 0
        together.append(item)
        used += needed
    if together:
        yield together


def units(grid: Grid, limit: float) -> Iterator[Sequence[Row]]:
    """What should stay on one page: a group if it is short enough, or else a row, or else a line."""
    groups: list[list[Row]] = []
    for row in grid.rows:
        if row.opens_group or not groups:
            groups.append([])
        groups[-1].append(row)
    for group in groups:
        if rows_height(group) <= limit:
            yield group
            continue
        for row in group:
            yield from [[row]] if rows_height([row]) <= limit else ([line] for line in _line_by_line(row))


def cut(grid: Grid, limit: float) -> list[Grid]:
    """The grid in parts, each with the header."""
    if grid_height(grid) <= limit:
        return [grid]
    limit -= RULES + rows_height([grid.header] if grid.header else [])
    gap = GROUP_GAP * grid.has_groups
    parts = packed(units(grid, limit), lambda rows: rows_height(rows) + gap * rows[0].opens_group, limit)
    return [grid._replace(rows=[row for unit in part for row in unit]) for part in parts]


def _line_by_line(row: Row) -> Iterator[Row]:
    lines = list(row.lines())
    for index, runs in enumerate(lines):
        tag = row.tag if index == len(lines) - 1 else ()
        yield Row([[run] for run in runs], tag, row.opens_group and not index)
