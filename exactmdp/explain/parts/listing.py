"""Values and policies laid out for reading: in words, in a frame, in a table or on a grid."""

from collections.abc import Callable, Sequence

from flint import fmpq

from exactmdp.document.blocks import Block, Equations, Inline, Line, Paragraph, Results, Table, Text
from exactmdp.document.maths import Expr, Known
from exactmdp.exact.formula import Value, symbols_of
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.numerals import RESULT_BITS
from exactmdp.explain.parts.pictures import Actions, Panel, Values, grid_figures
from exactmdp.explain.prose import counted, listed, say, sentences
from exactmdp.explain.voice import Which
from exactmdp.model.model import Policy

MAX_TIES_NAMED = 4


def solution(lesson: Lesson, entries: Sequence[tuple[Expr, Value]], bits: int = RESULT_BITS) -> list[Block]:
    """Numbers in a frame; formulas one to a line, with their long denominators named."""
    values = [value for _, value in entries]
    if symbols_of(values) and not lesson.style.worksheet:
        from exactmdp.explain.formulas import Abbreviations

        return [Equations([Line(chain) for chain in Abbreviations(lesson.numerals).stated(entries)])]
    numerals = lesson.numerals.sharing(values)
    return (
        [Results([numerals.stated(Known(name, value), value, bits=bits) for name, value in entries])] if entries else []
    )


def values_listing(
    lesson: Lesson, name: Callable[[Which], Expr], value: Values, actions: Actions | None = None
) -> list[Block]:
    """Every value, with each state's actions unless the model is small enough to give those in words."""
    states = lesson.style.states or lesson.listed
    values = {state: value(state) for state in states}
    if lesson.is_small or symbols_of(values.values()):
        blocks = solution(lesson, [(name(state), values[state]) for state in states])
    else:
        numerals = lesson.numerals.sharing(values.values())
        columns: dict[str, list[Text]] = {"state": [[lesson.state(state)] for state in states]}
        if actions:
            columns["action"] = [lesson.actions(s, actions[s] if lesson.model.actions[s] else ()) for s in states]
        chains = [numerals.alone(values[state]) for state in states]
        columns[""] = [[chain] for chain in chains]
        has_both = any(chain.links and not isinstance(chain.first, Known) for chain in chains)
        header: list[Text] = [[heading or name(lesson.s)] for heading in columns]
        blocks = [
            Table(
                header,
                [list(zip(*columns.values(), strict=True))],
                "l" * (len(header) - 1) + ("=" if has_both else "r"),
            )
        ]
    long = any(isinstance(v, fmpq) and not lesson.numerals.is_readable(v, RESULT_BITS) for v in values.values())
    blocks += omissions(lesson, long and lesson.style.numbers == "auto")
    if symbols_of(values.values()):
        return [*blocks, *(grid_figures(lesson, "The policy", [Panel([], None, actions)]) if actions else ())]
    return [
        *blocks,
        *grid_figures(lesson, "The values and actions" if actions else "The values", [Panel([], value, actions)]),
    ]


def omissions(lesson: Lesson, rounded: bool = False) -> list[Block]:
    more = 0 if lesson.style.states else len(lesson.live) - len(lesson.listed)
    left_out = "The other {} are left out: {`--steps none`} lists them all, and {`--state`} works one through."
    text = sentences(
        lesson.say(left_out, counted(more, "state")) if more else "",
        lesson.say("Numbers too long to read are rounded; {`--numbers fractions`} writes them out.") if rounded else "",
    )
    return [Paragraph(text)] if text else []


def number_table(lesson: Lesson, names: Sequence[Text], row: Callable[[int], Sequence[Value]]) -> Table:
    """A row of short numbers for each listed state."""
    rows = {state: row(state) for state in lesson.listed}
    numerals = lesson.numerals.tabulating([value for values in rows.values() for value in values])
    body: list[list[Text]] = [[[lesson.state(s)], *([numerals.cell(v)] for v in values)] for s, values in rows.items()]
    return Table([[lesson.s], *names], [body], "l" + "r" * len(names))


def in_words(lesson: Lesson, actions: Actions) -> list[Inline]:
    """nothing in states 0 and 1, and overhaul or replace in state 2."""
    groups: dict[tuple[str, ...], list[int]] = {}
    for state in lesson.live:
        groups.setdefault(tuple(lesson.model.actions[state][a].name for a in actions[state]), []).append(state)
    parts = [
        say(
            "{} in {}",
            lesson.actions(first, actions[first]),
            "every state" if len(rest) + 1 == len(lesson.live) > 2 else lesson.states([first, *rest]),
        )
        for first, *rest in groups.values()
    ]
    return listed(parts, ", and " if any(len(states) > 1 for states in groups.values()) else " and ")


def mix_text(lesson: Lesson, policy: Policy, state: int) -> Text:
    if len(policy[state]) == 1:
        return lesson.actions(state, list(policy[state]))
    shares = (say("{} with {}", lesson.action(state, a), lesson.number(p)) for a, p in policy[state].items())
    return listed(shares, ", ", most=len(policy[state]))


def ties_text(lesson: Lesson, plan: Sequence[int], best: Actions) -> list[Inline]:
    """b ties with a in state 1."""
    rivals = {s: others for s in lesson.choosing if (others := [action for action in best[s] if action != plan[s]])}
    if len(rivals) > MAX_TIES_NAMED:
        return say("actions tie in {}", counted(len(rivals), "state"))
    parts = (
        say(
            "{} {} with {}",
            lesson.actions(s, others, " and "),
            "ties" if len(others) == 1 else "tie",
            lesson.action(s, plan[s]),
        )
        + say(" in state {}", lesson.state(s))
        for s, others in rivals.items()
    )
    return listed(parts, ", and ")
