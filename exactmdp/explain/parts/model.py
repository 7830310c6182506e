"""The section that states a model as it was understood."""

from collections.abc import Sequence

from exactmdp.document.blocks import Block, Equations, Line, Paragraph, Section, Table, Text
from exactmdp.document.maths import Chain, Known, Name, Product, equal, total
from exactmdp.exact.rational import ZERO
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.parts.pictures import Panel, diagram, grid_figures
from exactmdp.explain.prose import counted, listed, say, sentences, spelled
from exactmdp.explain.style import BRIEF_STATES, FULL_PAIRS
from exactmdp.model.model import Action, Policy

MATRIX_STATES, MAX_MOVE_ROWS, MAX_SUCCESSORS_LISTED = 7, 16, 40


def model_section(lesson: Lesson, marked: Policy | None = None, whole: bool = False) -> Section:
    """`marked` is drawn on the diagram. Unless it is wanted `whole`, a long table has only the worked states."""
    model, states = lesson.model, lesson.listed
    if lesson.style.worksheet:
        states = lesson.live
    elif not whole and sum(len(model.actions[state]) for state in states) > FULL_PAIRS:
        states = lesson.worked()
    settings = [
        equal(Name(name, "parameter"), lesson.number(value)) for name, value in lesson.question.settings.items()
    ]
    facts = sentences(
        _size(lesson), _timing(lesson), _ending(lesson), say("We take {}.", listed(settings)) if settings else ""
    )
    source = say("(Source: {}.)", model.source.rstrip(".")) if model.source else ""
    data = _data(lesson, states) if states else []
    if data and isinstance(data[0], Paragraph) and not model.grid:
        facts = sentences(facts, data[0].text)
        del data[0]
    blocks: list[Block] = [Paragraph(text) for text in (sentences(model.description, source), facts) if text]
    blocks += grid_figures(lesson, "The map, with what each exit pays" if model.terminal else "The map", [Panel([])])
    blocks += data
    if not model.grid and len(model.states) <= BRIEF_STATES:
        blocks.append(diagram(lesson, marked or lesson.question.policy if lesson.choosing else None))
    return Section(["The model"], [*blocks, *_expected_payoffs(lesson, states)], given=True)


def _size(lesson: Lesson) -> Text:
    model = lesson.model
    ending = f", {spelled(len(model.terminal))} of them terminal" if model.terminal else ""
    size = f"The model has {counted(len(model.states), 'state')}{ending}."
    if model.is_reward_process:
        return sentences(size, lesson.say("{Rewards|Costs} are in {}.", model.unit) if model.unit else "")
    return lesson.say("{} We {maximise|minimise} {payoff_word}{}.", size, f", in {model.unit}" if model.unit else "")


def _timing(lesson: Lesson) -> Text:
    model = lesson.model
    step = lesson.say("A step from state {s}" if model.is_reward_process else "Action {a} in state {s}")
    leads = lesson.say("leads to state {t} with probability {}", lesson.transition())
    if model.paid_per == "transition":
        return lesson.say("{} {}, and that move {pays|costs} {}.", step, leads, lesson.payoff(successor=lesson.t))
    if model.paid_per == "state" and not model.is_reward_process:
        return lesson.say(
            "Each step spent in state {s} {pays|costs} {} at once, and action {a} {}.", lesson.payoff(), leads
        )
    return lesson.say("{} {pays|costs} {} at once, and {}.", step, lesson.payoff(), leads)


def _ending(lesson: Lesson) -> Text:
    terminal = lesson.model.terminal
    if not any(terminal.values()):
        return (
            say("The run ends in {}, with nothing more to pay.", listed(map(lesson.state, terminal), " or "))
            if terminal
            else []
        )
    worth = listed(say("{} in {}", lesson.number(value), lesson.state(state)) for state, value in terminal.items())
    return say(
        "A terminal state has a fixed value, {}, which counts like that of any next state: one step later.", worth
    )


