"""A finite horizon: backward induction, with a policy for each stage."""

from itertools import groupby

from exactmdp.answers.iterates import Iterates
from exactmdp.document.blocks import Block, Document, Paragraph, Section, Table, Text
from exactmdp.explain.backups import K, iterates_table, kept, seen_value, shown_sweeps
from exactmdp.explain.comparison import Comparison
from exactmdp.explain.iterates import (
    MAX_FULL_SWEEPS,
    TABLE_SWEEPS,
    WORKED_SWEEPS,
    sweep_method,
    sweep_sections,
)
from exactmdp.explain.listing import fits_in_words, in_words, listed_live, others_note, values_listing
from exactmdp.explain.model import model_section
from exactmdp.explain.policy_value import policy_phrase
from exactmdp.explain.prose import counted, paragraph, prompt, say, sentences
from exactmdp.explain.rounds import Working
from exactmdp.explain.voice import Voice
from exactmdp.explain.wording import document, quantity, setting, unit
from exactmdp.solvers.sweeps import Iterate


def horizon_document(voice: Voice, answer: Iterates) -> Document:
    question, model, last = answer.question, voice.model, answer.last.k
    choosing = [state for state in model.live if len(model.actions[state]) > 1]
    decides = question.policy is None and bool(last and choosing)
    if question.policy:
        opening = say("{} we follow {}.", setting(voice, question), policy_phrase(voice, question))
    elif decides:
        first = say("to choose {}", in_words(voice, answer.best)) if fits_in_words(voice) else "as below"
        opening = say("{} the best first decision is {}.", setting(voice, question), first)
    else:
        opening = say("{} there is nothing to choose.", setting(voice, question))
    closing = f"The {voice.by_sense('greatest ', 'least ') if decides else ''}{quantity(voice, question)}{unit(voice)} is:"
    summary: list[Block] = [
        Paragraph(sentences([opening, closing]), "Result."),
        *values_listing(voice, voice.of_sweep(last).v, answer.value, answer.best if decides else None),
    ]
    sections = []
    if voice.steps != "none":
        sections = [
            model_section(voice, question.settings, question.policy, "the policy"),
            sweep_method(voice, question),
        ]
        sections += _stages(voice, answer) if decides else sweep_sections(voice, answer)
    if decides and last > 1 and (voice.steps != "none" or voice.style.steps):
        sections.append(
            _stage_policies(voice, answer, [state for state in listed_live(voice) if state in choosing])
        )
    aim = "the best decision at each stage, and its" if decides else "the"
    task = say("{}, find {} {}.", setting(voice, question), aim, quantity(voice, question))
    return document(
        voice, "Backward induction", task, summary, [section for section in sections if section.blocks]
    )


def _stages(voice: Voice, answer: Iterates) -> list[Section]:
    question, last = answer.question, answer.last.k
    everything = voice.style.steps == "full"
    worked = range(1, min(last, MAX_FULL_SWEEPS if everything else WORKED_SWEEPS) + 1)
    tabulated = shown_sweeps(last, MAX_FULL_SWEEPS if everything else TABLE_SWEEPS)
    stages = kept(answer.history(), [*worked, *tabulated])
    blocks = [block for k in worked for block in _stage(voice, answer, stages[k])]
    if len(worked) < last:
        blocks.append(paragraph("The earlier decisions are found in the same way."))
    table = iterates_table(voice, question, [stages[k] for k in tabulated], listed_live(voice), changes=False)
    blocks += [*others_note(voice), prompt("The values, by the number {} of decisions to go:", K), table]
    return [Section(["Working backwards"], blocks)]


def _stage(voice: Voice, answer: Iterates, stage: Iterate) -> list[Block]:
    order, of = answer.question.order, voice.of_sweep(stage.k)
    comparison = Comparison(
        of.q(voice.s, voice.a),
        lambda state: stage.q(state, order),
        lambda state, a: voice.backup(
            voice.model.actions[state][a], lambda t: seen_value(voice, stage, state, t)
        ),
        stage.best(order),
    )
    lead = f"{counted(stage.k, 'decision').capitalize()} to go."
    opening = prompt(
        "Put {} into (1). The best {} is {}:",
        voice.of_sweep(stage.k - 1).name,
        of.q(voice.s, voice.a),
        of.v(voice.s),
        lead=lead,
    )
    return [opening, *Working(voice, answer.question).tables(comparison, voice.model.live)]


def _stage_policies(voice: Voice, answer: Iterates, states: list[int]) -> Section:
    """A row for each run of stages that share their best actions, from the first decision to the last."""
    order = answer.question.order
    stages = [
        (stage.k, [order.best(*stage.scores(s)) for s in states]) for stage in answer.history() if stage.k
    ]
    rows: list[list[Text]] = []
    for best, run in groupby(reversed(stages), key=lambda stage: stage[1]):
        first, *rest = (k for k, _ in run)
        label = f"{first} to {rest[-1]}" if rest else str(first)
        rows.append([[label], *(voice.actions(s, actions) for s, actions in zip(states, best, strict=True))])
    table = Table(
        [["to go"], *(say("in {}", voice.state(s)) for s in states)], [rows], "r" + "l" * len(states)
    )
    blocks: list[Block] = [prompt("The best action can depend on the number of decisions to go:"), table]
    return Section(["The policy at each stage"], blocks if states else [])
