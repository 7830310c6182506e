"""The average criterion: its result, its method, and what can be said of the optimum."""

from collections.abc import Sequence

from exactmdp.answers.question import Question
from exactmdp.answers.stationary import Stationary
from exactmdp.document.blocks import Block, Emphasis, Equations, Line, Paragraph, Text
from exactmdp.document.maths import Chain, Expr, Known
from exactmdp.exact.graph import distances
from exactmdp.explain.listing import ties_text, values_listing
from exactmdp.explain.long_run import bias_name, definitions, gain_name
from exactmdp.explain.notation import fill
from exactmdp.explain.prose import listed, paragraph, say, sentences
from exactmdp.explain.voice import Voice
from exactmdp.explain.wording import quantity, unit
from exactmdp.solvers.policy_iteration import Round
from exactmdp.solvers.structure import reducible_plan


def average_summary(
    voice: Voice, answer: Stationary, opening: Text, best: str, actions: Sequence[Sequence[int]] | None
) -> list[Block]:
    question, model = answer.question, voice.model
    gains, what = answer.long_run.chain.gain, f"The {best}{quantity(voice, question)}{unit(voice)}"
    pinned = (
        "with long-run mean 0"
        if question.reference is None
        else say("measured from state {}", voice.state(question.reference))
    )
    bias = say("The bias{}, {}, is:", "" if model.is_reward_process else " of this policy", pinned)
    if all(gains[state] == gains[0] for state in range(len(model.states))):
        gain = voice.numerals.stated(Known(fill(voice.notation.gain), answer.value(0)), answer.value(0))
        text = sentences([opening, say("{} is {} from every state.", what, gain), bias])
        return [
            Paragraph(text, "Result."),
            *values_listing(voice, lambda state: bias_name(voice, state), answer.bias, actions),
        ]
    return [
        Paragraph(sentences([opening, f"{what} depends on where the run starts:"]), "Result."),
        *values_listing(voice, lambda state: gain_name(voice, state), answer.value, actions),
        Paragraph(bias),
        *values_listing(voice, lambda state: bias_name(voice, state), answer.bias),
    ]


def average_method(voice: Voice, rule: str) -> list[Block]:
    return [
        *definitions(voice, stochastic=False),
        paragraph(
            "{} finds these. {} first looks for actions that lead to a better expected gain. Only if no state has one does it compare, among the actions with the best gain,",
            *(Emphasis("Evaluation"), Emphasis("Improvement")),
        ),
        Equations([Line(Chain(voice.general_backup(bias_name(voice, voice.t))), tag="3")]),
        paragraph("and pick the {}. {}", voice.by_sense("largest", "smallest"), rule),
    ]


def average_stop(voice: Voice, answer: Stationary, name: Expr, last: Round) -> list[Block]:
    ties = ties_text(voice, last.plan, last.best)
    if ties:
        others = say("In the last comparison {}.", ties)
    elif reducible_plan(answer.question.process.choices):
        others = say("Another policy may have the same gain, if it differs only where its run does not stay.")
    else:
        others = say("There are no ties and every state recurs, so no other policy is optimal.")
    stop = say(
        "No action changes, so the gain and bias solve the optimality equations, and no policy has a better gain than {} in any state.",
        name,
    )
    return [Paragraph(sentences([stop, others]), "Stop."), irreducibility(voice, answer.question)]


def irreducibility(voice: Voice, question: Question) -> Paragraph:
    """Whether every policy's chain is irreducible, with a policy whose chain is not."""
    if not (found := reducible_plan(question.process.choices)):
        return paragraph(
            "Under every policy each state can reach every other, so every policy's chain is irreducible.",
            lead="Ergodicity.",
        )
    plan, start, avoided = found
    if start in voice.model.terminal:
        return paragraph(
            "No policy's chain is irreducible, since the run never leaves state {}.",
            voice.state(start),
            lead="Ergodicity.",
        )
    reached = distances([[t for t, _ in row.terms] for row in question.process.following(plan)], [start])
    taken = listed(say("{} in {}", voice.action(s, plan[s]), voice.state(s)) for s in sorted(reached))
    return paragraph(
        "Not every policy's chain is irreducible: a policy that takes {} never gets from state {} to state {}.",
        *(taken, voice.state(start), voice.state(avoided)),
        lead="Ergodicity.",
    )
