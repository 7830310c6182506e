"""Phrases that every kind of derivation uses for its question."""

from flint import fmpq

from exactmdp.answers.question import Question
from exactmdp.document.blocks import Block, Document, Inline, Section, Text
from exactmdp.document.maths import equal
from exactmdp.explain.prose import counted, say
from exactmdp.explain.voice import Voice


def quantity(voice: Voice, question: Question) -> str:
    """expected discounted cost, average reward per step, and so on."""
    if question.average:
        return f"average {voice.payoff_word} per step"
    return f"expected {'total' if question.gamma == 1 else 'discounted'} {voice.payoff_word}"


def setting(voice: Voice, question: Question) -> list[Inline]:
    """The words that open a result: With discount factor γ = 9/10 and three decisions to go."""
    if question.average:
        return ["In the long run"]
    if not isinstance(question.gamma, fmpq):
        discount = (
            say("With the discount factor {} as a symbol,", voice.gamma)
            if question.horizon is None
            else say("With discount factor {}", voice.gamma)
        )
    else:
        given = equal(voice.gamma, voice.number(question.gamma))
        discount = say("With no discount ({})" if question.gamma == 1 else "With discount factor {}", given)
    if question.horizon is None:
        return discount
    return say(
        "{} and {} to go", discount, counted(question.horizon, "step" if question.policy else "decision")
    )


def unit(voice: Voice) -> str:
    return f", in {voice.model.unit}," if voice.model.unit else ""


def document(
    voice: Voice, method: str, question: Text, summary: list[Block], sections: list[Section]
) -> Document:
    title = voice.style.title or voice.model.name
    subtitle = f"{method} in exact arithmetic"
    return Document(
        title or method, [subtitle if title else "In exact arithmetic"], summary, sections, question
    )
