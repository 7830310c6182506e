"""Figures for a derivation. Their scenes are imported and drawn only by formats that can show them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from flint import fmpq

from exactmdp.document.blocks import Block, Figure, Inline, Table, Text
from exactmdp.exact.formula import Formula, Value
from exactmdp.explain.prose import counted, say
from exactmdp.explain.voice import Voice
from exactmdp.model.model import Policy

if TYPE_CHECKING:
    from exactmdp.document.scene import Scene

MAX_GRID_CELLS = 400
MAX_TEXT_GRID_COLUMNS = 12


def diagram(voice: Voice, policy: Policy | None = None, whose: str = "") -> Figure:
    def draw() -> Scene | None:
        from exactmdp.figures.diagram import transition_diagram

        return transition_diagram(voice.model, voice.number, policy)

    if policy is None:
        return Figure(draw, ["The transitions, with their probabilities."])
    unsolved = diagram(voice) if voice.style.worksheet and whose != "the policy" else None
    return Figure(draw, [f"The transitions, with {whose} in heavy lines."], unsolved=unsolved)


def grid_figure(
    voice: Voice,
    value: Callable[[int], Value] | None,
    actions: Sequence[Sequence[int]] | None,
    caption: Text = (),
) -> list[Block]:
    """Values and arrows on the map of a grid world; with neither, the map itself."""
    model, grid = voice.model, voice.model.grid
    if grid is None or len(grid.cells) * len(grid.cells[0]) > MAX_GRID_CELLS:
        return []
    cells = [state for row in grid.cells for state in row if state is not None]
    values = (
        {state: value(state) for state in cells}
        if value
        else {s: v for s, v in model.terminal.items() if s in cells}
    )
    values = {state: v for state, v in values.items() if not (value and isinstance(v, Formula))}
    labels = {state: _label(voice, v) for state, v in values.items()}
    moves = {s: [model.actions[s][a].name for a in actions[s]] for s in cells if actions and model.actions[s]}
    arrows = {
        state: [grid.arrows[name] for name in names if name in grid.arrows] for state, names in moves.items()
    }

    def draw() -> Scene | None:
        from exactmdp.figures.grid import grid_world

        return grid_world(
            grid, {s: [label] for s, label in labels.items()}, arrows, model.terminal, model.states
        )

    def in_text(state: int | None) -> Text:
        if state is None:
            return ["###"]
        name: Text = [] if value or actions else [voice.state(state), ": " if state in labels else ""]
        return [*name, *labels.get(state, ()), *([" " + "".join(arrows[state])] if arrows.get(state) else [])]

    width = len(grid.cells[0])
    table = Table(
        [[]] * width, [[[in_text(state) for state in row] for row in grid.cells]], "l" * width, keys=0
    )
    rounded = any(
        isinstance(v, fmpq) and voice.numerals.rounded(v).links[0][0] == "≈" for v in values.values()
    )
    words = caption or (
        ["The values" + (" and actions" if actions else "")]
        if value
        else ["The policy" if actions else "The map"]
    )
    text = say("{}{}.", words, f", rounded to {counted(voice.numerals.places, 'place')}" if rounded else "")
    blank = (
        grid_figure(voice, None, None, ["Fill in the grid"])
        if voice.style.worksheet and (value or actions)
        else []
    )
    unsolved = next((figure for figure in blank if isinstance(figure, Figure)), None)
    return [Figure(draw, text, [table] if width <= MAX_TEXT_GRID_COLUMNS else [], unsolved)]


def _label(voice: Voice, value: Value) -> list[Inline]:
    return [
        voice.numerals.rounded(value).links[0][1] if isinstance(value, fmpq) else voice.numerals.exact(value)
    ]
