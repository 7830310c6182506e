"""Users' text, made ready for any format."""

from __future__ import annotations

import re
import unicodedata

from exactmdp.document.maths import Expr, Name, Num, Script, Symbol

GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = dict(zip(GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", strict=True))
# Spaces that do not break, and the joiners of emoji and of Persian.
HARMLESS = "\u00a0\u200c\u200d"


def as_letter(name: Name) -> Expr | None:
    """A parameter such as p, lambda or p_1 as a mathematician writes it."""
    found = re.fullmatch(r"([^\W\d_]+)(?:_?([0-9]{1,3}))?", name.text) if name.kind == "parameter" else None
    if not found:
        return None
    letter = GREEK.get(found[1], found[1])
    if len(letter) > 1 or not (letter.isascii() or letter in GREEK.values()):
        return None
    return Script(Symbol(letter), Num(found[2])) if found[2] else Symbol(letter)


def printable(text: str) -> str:
    """The text on one line, with control characters spelt out."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_printable, unicodedata.normalize("NFC", text)))


def _printable(character: str) -> str:
    if character.isprintable() or character in HARMLESS:
        return character
    return " " if character in "\t\n\r" or unicodedata.category(character) == "Zs" else code_point(character)


def code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"
