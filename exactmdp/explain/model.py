"""The section that states a model as it was understood."""

from collections.abc import Mapping, Sequence

from flint import fmpq

from exactmdp.document.blocks import Block, Code, Equations, Line, Paragraph, Section, Table, Text
from exactmdp.document.maths import Known, Name, Product, Row, Symbol, equal, total
from exactmdp.exact.formula import Number
from exactmdp.explain.listing import listed_live
from exactmdp.explain.pictures import diagram, grid_figure
from exactmdp.explain.prose import counted, listed, paragraph, say, sentences, spelled
from exactmdp.explain.style import BRIEF_STATES
from exactmdp.explain.voice import Voice
from exactmdp.model.model import Action, Policy

MATRIX_STATES = 7
MAX_BRIEF_PAIRS = 30


def model_section(
    voice: Voice,
    settings: Mapping[str, fmpq],
    marked: Policy | None = None,
    whose: str = "",
    whole: bool = False,
) -> Section:
    """`marked` is drawn on the diagram, as `whose`. Unless it is wanted `whole`, a long table has only the worked states."""
    model = voice.model
    states: Sequence[int] = listed_live(voice)
    if (
        not whole
        and voice.steps != "full"
        and sum(len(model.actions[state]) for state in states) > MAX_BRIEF_PAIRS
    ):
        states = voice.worked()
    blocks: list[Block] = [Paragraph([model.description])] if model.description else []
    blocks.append(
        Paragraph(
            sentences(
                [_size(voice), _timing(voice), _ending(voice), _settings(voice, settings), _source(voice)]
            )
        )
    )
    blocks += grid_figure(voice, None, None)
    if states:
        if len(states) < len(model.live):
            named = voice.states(states) if len(states) < 5 else f"the first {len(states)} states"
            blocks.append(
                paragraph(
                    "These are the data of {}; {} lists all.",
                    named,
                    Code("exactmdp show --steps full" if whole else "exactmdp show"),
                )
            )
        blocks += [_table(voice, states), *_expected_payoffs(voice, states)]
    if not model.grid and len(model.states) <= BRIEF_STATES:
        blocks.append(diagram(voice, None if model.is_reward_process else marked, whose))
    return Section(["The model"], blocks, given=True)


def _size(voice: Voice) -> Text:
    model = voice.model
    ending = f", {spelled(len(model.terminal))} of them terminal" if model.terminal else ""
    size = f"There {'is' if len(model.states) == 1 else 'are'} {counted(len(model.states), 'state')}{ending}."
    unit = f"{voice.payoff_word.capitalize()}s are in {model.unit}." if model.unit else ""
    return sentences(
        [
            size,
            unit,
            "" if model.is_reward_process else voice.by_sense("We maximise reward.", "We minimise cost."),
        ]
    )


def _timing(voice: Voice) -> Text:
    model, verb = voice.model, voice.by_sense("pays", "costs")
    step = (
        say("A step from state {}", voice.s)
        if model.is_reward_process
        else say("Action {} in state {}", voice.a, voice.s)
    )
    leads = say("leads to state {} with probability {}", voice.t, voice.transition())
    if model.paid_per == "transition":
        return say("{} {}, and that move {} {}.", step, leads, verb, voice.payoff(successor=voice.t))
    if model.paid_per == "state" and not model.is_reward_process:
        return say(
            "Each step spent in state {} {} {} at once, and action {} {}.",
            voice.s,
            verb,
            voice.payoff(),
            voice.a,
            leads,
        )
    return say("{} {} {} at once, and {}.", step, verb, voice.payoff(), leads)


def _ending(voice: Voice) -> Text:
    terminal = voice.model.terminal
    if not terminal:
        return []
    if not any(terminal.values()):
        return say(
            "The run ends in {}, with nothing more to pay.", listed(map(voice.state, terminal), " or ")
        )
    worth = listed(
        (say("{} in {}", voice.number(value), voice.state(state)) for state, value in terminal.items())
    )
    return say(
        "The run ends in a terminal state, whose value is fixed: {}. It counts like the value of any next state, one step later.",
        worth,
    )


def _settings(voice: Voice, settings: Mapping[str, fmpq]) -> Text:
    chains = [equal(Name(name, "parameter"), voice.number(value)) for name, value in settings.items()]
    return say("We take {}.", listed(chains)) if chains else []


def _source(voice: Voice) -> Text:
    return say("(Source: {}.)", voice.model.source.rstrip(".")) if voice.model.source else []


def _table(voice: Voice, states: Sequence[int]) -> Table:
    model = voice.model
    per_move = model.paid_per == "transition"
    as_matrix = len(model.states) <= MATRIX_STATES and not per_move
    header: list[Text] = [[voice.s], *([] if model.is_reward_process else [[voice.a]])]
    keys = len(header)
    if per_move:
        header += [[voice.t], [voice.transition()], [voice.payoff(successor=voice.t)]]
    elif as_matrix:
        header += [
            [voice.payoff()],
            *([Row((Symbol("→"), voice.state(t)))] for t in range(len(model.states))),
        ]
    else:
        header += [[voice.payoff()], say("{}: {}", voice.t, voice.transition())]

    def data(action: Action) -> list[list[Text]]:
        if per_move:
            return [
                [[voice.state(t)], [voice.number(p)], [voice.number(action.payoff + paid)]]
                for t, p, paid in action.outcomes
            ]
        chances, payoff = action.successors, voice.number(action.expected_payoff)
        if as_matrix:
            return [[[payoff], *([voice.number(chances.get(t, fmpq(0)))] for t in range(len(model.states)))]]
        return [
            [
                [payoff],
                listed(
                    (say("{}: {}", voice.state(t), voice.number(p)) for t, p in chances.items()),
                    ", ",
                    most=40,
                ),
            ]
        ]

    groups = []
    for state in states:
        rows: list[list[Text]] = []
        for index, action in enumerate(model.actions[state]):
            for place, cells in enumerate(data(action)):
                names: list[Text] = [
                    [] if rows else [voice.state(state)],
                    [] if place else [voice.action(state, index)],
                ]
                rows.append([*names[:keys], *cells])
        groups.append(rows)
    align = "lcc" if per_move else "c" * (len(header) - keys) if as_matrix else "cl"
    return Table(header, groups, "l" * keys + align, keys)


def _expected_payoffs(voice: Voice, states: Sequence[int]) -> list[Block]:
    """Payoffs per move are averaged once, so that every backup can be written in one form."""
    if voice.model.paid_per != "transition":
        return []
    lines = []
    for state in states:
        for index, action in enumerate(voice.model.actions[state]):
            paid: list[tuple[Number, Number]] = [
                (p, action.payoff + payoff) for _, p, payoff in action.outcomes if p
            ]
            if any(payoff != paid[0][1] for _, payoff in paid):
                working = total(*(Product((voice.number(p), voice.number(payoff))) for p, payoff in paid))
                name = Known(
                    voice.payoff(voice.action(state, index), state=voice.state(state)), action.expected_payoff
                )
                lines.append(Line(equal(name, working, voice.number(action.expected_payoff))))
    definition = equal(voice.payoff(), voice.expectation(voice.payoff(successor=voice.t)))
    opening = say("Only the expected {} of a step matters, {}", voice.payoff_word, definition)
    if not lines:
        return [paragraph("{}.", opening)]
    return [paragraph("{}. Where the moves differ, it is:", opening), Equations(lines)]
