"""The transition diagram, with as much detail as can be read."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from exactmdp.document.blocks import Inline, Text
from exactmdp.document.maths import Expr, Name
from exactmdp.document.scene import Box, Pen, Scene, Shape, around
from exactmdp.exact.formula import Number
from exactmdp.figures.lettering import NORMAL, PENS, extent, key, stack, stack_extent
from exactmdp.figures.placement import place
from exactmdp.figures.routing import Arrow, route
from exactmdp.model.model import Action, Model, Policy

MOST_STATES = 30
MOST_DASHED_ACTIONS = 4
# In centimetres. Anything larger would be too small to read once it is shrunk to a page.
LARGEST = 20 + 17j
STRETCHES = (1, 1.25, 1.55)
HEAVY = 1.4
RING = 0.14 + 0.14j
LINE_LENGTH, MOST_LINES = 14, 3


class _Detail(NamedTuple):
    payoffs: bool
    all_actions: bool


def transition_diagram(
    model: Model, show: Callable[[Number], Expr], policy: Policy | None = None
) -> Scene | None:
    """The diagram, with the policy's arrows heavy. Where it is crowded the payoffs go, then the unused actions."""
    if len(model.states) > MOST_STATES or any(
        len(_wrapped(name, "state")) > MOST_LINES for name in model.states
    ):
        return None
    has_choice = any(len(actions) > 1 for actions in model.actions)
    for all_actions in (True, False) if policy and has_choice else (True,):
        for payoffs in (True, False):
            if scene := _Diagram(
                model, show, policy if has_choice else None, _Detail(payoffs, all_actions)
            ).draw():
                return scene
    return None


class _Diagram:
    def __init__(
        self, model: Model, show: Callable[[Number], Expr], policy: Policy | None, detail: _Detail
    ) -> None:
        self.model, self.show, self.policy, self.detail = model, show, policy, detail
        self.marks_policy = bool(policy) and detail.all_actions
        self.drawn = [
            (state, action, bool(policy and index in policy[state]))
            for state, actions in enumerate(model.actions)
            for index, action in enumerate(actions)
            if detail.all_actions or (policy and index in policy[state])
        ]
        names = dict.fromkeys(action.name for _, action, _ in self.drawn)
        dashed = len(names) <= MOST_DASHED_ACTIONS and not model.is_reward_process
        self.pens = dict(zip(names, PENS, strict=False)) if dashed else {}

    def draw(self) -> Scene | None:
        count = len(self.model.states)
        crowd = sum(len(action.successors) for _, action, _ in self.drawn)
        if crowd > (2 * count + 7 if self.detail.payoffs else 2 * count + 14):
            return None
        arrows = [arrow for drawn in self.drawn for arrow in self._arrows(*drawn)]
        names = [self._state_lines(state) for state in range(count)]
        sizes = [
            _node_size(lines) + (RING if state in self.model.terminal else 0)
            for state, lines in enumerate(names)
        ]
        for centres in _layouts(self.model, sizes, arrows):
            nodes = [
                Box(at, size, fill="pale", rounded=True) for at, size in zip(centres, sizes, strict=True)
            ]
            if not _fits(Scene(nodes)):
                return None
            if (shapes := route(nodes, arrows)) is not None:
                scene = Scene([*shapes, *self._nodes(nodes, names)])
                scene = Scene([*scene.shapes, *key(list(self._key()), scene.frame)])
                return scene if _fits(scene) else None
        return None

    def _nodes(self, nodes: Sequence[Box], names: Sequence[Sequence[Text]]) -> Iterator[Shape]:
        for state, (node, lines) in enumerate(zip(nodes, names, strict=True)):
            yield node
            if state in self.model.terminal:
                yield Box(node.centre, node.size - RING, rounded=True)
            yield from stack(node.centre, lines, NORMAL)

    def _state_payoff(self, state: int) -> Number | int:
        if state in self.model.terminal:
            return self.model.terminal[state]
        return self.model.actions[state][0].payoff if self.model.paid_per == "state" else 0

    def _state_lines(self, state: int) -> list[Text]:
        payoff = self._bracketed(self._state_payoff(state))
        return _wrapped(self.model.states[state], "state") + ([payoff] if payoff else [])

    def _bracketed(self, payoff: Number | int) -> list[Inline]:
        return ["[", self.show(payoff), "]"] if self.detail.payoffs and payoff else []

    def _branches(self, action: Action) -> dict[tuple[int, Number | int], Number]:
        """The probability of each next state and, where payoffs are shown, of each payoff on the way to it."""
        common = 0 if self.model.paid_per == "state" else action.payoff
        branches: dict[tuple[int, Number | int], Number] = {}
        for target, probability, payoff in action.outcomes:
            branch = target, payoff + common if self.detail.payoffs else 0
            branches[branch] = probability + branches.get(branch, 0)
        return {branch: probability for branch, probability in branches.items() if probability}

    def _arrows(self, state: int, action: Action, chosen: bool) -> Iterator[Arrow]:
        pen = self.pens.get(action.name, PENS[0])
        if chosen and self.marks_policy:
            pen = pen._replace(width=HEAVY)
        name = [] if self.pens or self.model.is_reward_process else _wrapped(action.name, "action")
        for (target, payoff), probability in self._branches(action).items():
            chance: Text = (
                [self.show(probability)] if probability != 1 or self.model.is_reward_process else []
            )
            numbers = _joined(chance, self._bracketed(payoff))
            lines = [*name, numbers] if numbers else name
            if len(lines) == 2 and extent(joined := _joined(*lines)).real < 1.3:
                lines = [joined]
            yield Arrow(state, target, pen, lines)

    def _key(self) -> Iterator[tuple[Pen | None, Text]]:
        for name, pen in self.pens.items():
            yield pen, [Name(name, "action")]
        if self.marks_policy:
            yield None, ["heavy: the policy"]
        if not self.detail.all_actions:
            yield None, ["only the policy is drawn"]
        paid = any(payoff for _, action, _ in self.drawn for _, payoff in self._branches(action))
        if self.detail.payoffs and (paid or any(map(self._state_payoff, range(len(self.model.states))))):
            yield None, [f"in brackets: {self.model.payoff_word}"]
        if self.model.terminal:
            yield None, ["double ring: terminal"]


