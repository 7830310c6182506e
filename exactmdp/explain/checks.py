"""Checks of formulas in a symbol that a student can repeat."""

from collections.abc import Sequence

from flint import fmpq

from exactmdp.answers.question import Question
from exactmdp.document.blocks import Block, Inline, Paragraph
from exactmdp.document.maths import Expr, Known, Neg, Num, Product, Row, Symbol, equal, total
from exactmdp.exact.formula import GAMMA, Number, Unbounded, substitute, symbol
from exactmdp.exact.order import Span
from exactmdp.exact.rational import ONE, ZERO
from exactmdp.explain.evaluation import Values
from exactmdp.explain.numerals import WORKING_BITS
from exactmdp.explain.prose import listed, say, sentences
from exactmdp.explain.voice import Functions, Voice

# Formulas that hold on a span.
Formulas = tuple[Span, Functions, Values]


def checks(voice: Voice, question: Question, formulas: Sequence[Formulas]) -> list[Block]:
    """At γ = 0, at the model's own number for the symbol, and as γ → 1."""
    name, states = question.symbols[0], voice.worked()
    letter = voice.numerals.symbols[name]

    def at(point: fmpq, scale: Number = ONE) -> list[tuple[Expr, fmpq]]:
        holding = (
            each
            for each in formulas
            if (not each[0].start or each[0].start <= point) and (not each[0].end or each[0].end >= point)
        )
        _, of, value = next(holding, formulas[0])
        found = [
            (of.v(s), substitute(v * scale, {name: point}))
            for s in states
            if not isinstance(v := value(s), Unbounded)
        ]
        return [(shown, number) for shown, number in found if isinstance(number, fmpq)]

    def stated(values: Sequence[tuple[Expr, fmpq]]) -> list[Inline]:
        return listed(voice.numerals.stated(Known(shown, v), v, bits=WORKING_BITS) for shown, v in values)

    start, end = question.span
    own = voice.model.discount if name == GAMMA else voice.model.parameters[name]
    parts = []
    if name == GAMMA and start == ZERO:
        parts.append(
            say(
                "At {} only the immediate {}s remain: {}.",
                equal(letter, Num("0")),
                voice.payoff_word,
                stated(at(ZERO)),
            )
        )
    if own is not None and (not start or start < own) and (not end or end > own) and (values := at(own)):
        parts.append(
            say("At the model's {} the formulas give {}.", equal(letter, voice.number(own)), stated(values))
        )
    if name == GAMMA and end == ONE:
        limit, gains = Row((letter, Symbol("→"), Num("1"))), at(ONE, 1 - symbol(GAMMA))
        try:
            parts.append(say("As {} the values stay finite, and tend to {}.", limit, stated(at(ONE))))
        except ZeroDivisionError:
            scaled = Product((total(Num("1"), Neg(letter)), formulas[-1][1].v(voice.s)))
            rates = [
                gain for _, gain in (gains[:1] if all(gain == gains[0][1] for _, gain in gains) else gains)
            ]
            shown = listed(voice.numerals.stated(voice.numerals.exact(rate), rate) for rate in rates)
            where = say(" in {}", voice.states(states))
            parts.append(
                say(
                    "As {}, the product {} tends to the long-run average {} per step: {}{}.",
                    limit,
                    scaled,
                    voice.payoff_word,
                    shown,
                    where,
                )
            )
    return [Paragraph(sentences(parts), "Checks.")] if parts and states else []