def _data(lesson: Lesson, states: Sequence[int]) -> list[Block]:
    """A row for each move, a column for each next state, or a list of next states: whichever is the easiest to read."""
    model = lesson.model
    moves = sum(len(action.outcomes) for state in states for action in model.actions[state])
    legend: Text = []
    if model.paid_per == "transition" and moves <= MAX_MOVE_ROWS:
        header: list[Text] = [[lesson.t], [lesson.transition()], [lesson.payoff(successor=lesson.t)]]
        align, cells = "lcc", _by_move
    elif model.paid_per != "transition" and len(model.states) <= MATRIX_STATES:
        header = [[lesson.payoff()], *([equal(lesson.t, lesson.state(t))] for t in range(len(model.states)))]
        align, cells, legend = (
            "c" * len(header),
            _by_column,
            say("The last columns of the table give {}.", lesson.transition()),
        )
    else:
        own = say(" [{}]", lesson.payoff(successor=lesson.t)) if model.paid_per == "transition" else ""
        header = [[lesson.payoff()], lesson.say("{t}: {}{}", lesson.transition(), own)]
        align, cells = "cl", _by_list
    keys = 1 if model.is_reward_process else 2
    groups = []
    for state in states:
        rows: list[list[Text]] = []
        for index, action in enumerate(model.actions[state]):
            for place, data in enumerate(cells(lesson, action)):
                names: list[Text] = [
                    [] if rows else [lesson.state(state)],
                    [] if place else [lesson.action(state, index)],
                ]
                rows.append([*names[:keys], *data])
        groups.append(rows)
    if len(states) < len(lesson.live):
        which = lesson.states(states) if len(states) < 5 else f"the first {len(states)} states"
        legend = sentences(lesson.say("These are the data of {}; {`show --steps full`} lists all.", which), legend)
    names = [[lesson.s], [lesson.a]]
    table = Table([*names[:keys], *header], groups, "l" * keys + align, keys)
    return [Paragraph(legend), table] if legend else [table]


def _by_move(lesson: Lesson, action: Action) -> list[list[Text]]:
    return [
        [[lesson.state(t)], [lesson.number(p)], [lesson.number(action.payoff + paid)]] for t, p, paid in action.outcomes
    ]


def _by_column(lesson: Lesson, action: Action) -> list[list[Text]]:
    chances = (action.successors.get(state, ZERO) for state in range(len(lesson.model.states)))
    return [[[lesson.number(number)] for number in (action.expected_payoff, *chances)]]


def _by_list(lesson: Lesson, action: Action) -> list[list[Text]]:
    """Payoffs are listed only where they differ from move to move."""
    if _pays_by_move(action):
        template, moves = "{}: {} [{}]", [(t, p, action.payoff + paid) for t, p, paid in action.outcomes]
    else:
        template, moves = (
            "{}: {}" if len(action.successors) > 1 else "{}",
            [(t, p, ZERO) for t, p in action.successors.items()],
        )
    parts = (say(template, lesson.state(t), lesson.number(p), lesson.number(paid)) for t, p, paid in moves)
    return [[[lesson.number(action.expected_payoff)], listed(parts, ", ", MAX_SUCCESSORS_LISTED)]]


def _pays_by_move(action: Action) -> bool:
    return any(outcome.payoff != action.outcomes[0].payoff for outcome in action.outcomes)


def _expected_payoffs(lesson: Lesson, states: Sequence[int]) -> list[Block]:
    """Payoffs per move are averaged once, so that every backup can be written in one form."""
    if lesson.model.paid_per != "transition":
        return []

    def averaged(state: int, index: int, action: Action) -> Chain:
        name = Known(lesson.payoff(lesson.action(state, index), state=lesson.state(state)), action.expected_payoff)
        terms = (
            Product((lesson.number(p), lesson.number(action.payoff + paid))) for _, p, paid in action.outcomes if p
        )
        return equal(name, total(*terms), lesson.number(action.expected_payoff))

    uneven = [
        (s, a, action) for s in states for a, action in enumerate(lesson.model.actions[s]) if _pays_by_move(action)
    ]
    shown = uneven if lesson.steps == "full" else uneven[:2]
    definition = equal(lesson.payoff(), lesson.expectation(lesson.payoff(successor=lesson.t)))
    ending = "." if not shown else ". Where the moves differ, it is:" if shown == uneven else ". For instance:"
    opening = lesson.paragraph("Only the expected {payoff_word} of a step matters, {}{}", definition, ending)
    return [opening, Equations([Line(averaged(*each)) for each in shown])] if shown else [opening]
