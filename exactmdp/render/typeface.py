"""How a format writes each small thing, how wide that is, and what to do if it is too wide."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import Self

from exactmdp.document import maths as m
from exactmdp.render.names import printable
from exactmdp.render.pieces import FORCED, Piece, Run, Style, breakable

CONTINUED = "↩"
WIDE_SPACE = "\u2002"
SHORT_NAME = 24
SPARE_QUADS = 3


class Typeface(ABC):
    """No piece that it prints is wider than `room`. `quad` is the gap between columns."""

    quad: float
    indent: Piece
    room = math.inf
    bold = False
    # A wider quotient of formulas gets a slash, so that it can be broken.
    widest_stack = math.inf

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

    def fits(self, piece: Piece | None) -> Run:
        """The piece, if a line has room for it and a sign before it."""
        return [piece] if piece and piece.width <= self.room - SPARE_QUADS * self.quad else []

    def words(self, text: str, style: Style) -> Run:
        def piece(part: str) -> Piece:
            return Piece(part, self.measure(part, style), style)

        return [p for word in re.findall(" |[^ ]+", printable(text)) for p in self.phrase(word, piece)]

    def phrase(self, text: str, piece: Callable[[str], Piece]) -> Run:
        """A long name may break after a space, an underscore or a hyphen."""
        if len(text) <= SHORT_NAME and (whole := self.fits(piece(text))):
            return whole
        return breakable(self.cut(part, piece) for part in re.split(r"(?<=[^\W_][ _-])(?=[^\W_])", text))

    def cut(self, text: str, piece: Callable[[str], Piece]) -> Run:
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
