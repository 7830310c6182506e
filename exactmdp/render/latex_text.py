"""Prose, with the maths in it, for LaTeX's text mode."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from exactmdp.document.blocks import Text
from exactmdp.render.latex_escape import escaped
from exactmdp.render.latex_maths import LatexPrinter, source
from exactmdp.render.pieces import Run, Style, fill, spans

SOURCE_WIDTH = 100
FONTS: dict[Style, str] = {
    "action": r"\textsf",
    "strong": r"\textbf",
    "emphasis": r"\emph",
    "code": r"\texttt",
}


def latex_text(text: Text) -> str:
    return in_text_mode(LatexPrinter().for_prose().prose(text))


def in_text_mode(run: Run) -> str:
    return "".join(
        f"${source(span)}$" if style == "maths" else _prose(style, span) for style, span in spans(run)
    )


def _prose(style: Style, span: Run) -> str:
    text = escaped("".join(piece.text for piece in span))
    return f"{FONTS[style]}{{{text}}}" if style in FONTS else text


def paragraph(run: Run, room: float) -> str:
    """Prose for TeX to break. If it has something too wide to leave to TeX, the lines are fixed here."""
    unbroken = widest = 0.0
    for piece in run:
        unbroken = piece.width + (0 if piece.text.startswith(" ") else unbroken)
        widest = max(widest, unbroken)
    if widest > room / 2:
        return fixed_lines(fill(run, room))
    comma = [p._replace(text=r"\allowbreak") if p.is_maths and p.text == " " else p for p in run]
    return textwrap.fill(in_text_mode(comma), SOURCE_WIDTH, break_long_words=False, break_on_hyphens=False)


def fixed_lines(lines: Iterable[Run]) -> str:
    return " \\\\\n".join(in_text_mode(line).strip() or r"\mbox{}" for line in lines)
