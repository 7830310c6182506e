"""Labels and keys. No font is at hand, so sizes are estimates that are wide enough for TeX and for browsers."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import Literal

from exactmdp.document.blocks import Inline, Text
from exactmdp.document.maths import Expr, Name
from exactmdp.document.scene import DASHES, POINTS_PER_CM, Box, Ink, Label, Pen, Shape, Stroke
from exactmdp.render.unicode_maths import unicode_maths

NORMAL, SMALL, TINY = 10, 9, 7
INKS: tuple[Ink, ...] = ("black", "blue", "orange", "green", "purple", "red")
# The dashes tell these apart without colour.
PENS = tuple(Pen(0.55, ink, dash) for ink, dash in zip(INKS, DASHES, strict=True))

EMS = {
    character: width
    for characters, width in {
        "ijl.,:;!|'[]′": 0.3,
        " ftrs()-I": 0.39,
        "cez": 0.46,
        "0123456789/agovxy": 0.52,
        "w_+−=<>&#ABCDEFGHKLNOPQRTUVXYZ": 0.78,
        "m%@≈≤≥×·": 0.9,
        "MW…→←√": 1.05,
    }.items()
    for character in characters
}
SAMPLE = 0.7


def extent(text: Text, size: int = SMALL) -> complex:
    """The width and height of a line. A fraction counts as both slashed and stacked, as formats differ."""
    width = sum(_ems(character) for inline in text for character in _characters(inline))
    stacked = any(
        isinstance(inline, Expr) and not isinstance(inline, Name) and "/" in unicode_maths(inline)
        for inline in text
    )
    return complex(width + 0.15, 1.45 if stacked else 1.15) * size / POINTS_PER_CM


def _characters(inline: Inline) -> str:
    if isinstance(inline, str):
        return inline
    return unicode_maths(inline) if isinstance(inline, Expr) else inline.text


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    unaccented = unicodedata.normalize("NFD", character)[0]
    return EMS.get(unaccented, 0.8 if character.isupper() else 0.58)


def label(
    at: complex,
    text: Text,
    size: int = SMALL,
    ink: Ink = "black",
    anchor: Literal["start", "middle", "end"] = "middle",
    *,
    upright: bool = False,
) -> Label:
    return Label(at, text, extent(text, size), size, ink, anchor, upright)


def stack_extent(lines: Sequence[Text], size: int = SMALL) -> complex:
    rooms = [extent(line, size) for line in lines]
    return complex(max((room.real for room in rooms), default=0), sum(room.imag for room in rooms))


def stack(centre: complex, lines: Sequence[Text], size: int = SMALL, ink: Ink = "black") -> list[Label]:
    """Centred lines, one below another."""
    labels = []
    top = centre + 0.5j * stack_extent(lines, size).imag
    for line in lines:
        height = 1j * extent(line, size).imag
        labels.append(label(top - height / 2, line, size, ink))
        top -= height
    return labels


def key(entries: Sequence[tuple[Pen | None, Text]], above: Box) -> list[Shape]:
    """Sample lines and their meanings, in centred rows under a picture."""
    gap = 0.35
    rows: list[list[tuple[Pen | None, Text, float]]] = []
    for pen, text in entries:
        width = extent(text).real + (SAMPLE + 0.1 if pen else 0) + gap
        if not rows or sum(entry[2] for entry in rows[-1]) + width > max(above.size.real, 7.5) + gap:
            rows.append([])
        rows[-1].append((pen, text, width))
    shapes: list[Shape] = []
    for number, row in enumerate(rows):
        row_width = sum(entry[2] for entry in row) - gap
        at = above.centre - complex(row_width / 2, above.size.imag / 2 + 0.35 + 0.42 * number)
        for pen, text, width in row:
            shapes += sampled(at, pen, text) if pen else [label(at + (width - gap) / 2, text)]
            at += width
    return shapes


def sampled(at: complex, pen: Pen, text: Text) -> list[Shape]:
    """A short piece of a line, then its name."""
    return [Stroke((at, at + SAMPLE), pen), label(at + SAMPLE + 0.1, text, ink=pen.ink, anchor="start")]
