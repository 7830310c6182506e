"""The result of an endless run, as it stands first on the page."""

from exactmdp.answers.stationary import Optimum, Stationary
from exactmdp.document.blocks import Block, Paragraph, Section, Table, Text
from exactmdp.document.maths import Known
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.notation import fill
from exactmdp.explain.parts.comparison import Comparison, score_table
from exactmdp.explain.parts.evaluation import is_stochastic
from exactmdp.explain.parts.listing import in_words, mix_text, ties_text, values_listing
from exactmdp.explain.parts.pictures import Actions
from exactmdp.explain.prose import say, sentences
from exactmdp.solvers.total import Total


def optimum_summary(lesson: Lesson, answer: Optimum) -> list[Block]:
    # With no discount, a tied action is not always safe to take for ever, so the policy's own comes first.
    undiscounted = lesson.question.gamma == 1
    shown = [
        sorted(best, key=lambda action: action != taken) for best, taken in zip(answer.best, answer.plan, strict=True)
    ]
    if not lesson.choosing:
        opening = lesson.say("{setting}, there is nothing to choose.")
    elif lesson.is_small:
        chosen = in_words(lesson, [actions[:1] for actions in shown] if undiscounted else shown)
        opening = lesson.say("{setting}, it is optimal to choose {}.", chosen)
    else:
        opening = lesson.say("{setting}, the optimal actions are those below.")
    if undiscounted and (ties := ties_text(lesson, answer.plan, answer.best)):
        first = "" if lesson.is_small else "The first action listed in each state attains the values."
        opening = sentences(opening, say("For one step, {}.", ties), first)
    return stationary_summary(lesson, answer, opening, shown)


def stationary_summary(lesson: Lesson, answer: Stationary, opening: Text, actions: Actions | None) -> list[Block]:
    actions = actions if lesson.choosing else None
    optimises = isinstance(answer, Optimum) and lesson.choosing
    what = lesson.say("The {greatest|least} {quantity}{unit}" if optimises else "The {quantity}{unit}")
    if lesson.question.average:
        return _average_summary(lesson, answer, opening, what, actions)
    if isinstance(answer.worth, Total) and answer.worth.chain.classes:
        from exactmdp.explain.parts.endless import loops_text

        opening = sentences(opening, loops_text(lesson, answer.worth))
    of = lesson.optimal if isinstance(answer, Optimum) else lesson.of_policy(lesson.pi)
    return [Paragraph(sentences(opening, what, "is:"), "Result."), *values_listing(lesson, of.v, answer.value, actions)]


def _average_summary(
    lesson: Lesson, answer: Stationary, opening: Text, what: Text, actions: Actions | None
) -> list[Block]:
    gains, reference = answer.long_run.chain.gain, lesson.question.reference
    pinned = "with long-run mean 0" if reference is None else say("measured from state {}", lesson.state(reference))
    bias = say("The bias{}, {}, is:", " of this policy" if lesson.choosing else "", pinned)
    if all(gains[state] == gains[0] for state in range(len(lesson.model.states))):
        gain = lesson.numerals.stated(Known(fill(lesson.notation.gain), answer.value(0)), answer.value(0))
        text = sentences(opening, what, say("is {} from every state.", gain), bias)
        return [Paragraph(text, "Result."), *values_listing(lesson, lesson.bias, answer.bias, actions)]
    return [
        Paragraph(sentences(opening, what, "depends on where the run starts:"), "Result."),
        *values_listing(lesson, lesson.gain, answer.value, actions),
        Paragraph(bias),
        *values_listing(lesson, lesson.bias, answer.bias),
    ]


def q_section(lesson: Lesson, answer: Stationary) -> Section:
    """Q on its own, for an answer with no steps that lists every state."""
    blocks: list[Block] = []
    if lesson.style.steps and lesson.choosing and lesson.listed and not lesson.question.average:
        of, best = (lesson.optimal, answer.best) if isinstance(answer, Optimum) else (lesson.of_policy(lesson.pi), None)
        then = "acting optimally after that, with the best in bold" if best else "then following the policy"
        blocks.append(lesson.prompt("{}, the worth of taking {a} once and {}:", of.any_q, then))
        blocks.append(score_table(lesson, Comparison(of.any_q, answer.q, best=best), lesson.listed))
    return Section(["The actions compared"], blocks)


def _is_uniform(lesson: Lesson) -> bool:
    mixes = zip(lesson.question.policy or (), lesson.model.actions, strict=False)
    return all(len(mix) == len(actions) and len(set(mix.values())) <= 1 for mix, actions in mixes)


def _needs_table(lesson: Lesson) -> bool:
    return not _is_uniform(lesson) and (is_stochastic(lesson.question.policy) or not lesson.is_small)


def policy_phrase(lesson: Lesson) -> Text:
    """The question's policy, in words if they are few."""
    if not lesson.choosing:
        return ["the process"]
    if _needs_table(lesson):
        return lesson.say("the given policy {pi}")
    if _is_uniform(lesson):
        return lesson.say("the policy {pi} that takes each action with equal probability")
    return lesson.say(
        "the policy {pi} that takes {}", in_words(lesson, [list(mix) for mix in lesson.question.policy or ()])
    )


def policy_table(lesson: Lesson) -> list[Block]:
    """The question's policy, unless its phrase has already said all of it."""
    if not (policy := lesson.question.policy) or not lesson.listed or not _needs_table(lesson):
        return []
    rows = [[[lesson.state(state)], mix_text(lesson, policy, state)] for state in lesson.listed]
    return [lesson.paragraph("The policy {pi} is:"), Table([[lesson.s], ["action"]], [rows], "ll")]