def _layouts(model: Model, sizes: Sequence[complex], arrows: Sequence[Arrow]) -> Iterator[list[complex]]:
    """Centres for the states, further and further apart."""
    between = [arrow for arrow in arrows if arrow.source != arrow.target]
    node = around([0, *sizes]).size
    room = around([0, *(stack_extent(arrow.lines) for arrow in between)]).size
    step = node + complex(max(1.5, room.real + 0.9), max(1.2, room.imag + 0.7))
    pins = {
        state: complex(float(x) / step.real, float(y) / step.imag)
        for state, (x, y) in model.positions.items()
    }
    if model.grid and not pins:
        cells = model.grid.cells
        pins = {
            state: complex(x, -y)
            for y, row in enumerate(cells)
            for x, state in enumerate(row)
            if state is not None
        }
    links = sorted({(min(arrow[:2]), max(arrow[:2])) for arrow in between})
    if points := place(len(sizes), links, pins):
        for stretch in STRETCHES:
            yield [stretch * complex(at.real * step.real, at.imag * step.imag) for at in points]


def _fits(scene: Scene) -> bool:
    size = scene.frame.size
    return size.real <= LARGEST.real and size.imag <= LARGEST.imag


def _node_size(lines: Sequence[Text]) -> complex:
    """A circle if a small one holds the lines, or else a box with round ends."""
    room = stack_extent(lines, NORMAL)
    if abs(room) < 1.15:
        return max(0.75, abs(room) + 0.04) * (1 + 1j)
    height = max(0.75, room.imag + 0.2)
    return complex(max(height, room.real + 0.5 * room.imag + 0.1), height)


def _wrapped(name: str, kind: Literal["state", "action"]) -> list[Text]:
    return [[Name(line, kind)] for line in textwrap.wrap(name, LINE_LENGTH)]


def _joined(first: Text, second: Text) -> Text:
    return [*first, " ", *second] if first and second else first or second
