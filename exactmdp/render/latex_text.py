"""Prose, with the maths in it, for LaTeX's text mode."""

from __future__ import annotations

from exactmdp.document.blocks import Text
from exactmdp.render.latex_escape import escaped
from exactmdp.render.latex_maths import LatexPrinter, source
from exactmdp.render.pieces import Run, Style, spans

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
