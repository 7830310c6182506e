"""The optimum by policy iteration: the result, the method, the rounds and why they stop."""

from collections.abc import Sequence

from exactmdp.answers.stationary import Optimum, Stationary, textbook_rounds
from exactmdp.document.blocks import Block, Document, Emphasis, Paragraph, Section, Text
from exactmdp.document.maths import equal
from exactmdp.explain.comparison import Comparison, score_table
from exactmdp.explain.evaluation import bellman_equation, q_definition
from exactmdp.explain.listing import (
    fits_in_words,
    in_words,
    listed_live,
    others_note,
    ties_text,
    values_listing,
)
from exactmdp.explain.model import model_section
from exactmdp.explain.prose import listed, paragraph, prompt, say, sentences
from exactmdp.explain.rounds import Working
from exactmdp.explain.style import BRIEF_STATES
from exactmdp.explain.voice import Voice
from exactmdp.explain.wording import document, quantity, setting, unit
from exactmdp.solvers.policy_iteration import Round


def optimum_document(voice: Voice, answer: Optimum) -> Document:
    question = answer.question
    if voice.steps == "none":
        sections = q_section(voice, answer)
    else:
        working, rounds = Working(voice, question), list(textbook_rounds(question))
        sections = [optimal_model_section(voice, answer), _method(voice, answer)]
        for number, current in enumerate(rounds):
            sections.append(
                working.section(
                    number, current, _stop(voice, answer, number, current) if current is rounds[-1] else ()
                )
            )
    task = say(
        "{}, find an optimal policy and its {} by policy iteration.",
        setting(voice, question),
        quantity(voice, question),
    )
    return document(voice, "Policy iteration", task, optimum_summary(voice, answer), sections)


def optimal_model_section(voice: Voice, answer: Optimum) -> Section:
    return model_section(
        voice, answer.question.settings, voice.model.policy_of(answer.plan), "the optimal policy"
    )


def optimum_summary(voice: Voice, answer: Optimum) -> list[Block]:
    question, model = answer.question, voice.model
    # With no discount, a tied action is not always safe to take for ever.
    shown = (
        [[action] for action in answer.plan] if question.gamma == 1 and fits_in_words(voice) else answer.best
    )
    shown = [
        sorted(actions, key=lambda action: action != taken)
        for actions, taken in zip(shown, answer.plan, strict=True)
    ]
    if model.is_reward_process or not model.live:
        opening = say("{} there is nothing to choose.", setting(voice, question))
    elif fits_in_words(voice):
        opening = say("{} it is optimal to choose {}.", setting(voice, question), in_words(voice, shown))
    else:
        opening = say("{} the optimal actions are those below.", setting(voice, question))
    ties = ties_text(voice, answer.plan, answer.best)
    if ties and question.gamma == 1:
        first = "" if fits_in_words(voice) else " The first action listed in each state attains the values."
        opening += say(" For one step, {}.{}", ties, first)
    return stationary_summary(voice, answer, opening, voice.by_sense("greatest ", "least "), shown)


def stationary_summary(
    voice: Voice, answer: Stationary, opening: Text, best: str, actions: Sequence[Sequence[int]] | None
) -> list[Block]:
    """The result of an endless run, optimal or not."""
    question = answer.question
    actions = None if voice.model.is_reward_process else actions
    if question.average:
        from exactmdp.explain.average import average_summary

        return average_summary(voice, answer, opening, best, actions)
    loops: Text = []
    if question.is_total and answer.long_run.chain.classes:
        from exactmdp.explain.endless import summary_of_loops

        loops = summary_of_loops(voice, answer)
    closing = f"The {best}{quantity(voice, question)}{unit(voice)} is:"
    of = voice.optimal if question.policy is None else voice.of_policy(voice.pi)
    return [
        Paragraph(sentences([opening, loops, closing]), "Result."),
        *values_listing(voice, of.v, answer.value, actions),
    ]


def q_section(voice: Voice, answer: Stationary) -> list[Section]:
    """Q on its own, for an answer with no steps."""
    states = listed_live(voice)
    if (
        answer.question.average
        or voice.model.is_reward_process
        or not states
        or len(states) < len(voice.model.live) > BRIEF_STATES
        and not voice.style.states
    ):
        return []
    of = voice.optimal if isinstance(answer, Optimum) else voice.of_policy(voice.pi)
    best = answer.best if isinstance(answer, Optimum) else None
    table = score_table(
        voice, Comparison(of.q(voice.s, voice.a), answer.q, lambda state, action: None, best), states
    )
    opening = prompt(
        "{}, the worth of taking {} once{}:",
        of.q(voice.s, voice.a),
        voice.a,
        " and acting optimally after that" if best else " and then following the policy",
    )
    return [Section(["The actions compared"], [opening, table])]


def _method(voice: Voice, answer: Optimum) -> Section:
    question, model = answer.question, voice.model
    order = (
        say("; we list its choices in the order {}", listed(map(voice.state, model.live), ", "))
        if fits_in_words(voice) and len(model.live) > 1
        else ""
    )
    policy = say(
        "A policy {} chooses one action in each state{}. Policy iteration alternates two steps.",
        voice.pi,
        order,
    )
    rule = "On a tie it keeps the current action, or else takes the first of the best. We stop when no action changes."
    if question.average:
        from exactmdp.explain.average import average_method

        return Section(["The method"], [Paragraph(policy), *average_method(voice, rule)], given=True)
    of = voice.of_policy(voice.pi)
    ending = (
        " With no discount this works where the run is sure to end; a run that never ends needs a closer look."
        if question.is_total
        else ""
    )
    blocks: list[Block] = [
        paragraph(
            "{} {} finds the {} {} from one linear equation per state:",
            policy,
            Emphasis("Evaluation"),
            quantity(voice, question),
            of.name,
        ),
        bellman_equation(voice),
        paragraph(
            "{} prices the plan “take {} once, then follow {}”,", Emphasis("Improvement"), voice.a, voice.pi
        ),
        q_definition(voice),
        paragraph(
            "and picks in each state an action with the {} {}. {}{}",
            voice.by_sense("largest", "smallest"),
            of.q(voice.s, voice.a),
            rule,
            ending,
        ),
    ]
    return Section(["The method"], blocks, given=True)


def _stop(voice: Voice, answer: Optimum, number: int, last: Round) -> list[Block]:
    question, name = answer.question, voice.policy(number)
    if question.average:
        from exactmdp.explain.average import average_stop

        return [*average_stop(voice, answer, name, last), *others_note(voice)]
    of = voice.of_policy(name)
    optimality = equal(of.v(voice.s), voice.best_over_actions(of.q(voice.s, voice.a)))
    if question.is_total:
        from exactmdp.explain.endless import greedy_warning

        reason = say("and no loop of tied actions is worth staying in. Hence {} is optimal.", name)
        ties: Text = greedy_warning(voice, question, last)
    else:
        reason = say(
            "which is the Bellman optimality equation. Its only solution is {}, so {} is optimal.",
            voice.optimal.name,
            name,
        )
        tied = ties_text(voice, last.plan, last.best)
        ties = (
            say("It is not the only one: {}, and any choice among tied actions is optimal.", tied)
            if tied
            else []
        )
    attaining = last.worth.attaining(last.best, question.order)
    unique = f"Each {voice.by_sense('maximum', 'minimum')} is attained by one action only, so no other policy is optimal."
    closing = ties or (unique if all(len(actions) == 1 for actions in attaining) else "")
    text = sentences([say("No action changes, so {} in every state, {}", optimality, reason), closing])
    return [Paragraph(text, "Stop."), *others_note(voice)]
