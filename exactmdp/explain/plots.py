"""Plots of iterates, and of values against a symbol. Floats serve only to place the ink."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import isnan, nan
from typing import TYPE_CHECKING

from flint import fmpq

from exactmdp.answers.question import Question
from exactmdp.document.blocks import Block, Figure, Text
from exactmdp.document.maths import Expr, Neg, Num, Product, total
from exactmdp.exact.formula import GAMMA, Unbounded, Value
from exactmdp.exact.formula import symbol as named_symbol
from exactmdp.exact.order import Span
from exactmdp.exact.ring import Ring
from exactmdp.exact.roots import Root
from exactmdp.explain.backups import K
from exactmdp.explain.listing import listed_live
from exactmdp.explain.prose import say
from exactmdp.explain.voice import Voice

if TYPE_CHECKING:
    from exactmdp.answers.iterates import Iterates
    from exactmdp.document.scene import Scene

MAX_CURVES, SAMPLES, MAX_DOTS = 5, 60, 25

# A span, what it is called, and each state's value on it.
Stretch = tuple[Span, Text, Callable[[int], Value]]


def _plotted(voice: Voice) -> Sequence[int]:
    states = listed_live(voice)
    return (
        states
        if len(states) <= MAX_CURVES
        else [states[place * (len(states) - 1) // 3] for place in range(4)]
    )


def _height(value: Value) -> float:
    return float(value) if isinstance(value, fmpq) and abs(value) < fmpq(10) ** 300 else nan


def convergence_plot(voice: Voice, answer: Iterates) -> list[Block]:
    last, order, states = answer.last.k, answer.question.order, _plotted(voice)

    def draw() -> Scene | None:
        from exactmdp.figures.plot import Curve, plot

        shown = [
            each
            for each in answer.history()
            if each.k <= MAX_DOTS or each.k == last or not each.k % (1 + last // SAMPLES)
        ]
        limits = [answer.limit and answer.limit.value(state) for state in states]
        curves = [
            Curve(
                [voice.state(s)],
                [(each.k, _height(each.value(s, order))) for each in shown],
                last <= MAX_DOTS,
                None if limit is None or isnan(level := _height(limit)) else level,
            )
            for s, limit in zip(states, limits, strict=True)
        ]
        return plot(curves, [K], [voice.of_sweep(K).v(voice.s)], whole_x=True)

    levels = " The faint lines are the exact values." if answer.distance is not None else ""
    return [Figure(draw, [f"The iterates, state by state.{levels}"])] if last >= 3 else []


def symbol_plot(
    voice: Voice,
    question: Question,
    name: Expr,
    stretches: Sequence[Stretch],
    marks: Sequence[tuple[Root, Expr]],
) -> list[Block]:
    """Values against the only symbol. Against γ they are scaled by 1 − γ if they would grow without bound."""
    symbol, states = question.symbols[0], _plotted(voice)
    scaled = symbol == GAMMA and any(_has_pole_at_one(stretches[-1][2](state)) for state in states)
    label = Product((total(Num("1"), Neg(voice.gamma)), name)) if scaled else name

    def draw() -> Scene | None:
        from exactmdp.figures.plot import Band, Curve, Mark, plot

        low, high = _window(question, [point for point, _ in marks])
        ends = [
            (float(span.start) if span.start else low, float(span.end) if span.end else high)
            for span, _, _ in stretches
        ]
        curves = []
        for state in states:
            points = []
            for (start, end), (_, _, value) in zip(ends, stretches, strict=True):
                formula = value(state)
                if scaled and not isinstance(formula, Unbounded):
                    formula *= 1 - named_symbol(GAMMA)
                count = 1 + int(SAMPLES * (end - start) / (high - low))
                points += [
                    (x := start + (end - start) * step / count, _at(formula, symbol, x))
                    for step in range(count + 1)
                ]
            curves.append(Curve([voice.state(state)], points))
        bands = [
            Band(start, end, text) for (start, end), (_, text, _) in zip(ends, stretches, strict=True) if text
        ]
        return plot(
            curves,
            [voice.numerals.symbols[symbol]],
            [label],
            marks=[Mark(float(x), [text]) for x, text in marks],
            bands=bands,
        )

    which = "each state" if len(states) == len(voice.model.live) else "some states"
    scaling = say(", times {} to keep it finite", total(Num("1"), Neg(voice.gamma))) if scaled else ""
    return [Figure(draw, say("The value of {}{}.", which, scaling))] if states else []


def _has_pole_at_one(value: Value) -> bool:
    return not isinstance(value, Unbounded) and not Ring((GAMMA,)).split(value).denominator(1)


def _window(question: Question, marks: Sequence[Root]) -> tuple[float, float]:
    """The range itself, or where it is endless, enough of it to show every threshold."""
    start, end = question.span
    known = [float(point) for point in (start, *marks, end) if point] or [0.0]
    margin = (max(known) - min(known)) / 5 or max(1.0, abs(known[0]))
    return known[0] if start else known[0] - margin, known[-1] if end else known[-1] + margin


def _at(value: Value, symbol: str, x: float) -> float:
    if isinstance(value, Unbounded):
        return nan
    above, below = Ring((symbol,)).split(value)
    point = fmpq(*x.as_integer_ratio())
    return _height(above(point) / below(point)) if below(point) else nan
