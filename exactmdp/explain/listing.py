"""Values and policies laid out for reading: in words, in a frame, in a table or on a grid."""

from collections.abc import Callable, Sequence

from flint import fmpq

from exactmdp.document.blocks import Block, Code, Inline, Paragraph, Table, Text
from exactmdp.document.maths import Expr, Known
from exactmdp.exact.formula import symbols_of
from exactmdp.explain.evaluation import Values, solution
from exactmdp.explain.numerals import RESULT_BITS
from exactmdp.explain.pictures import grid_figure
from exactmdp.explain.prose import counted, listed, paragraph, say
from exactmdp.explain.style import BRIEF_STATES, FULL_STATES
from exactmdp.explain.voice import Voice
from exactmdp.model.model import Policy

FIRST_STATES = 12
Actions = Sequence[Sequence[int]]


def listed_states(voice: Voice) -> Sequence[int]:
    """The states that tables list: those asked for, else all, or only the first of a large model."""
    live = voice.model.live
    if voice.style.states:
        return voice.style.states
    return live if voice.style.steps in ("none", "full") or len(live) <= BRIEF_STATES else live[:FIRST_STATES]


def listed_live(voice: Voice) -> list[int]:
    return [state for state in listed_states(voice) if voice.model.actions[state]]


def fits_in_words(voice: Voice) -> bool:
    return len(voice.model.live) <= FULL_STATES


def in_words(voice: Voice, actions: Actions) -> list[Inline]:
    """nothing in states 0 and 1, and overhaul or replace in state 2."""
    groups: dict[tuple[str, ...], list[int]] = {}
    for state in voice.model.live:
        groups.setdefault(tuple(voice.model.actions[state][a].name for a in actions[state]), []).append(state)
    if len(groups) == 1 and len(voice.model.live) > 2:
        return say("{} in every state", voice.actions(voice.model.live[0], actions[voice.model.live[0]]))
    parts = [
        say("{} in {}", voice.actions(states[0], actions[states[0]]), voice.states(states))
        for states in groups.values()
    ]
    return listed(parts, ", and " if any(len(states) > 1 for states in groups.values()) else " and ")


def mix_text(voice: Voice, policy: Policy, state: int) -> Text:
    if len(policy[state]) == 1:
        return voice.actions(state, list(policy[state]))
    return listed(
        (say("{} with {}", voice.action(state, a), voice.number(p)) for a, p in policy[state].items()),
        ", ",
        most=99,
    )


def values_listing(
    voice: Voice, name: Callable[[int], Expr], value: Values, actions: Actions | None = None
) -> list[Block]:
    """Every value, with each state's actions unless the model is small enough to give those in words."""
    states = listed_states(voice)
    values = [value(state) for state in states]
    if fits_in_words(voice) or symbols_of(values):
        blocks = (
            solution(voice, [(Known(name(s), v), v) for s, v in zip(states, values, strict=True)])
            if states
            else []
        )
    else:
        numerals = voice.numerals.sharing(values)
        rows: list[list[Text]] = [
            [[voice.state(s)], [numerals.stated(Known(name(s), v), v)]]
            for s, v in zip(states, values, strict=True)
        ]
        header: list[Text] = [["state"], ["value"]]
        if actions is not None:
            header.insert(1, ["action"])
            for state, row in zip(states, rows, strict=True):
                row.insert(1, voice.actions(state, actions[state]) if voice.model.actions[state] else [])
        blocks = [Table(header, [rows], "ll="[-len(header) :])]
    shortened = any(isinstance(v, fmpq) and not voice.numerals.is_readable(v, RESULT_BITS) for v in values)
    return [
        *blocks,
        *omissions(voice, shortened and voice.style.numbers == "auto"),
        *grid_figure(voice, value, actions),
    ]


def omissions(voice: Voice, shortened: bool = False) -> list[Paragraph]:
    notes: list[Inline] = []
    if not voice.style.states and (more := len(voice.model.live) - len(listed_states(voice))):
        notes += say(
            "The other {} are left out: {} lists them all, and {} works one through. ",
            counted(more, "state"),
            Code("--steps none"),
            Code("--state"),
        )
    if shortened:
        notes += say(
            "Fractions too long to read are rounded here; {} writes them out.", Code("--numbers fractions")
        )
    return [Paragraph(notes)] if notes else []


def others_note(voice: Voice) -> list[Block]:
    """How to get the working that a brief derivation leaves out."""
    if voice.steps == "full" or voice.style.states or len(voice.model.live) == 1:
        return []
    return [
        paragraph(
            "For the working in another state use {}, and for all of it {}.",
            Code("--state"),
            Code("--steps full"),
        )
    ]


def ties_text(voice: Voice, plan: Sequence[int], best: Actions) -> list[Inline]:
    """In state 1, b ties with a."""
    parts = [
        say(
            "{} {} with {} in state {}",
            voice.actions(s, others, " and "),
            "ties" if len(others) == 1 else "tie",
            voice.action(s, plan[s]),
            voice.state(s),
        )
        for s in voice.model.live
        if (others := [action for action in best[s] if action != plan[s]])
    ]
    return (
        say("actions tie in {}", counted(len(parts), "state")) if len(parts) > 4 else listed(parts, ", and ")
    )
