"""How much of a derivation to show, and in what notation."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict, get_args

from exactmdp.answers.options import Options, read_state
from exactmdp.errors import InputError, suggestion
from exactmdp.explain.notation import Notation, read_notation
from exactmdp.explain.numerals import MAX_PLACES
from exactmdp.model.model import Model

Steps = Literal["none", "brief", "full"]
Numbers = Literal["auto", "fractions", "decimals"]

# Up to so many states every step is shown; up to the second number, one state is worked and the rest tabulated.
FULL_STATES, BRIEF_STATES = 6, 30
FULL_PAIRS = 30


ELSEWHERE = {
    "discount": "The discount is 'gamma'.",
    "format": "Call .to_dict() on the result, or .text(), .latex(), .markdown() or .html() on its .explain().",
    "output": "Call .explain().save(path) on the result.",
    "layout": "Give it to .explain().latex() or .save().",
    "fragment": "Give it to .explain().latex(), .html() or .save().",
}


class StyleOptions(TypedDict, total=False):
    """The keywords that shape a derivation."""

    steps: Steps | None
    """By default, as much as suits the model's size."""
    state: str | int | Sequence[str | int] | None
    """Work only this state, or these."""
    notation: str | os.PathLike[str] | Mapping[str, str] | None
    """default, sutton-barto, russell-norvig, cs188, bertsekas, or your own templates."""
    numbers: Numbers | None
    """auto writes numbers as the model does and rounds long ones; fractions never rounds; decimals always does."""
    places: int | None
    title: str | None
    worksheet: bool
    """The question, with blanks where the results go."""


class Style(NamedTuple):
    steps: Steps | None = None
    states: tuple[int, ...] = ()
    notation: Notation = Notation()
    numbers: Numbers = "auto"
    places: int = 3
    title: str = ""
    worksheet: bool = False


def read_style(model: Model, options: StyleOptions) -> Style:
    for unknown in options.keys() - StyleOptions.__annotations__.keys():
        near = suggestion(unknown, [*Options._fields, *StyleOptions.__annotations__])
        hint = ELSEWHERE.get(unknown, "It belongs to another function." if unknown in Options._fields else near)
        raise InputError(f"There is no option '{unknown}' here. {hint}")
    for name, known in (("steps", get_args(Steps)), ("numbers", get_args(Numbers))):
        if (given := options.get(name)) not in (None, *known):
            raise InputError(f"--{name}: '{given}' is not one of its settings. {suggestion(str(given), known)}")
    state, notation, places = options.get("state"), options.get("notation"), options.get("places")
    if places is not None and (not isinstance(places, int) or not 0 <= places <= MAX_PLACES):
        raise InputError(f"--places takes a whole number from 0 to {MAX_PLACES}, not {places}.")
    names = state if isinstance(state, list | tuple) else () if state is None else [state]
    return Style(
        options.get("steps"),
        tuple(sorted({read_state(model, name, "--state") for name in names})),
        Notation() if notation is None else read_notation(notation),
        options.get("numbers") or "auto",
        3 if places is None else places,
        str(options.get("title") or ""),
        bool(options.get("worksheet")),
    )
