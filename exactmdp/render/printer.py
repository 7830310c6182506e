"""The walk over maths and prose. A subclass says how each small thing is written and how wide it is."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from typing import Self

from exactmdp.document import maths as m
from exactmdp.document.blocks import Code, Emphasis, Inline, Strong, Text
from exactmdp.render.names import as_letter, printable
from exactmdp.render.pieces import FORCED, Piece, Run, Style, breakable
from exactmdp.render.precedence import (
    ATOM,
    NEGATIVE,
    POWER,
    PRODUCT,
    QUOTIENT,
    SUM,
    edge,
    level,
    needs_dot,
    visible,
)

CONTINUED = "↩"
SHORT_NAME = 24
SPARE_QUADS = 3


class Printer(ABC):
    """No piece that it prints is wider than `room`. `quad` is the gap between columns."""

    quad: float
    indent: Piece
    room = math.inf
    bold = False

    @abstractmethod
    def measure(self, text: str, style: Style) -> float:
        """The width of prose."""

    @abstractmethod
    def atom(self, atom: m.Num | m.Symbol | m.Name | m.Blank) -> Piece: ...

    @abstractmethod
    def operator(self, sign: str) -> Piece:
        """A sign between two things, with the space around it."""

    @abstractmethod
    def bracketed(self, run: Run, pair: str = "()") -> Run: ...

    @abstractmethod
    def scripted(self, base: Piece, sub: m.Expr | None, sup: m.Expr | None) -> Piece: ...

    @abstractmethod
    def function(self, name: str) -> Piece:
        """max, min, argmax, argmin, lim or sum."""

    def stacked(self, fraction: m.Fraction) -> Piece | None:
        """The numerator above the denominator, if the format can do that here."""
        return None

    def radical(self, radicand: m.Expr) -> Piece | None:
        """A root under its bar, if the format has one."""
        return None

    def runs_on(self, factor: Run) -> bool:
        """Whether something set right after this factor would look like part of it."""
        return False

    def for_prose(self) -> Self:
        """The printer for maths that must keep to the height of a line."""
        return self

    def but(self, **changes: object) -> Self:
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def symbol(self, glyph: str) -> Piece:
        return self.atom(m.Symbol(glyph))

    def prose(self, text: Text) -> Run:
        parts: list[Run] = [[]]
        for inline in text:
            for piece in self._inline(inline):
                if piece.text == " " and not piece.is_maths:
                    parts.append([])
                parts[-1].append(piece)
        return breakable(parts)

    def maths(self, expr: m.Expr, at_least: int = 0) -> Run:
        """The expression, in brackets if it holds together less tightly than its place asks."""
        run = self._bare(expr)
        return self.bracketed(run) if level(expr) < at_least else run

    def term(self, term: m.Expr) -> Run:
        """A later term of a sum, with its sign."""
        if isinstance(term, m.Neg):
            return [self.operator("−"), *self.maths(term.operand, QUOTIENT)]
        return [self.operator("+"), *self.maths(term, QUOTIENT)]

    def links(self, links: Sequence[tuple[str, m.Expr]], first: Run | None = None) -> Run:
        """Each relation with the expression after it."""
        signed = (
            [self.operator(sign)._replace(style="relation"), *self.maths(to, SUM)] for sign, to in links
        )
        return breakable([first or [], *signed])

    def _bare(self, expr: m.Expr) -> Run:
        match expr:
            case m.Num(digits):
                return self._cut(digits, lambda part: self.atom(m.Num(part)))
            case m.Name():
                return self._name(expr)
            case m.Symbol() | m.Blank():
                return [self.atom(expr)]
            case m.Known(shown):
                return self._bare(shown)
            case m.Bold(operand):
                return self.but(bold=True)._bare(operand)
            case m.Row(parts):
                return self._row(parts)
            case m.Script(base, sub, sup):
                return self._script(self.maths(base, POWER), sub, sup)
            case m.Power(base, exponent):
                return self._script(self.maths(base, ATOM), None, exponent)
            case m.Neg(operand):
                return [self.symbol("−"), *self.maths(operand, QUOTIENT)]
            case m.Sum((first, *rest)):
                return breakable([self.maths(first, NEGATIVE), *map(self.term, rest)])
            case m.Product():
                return self._product(_factors(expr))
            case m.Fraction():
                return self._fraction(expr)
            case m.Call():
                return self._call(expr)
            case m.Over(operator, index, body):
                inner = self.bracketed(self._bare(body), "[]") if level(body) < QUOTIENT else self._bare(body)
                return [*self._script([self.function(operator)], index, None), self.operator(" "), *inner]
            case m.Chain(first, links):
                return self.links(links, self.maths(first, SUM))
        raise TypeError(f"cannot print {expr!r}")

    def _fits(self, piece: Piece | None) -> Run:
        """The piece, if a line has room for it and a sign before it."""
        return [piece] if piece and piece.width <= self.room - SPARE_QUADS * self.quad else []

    def _fraction(self, fraction: m.Fraction) -> Run:
        if stacked := self._fits(self.stacked(fraction)):
            return stacked
        above, below = self.maths(fraction.numerator, PRODUCT), self.maths(fraction.denominator, POWER)
        return breakable([above, [self.symbol("/"), *below]], tight=True)

    def _product(self, factors: Sequence[m.Expr]) -> Run:
        parts: list[Run] = []
        for index, factor in enumerate(factors):
            reaches_on = isinstance(visible(factor), m.Over) and index < len(factors) - 1
            run = self.maths(factor, PRODUCT if reaches_on else QUOTIENT)
            if not parts:
                parts.append(run)
            elif self._dot_between(factors[index - 1], parts[-1], factor):
                parts.append([self.operator("·"), *run])
            elif level(factors[index - 1]) < QUOTIENT:
                parts.append(run)
            else:
                parts[-1] += run
        return breakable(parts, tight=True)

    def _dot_between(self, left: m.Expr, printed: Run, right: m.Expr) -> bool:
        seen = edge(left, -1)
        slashed = isinstance(seen, m.Fraction) and not self._fits(self.stacked(seen))
        return slashed or self.runs_on(printed) or needs_dot(left, right)

    def _call(self, call: m.Call) -> Run:
        if call.function == "sqrt":
            (radicand,) = call.arguments
            return self._fits(self.radical(radicand)) or [self.symbol("√"), *self.maths(radicand, ATOM)]
        first, *rest = list(map(self._bare, call.arguments)) or [[]]
        parts = [first]
        for argument in rest:
            parts[-1].append(self.symbol(","))
            parts.append([self.operator(" "), *argument])
        if call.function in ("max", "min"):
            return [self.function(call.function), *self.bracketed(breakable(parts), "{}")]
        return self.bracketed(breakable(parts), "||" if call.function else "()")

    def _row(self, parts: Sequence[m.Expr]) -> Run:
        runs: list[Run] = [[]]
        for before, part in zip((None, *parts), parts, strict=False):
            if (
                isinstance(part, m.Symbol)
                and part.glyph in "+−×=<≤>≥≠≈∈→←"
                and _is_between(before, part, parts)
            ):
                runs.append([self.operator(part.glyph)])
            elif part == m.Symbol(" "):
                runs.append([self.operator(" ") if before == m.Symbol(",") else self.symbol(" ")])
            else:
                runs[-1] += self._bare(part)
        return breakable(runs)

    def _script(self, base: Run, sub: m.Expr | None, sup: m.Expr | None) -> Run:
        *start, last = base
        if fitted := self._fits(self.scripted(last, sub, sup)._replace(cost=last.cost)):
            return start + fitted
        below = self.bracketed(self._bare(sub), "[]") if sub else []
        above = [self.symbol("^"), *self.maths(sup, ATOM)] if sup else []
        return breakable([base + below, above])

    def _name(self, name: m.Name) -> Run:
        if letter := as_letter(name):
            return self._bare(letter)
        if name.text.isascii() and name.text.isdigit():
            return self._bare(m.Num(name.text))
        return self._phrase(printable(name.text), lambda part: self.atom(m.Name(part, name.kind)))

    def _inline(self, inline: Inline) -> Run:
        match inline:
            case str(text) | m.Name(text, "word" | "state"):
                return self._words(text, "plain")
            case m.Name(text, "action"):
                return self._words(text, "action")
            case Strong(text):
                return self._words(text, "strong")
            case Emphasis(text):
                return self._words(text, "emphasis")
            case Code(text):
                return self._words(text, "code")
        return self._bare(inline)

    def _words(self, text: str, style: Style) -> Run:
        def piece(part: str) -> Piece:
            return Piece(part, self.measure(part, style), style)

        return [p for word in re.findall(" |[^ ]+", printable(text)) for p in self._phrase(word, piece)]

    def _phrase(self, text: str, piece: Callable[[str], Piece]) -> Run:
        """A long name may break after a space, an underscore or a hyphen."""
        if len(text) <= SHORT_NAME and (whole := self._fits(piece(text))):
            return whole
        return breakable(self._cut(part, piece) for part in re.split(r"(?<=[^\W_][ _-])(?=[^\W_])", text))

    def _cut(self, text: str, piece: Callable[[str], Piece]) -> Run:
        """A word or a number. If no line holds it, it takes several, each with a mark at its end."""
        if (whole := piece(text)).width <= self.room:
            return [whole]
        mark = self.symbol(CONTINUED)
        room = self.room - mark.width - SPARE_QUADS * self.quad
        chunks, left = [""], room
        for character in text:
            needed = piece(character).width
            if needed > left and chunks[-1]:
                chunks.append("")
                left = room
            chunks[-1] += character
            left -= needed
        first, *rest = map(piece, chunks)
        return [first, *(part for chunk in rest for part in (mark, chunk._replace(cost=FORCED)))]


def _factors(expr: m.Expr) -> list[m.Expr]:
    return (
        [part for factor in expr.factors for part in _factors(factor)]
        if isinstance(expr, m.Product)
        else [expr]
    )


def _is_between(before: m.Expr | None, sign: m.Symbol, parts: Sequence[m.Expr]) -> bool:
    """Whether a sign in a `Row` joins two things, as in s∈S but not in (−1, 0) or (s,→)."""
    opens = before is None or (isinstance(before, m.Symbol) and before.glyph in "([{,;∣ =<≤>≥→")
    return not opens and sign is not parts[-1]
