"""Diagrams and grids. Their scenes are imported and drawn only by formats that can show them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from exactmdp.document.blocks import Block, Figure, Paragraph, Table, Text
from exactmdp.exact.formula import Number, Value
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.prose import counted, say
from exactmdp.model.model import Policy

if TYPE_CHECKING:
    from exactmdp.document.scene import Scene

Values = Callable[[int], Value]
Actions = Sequence[Sequence[int]]

MAX_GRID_CELLS, MAX_TEXT_COLUMNS = 400, 12
# So many cells fit across a page, and so many down a slide.
GALLERY_CELLS, GALLERY_LINES = 12, 9


def diagram(lesson: Lesson, policy: Policy | None = None) -> Figure:
    """The transitions. The question's own policy is given; any other is a result, which a worksheet hides."""

    def draw() -> Scene | None:
        from exactmdp.figures.diagram import transition_diagram

        return transition_diagram(lesson.model, lesson.number, policy)

    if policy is None:
        return Figure(draw, ["The transitions, with their probabilities."])
    if policy is lesson.question.policy:
        return Figure(draw, ["The transitions, with the policy marked."])
    return Figure(draw, ["The transitions, with the optimal policy marked."], unsolved=diagram(lesson))


class Panel(NamedTuple):
    """What to put on one copy of the map."""

    title: Text
    value: Values | None = None
    actions: Actions | None = None


def grid_figures(lesson: Lesson, caption: str, panels: Sequence[Panel]) -> list[Block]:
    """Values and arrows on the map of a grid world, several side by side; with neither, the map itself."""
    grid = lesson.model.grid
    if grid is None or len(grid.cells) * len(grid.cells[0]) > MAX_GRID_CELLS:
        return []
    columns = max(1, min(4, GALLERY_CELLS // len(grid.cells[0])))
    size = columns * max(1, GALLERY_LINES // len(grid.cells))
    return [_figure(lesson, caption, panels[first : first + size], columns) for first in range(0, len(panels), size)]


def _figure(lesson: Lesson, caption: str, panels: Sequence[Panel], columns: int) -> Figure:
    model, grid = lesson.model, lesson.model.grid
    assert grid
    cells = [state for row in grid.cells for state in row if state is not None]
    numbers = [_numbers(lesson, cells, panel) for panel in panels]
    labels = [{state: _label(lesson, value) for state, value in found.items()} for found in numbers]
    arrows = [{s: _arrows(lesson, s, panel.actions[s]) for s in cells} if panel.actions else {} for panel in panels]

    def draw() -> Scene | None:
        from exactmdp.figures.gallery import gallery
        from exactmdp.figures.grid import grid_world

        alone = len(panels) == 1 and not panels[0].title
        names = model.states if alone else None
        beside = None if alone else [label for texts in labels for label in texts.values()]
        scenes = [
            grid_world(grid, {state: [label] for state, label in texts.items()}, glyphs, model.terminal, names, beside)
            for texts, glyphs in zip(labels, arrows, strict=True)
        ]
        return scenes[0] if alone else gallery(scenes, [panel.title for panel in panels], columns)

    in_text: list[Block] = []
    for panel, texts, glyphs in zip(panels, labels, arrows, strict=True):
        in_text += [Paragraph([*panel.title, ":"])] if panel.title else []
        in_text.append(_as_table(lesson, texts, glyphs, named=not panel.value and not panel.actions))
    values = (value for found in numbers for value in found.values())
    rounded = any(isinstance(value, fmpq) and lesson.numerals.rounded(value)[0] == "≈" for value in values)
    text = say("{}{}.", caption, f", rounded to {counted(lesson.numerals.places, 'place')}" if rounded else "")
    solved = lesson.style.worksheet and any(panel.value or panel.actions for panel in panels)
    unsolved = (
        _figure(lesson, "Fill in the cells", [Panel(panel.title) for panel in panels], columns) if solved else None
    )
    return Figure(draw, text, in_text if len(grid.cells[0]) <= MAX_TEXT_COLUMNS else [], unsolved)


def _numbers(lesson: Lesson, cells: Sequence[int], panel: Panel) -> Mapping[int, Value]:
    """The values, or else what each exit pays."""
    if panel.value:
        return {state: panel.value(state) for state in cells}
    model, prizes = lesson.model, dict[int, set[Number]]()
    for state in lesson.live:
        for action in model.actions[state]:
            for target, _, payoff in action.outcomes:
                prizes.setdefault(target, set()).add(payoff)
    exits: dict[int, Value] = {}
    for state in cells:
        if state in model.terminal:
            if model.terminal[state] or model.paid_per != "transition":
                exits[state] = model.terminal[state]
            elif len(prizes.get(state, ())) == 1:
                (exits[state],) = prizes[state]
        elif len(model.actions[state]) == 1:
            exits[state] = model.actions[state][0].expected_payoff
    return exits


def _label(lesson: Lesson, value: Value) -> Text:
    return [lesson.numerals.rounded(value)[1] if isinstance(value, fmpq) else lesson.numerals.exact(value)]


def _arrows(lesson: Lesson, state: int, actions: Sequence[int]) -> list[str]:
    model = lesson.model
    names = [model.actions[state][action].name for action in actions if model.actions[state]]
    return [model.grid.arrows[name] for name in names if model.grid and name in model.grid.arrows]


def _as_table(lesson: Lesson, labels: Mapping[int, Text], arrows: Mapping[int, Sequence[str]], named: bool) -> Table:
    def cell(state: int | None) -> Text:
        if state is None:
            return ["###"]
        name: Text = [lesson.state(state), ": " if state in labels else ""] if named else []
        glyphs = "".join(arrows.get(state, ()))
        return [*name, *labels.get(state, ()), " " if state in labels and glyphs else "", glyphs]

    assert lesson.model.grid
    rows = [[cell(state) for state in row] for row in lesson.model.grid.cells]
    return Table([[]] * len(rows[0]), [rows], "l" * len(rows[0]), keys=0)
