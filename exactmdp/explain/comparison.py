"""Tables that compare a state's actions: worked with a row for each action, or tabulated."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from exactmdp.document.blocks import Block, Emphasis, Inline, Strong, Table, Text
from exactmdp.document.maths import Bold, Chain, Expr, Name
from exactmdp.exact.formula import Unbounded, Value
from exactmdp.explain.evaluation import Values
from exactmdp.explain.numerals import WORKING_BITS
from exactmdp.explain.prose import say
from exactmdp.explain.style import BRIEF_STATES
from exactmdp.explain.voice import Voice

MAX_ACTION_COLUMNS = 6


class Comparison(NamedTuple):
    """A score for every action: its `heading`, its exact values and, for a worked row, its `working`.

    `best` gives each state's winners, and `current` the action that is to be kept or switched.
    """

    heading: Expr
    scores: Callable[[int], Sequence[Value]]
    working: Callable[[int, int], Expr | None]
    best: Sequence[Sequence[int]] | None = None
    current: Sequence[int] | None = None


def lookahead(voice: Voice, value: Values, name: Callable[[int], Expr]) -> Callable[[int, int], Expr | None]:
    """The working of Q from these values. It names them if any that it needs is too long to read."""

    numerals = voice.numerals.sharing(
        map(value, voice.model.live if len(voice.model.live) <= BRIEF_STATES else ())
    )

    def working(state: int, index: int) -> Expr | None:
        action = voice.model.actions[state][index]
        needed = {t: value(t) for t in action.successors}
        unbounded = {v for v in needed.values() if isinstance(v, Unbounded)}
        if len(unbounded) > 1 or Unbounded.NO_LIMIT in unbounded or (unbounded and voice.model.parameters):
            return None
        return voice.backup(action, lambda t: numerals.working(name(t), needed[t]))

    return working


def worked_table(voice: Voice, comparison: Comparison, states: Sequence[int]) -> Table:
    groups = []
    for state in states:
        scores = comparison.scores(state)
        numerals = voice.numerals.separating(scores).sharing(scores)
        rows = []
        for action, score in enumerate(scores):
            working = comparison.working(state, action)
            chain = numerals.stated(working or numerals.exact(score), score, bits=WORKING_BITS)
            if score is Unbounded.NO_LIMIT:
                chain = Chain(numerals.exact(score))
            wins = comparison.best is not None and action in comparison.best[state] and len(scores) > 1
            current = comparison.current is not None and comparison.current[state] == action
            label: list[Inline] = [
                voice.action(state, action),
                *([" ", Emphasis("(current)")] if current else []),
            ]
            verdict = [_verdict(voice, comparison, state, action) if wins else []] if comparison.best else []
            rows.append(
                [
                    [voice.state(state)] if not action else [],
                    label,
                    [_bold(chain) if wins else chain],
                    *verdict,
                ]
            )
        groups.append(rows)
    header: list[Text] = [[voice.s], [voice.a], [comparison.heading], *([[]] if comparison.best else [])]
    return Table(header, groups, "ll=l"[: len(header)], keys=2)


def _bold(chain: Chain) -> Chain:
    if not chain.links:
        return Chain(Bold(chain.first))
    relation, last = chain.links[-1]
    return Chain(chain.first, (*chain.links[:-1], (relation, Bold(last))))


def _verdict(voice: Voice, comparison: Comparison, state: int, action: int) -> Text:
    assert comparison.best is not None
    best, word = comparison.best[state], voice.by_sense("← max", "← min")
    if comparison.current is None:
        return [word + (", tie" if len(best) > 1 else "")]
    if comparison.current[state] == action:
        return [f"{word}: keep"]
    switches = comparison.current[state] not in best and action == best[0]
    return [f"{word}: ", Strong("switch")] if switches else ["← tie"]


def score_table(voice: Voice, comparison: Comparison, states: Sequence[int]) -> Block:
    """Scores with no working: a column for each action name, or a row for each action if there are many names."""
    model = voice.model
    names = list(dict.fromkeys(action.name for state in states for action in model.actions[state]))
    scores = {state: comparison.scores(state) for state in states}
    numerals = voice.numerals.tabulating([score for row in scores.values() for score in row])

    def cells(state: int) -> Mapping[str, Text]:
        winners = comparison.best[state] if comparison.best and len(scores[state]) > 1 else ()
        shown = (numerals.separating(scores[state]).cell(score) for score in scores[state])
        return {
            model.actions[state][a].name: [
                (_bold(cell) if isinstance(cell, Chain) else Bold(cell)) if a in winners else cell
            ]
            for a, cell in enumerate(shown)
        }

    def decision(state: int) -> list[Text]:
        if comparison.current is None or comparison.best is None:
            return []
        current, best = comparison.current[state], comparison.best[state]
        kept: Text = say("keep {}", voice.action(state, current))
        return [kept if current in best else say("{} to {}", Strong("switch"), voice.action(state, best[0]))]

    extra = len(decision(states[0]))
    if len(names) <= MAX_ACTION_COLUMNS:
        header: list[Text] = [[voice.s], *([Name(name, "action")] for name in names), *[[]] * extra]
        rows = [
            [[voice.state(s)], *(found.get(name, []) for name in names), *decision(s)]
            for s in states
            for found in [cells(s)]
        ]
        return Table(header, [rows], "l" + "r" * len(names) + "l" * extra)
    groups = [
        [
            [
                [voice.state(s)] if not a else [],
                [Name(name, "action")],
                cell,
                *(decision(s) if not a else [[]] * extra),
            ]
            for a, (name, cell) in enumerate(cells(s).items())
        ]
        for s in states
    ]
    return Table(
        [[voice.s], [voice.a], [comparison.heading], *[[]] * extra], groups, "llr" + "l" * extra, keys=2
    )
