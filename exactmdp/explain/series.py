"""The discounted return of a sequence of rewards, as a series."""

from collections.abc import Sequence

from flint import fmpq

from exactmdp.answers.series import Series
from exactmdp.document.blocks import Block, Document, Equations, Line, Results, Section
from exactmdp.document.maths import (
    Expr,
    Fraction,
    Known,
    Neg,
    Num,
    Power,
    Product,
    Script,
    Symbol,
    equal,
    product,
    total,
)
from exactmdp.exact.formula import Number, Unbounded
from exactmdp.exact.rational import ZERO
from exactmdp.explain.prose import listed, paragraph, prompt, say
from exactmdp.explain.voice import Voice
from exactmdp.explain.wording import document, setting


def series_document(voice: Voice, answer: Series) -> Document:
    gamma, value = voice.number(answer.question.gamma), answer.value(0)
    name = Known(Symbol("G"), value)

    def power(exponent: int) -> Expr:
        return Num("1") if not exponent else gamma if exponent == 1 else Power(gamma, Num(str(exponent)))

    def discounted(rewards: Sequence[fmpq]) -> list[Expr]:
        return [
            Product((power(t), voice.number(r))) if t and gamma != Num("1") else voice.number(r)
            for t, r in enumerate(rewards)
        ]

    def worth(rewards: Sequence[fmpq]) -> Number:
        return sum((reward * answer.question.gamma**t for t, reward in enumerate(rewards)), ZERO)

    r = [Script(Symbol("r"), Num(str(t))) for t in range(3)]
    general = total(
        r[0], Product((voice.gamma, r[1])), Product((Power(voice.gamma, Num("2")), r[2])), Symbol("…")
    )
    blocks: list[Block] = [
        prompt("Each reward is discounted once for every step that it lies ahead:"),
        Equations([Line(equal(Symbol("G"), general), tag="1")]),
    ]
    terms = discounted(answer.head)
    if isinstance(value, Unbounded):
        turn = voice.number(sum(answer.tail, ZERO))
        blocks.append(
            paragraph(
                "With no discount, each turn of the repeating rewards adds {}, so the sum grows without bound.",
                turn,
            )
        )
    elif any(answer.tail):
        block, period = Known(Symbol("B"), worth(answer.tail)), len(answer.tail)
        blocks += [
            prompt("One turn of the repeating rewards, seen from its own start, is worth"),
            Equations(
                [Line(voice.numerals.stated(block, worth(answer.tail), total(*discounted(answer.tail))))]
            ),
        ]
        geometric = Fraction(block, total(Num("1"), Neg(power(period))))
        terms.append(product(power(len(answer.head)), geometric))
    if not isinstance(value, Unbounded):
        ratio = say(
            "Each turn is worth {} times the one before, so the turns form a geometric series:",
            power(len(answer.tail)),
        )
        blocks += [
            prompt("{}", ratio if any(answer.tail) else "Put the numbers into (1):"),
            Equations([Line(voice.numerals.stated(name, value, total(*terms)))]),
        ]
    head, tail = (listed(map(voice.number, rewards), ", ", most=60) for rewards in (answer.head, answer.tail))
    rewards = say(
        "{}{}{}",
        head,
        ", followed by " if head and tail else "",
        say("{} repeated for ever", tail) if tail else "",
    )
    summary = [
        paragraph(
            "{} the return of the rewards {} is:", setting(voice, answer.question), rewards, lead="Result."
        ),
        Results([voice.numerals.stated(name, value)]),
    ]
    task = say("{}, find the return of the rewards {}.", setting(voice, answer.question), rewards)
    return document(
        voice,
        "The discounted return",
        task,
        summary,
        [] if voice.style.steps == "none" else [Section(["The series"], blocks)],
    )
