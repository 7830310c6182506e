"""Fields as Python values, with SymPy numbers. Each is converted when it is first read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from flint import fmpq

from exactmdp.errors import suggestion
from exactmdp.exact.formula import Formula, Unbounded
from exactmdp.results.shapes import ByState, Point, Record

MAX_PRINTED_BITS = 4000
PYTHON_NAMES = {"from": "start", "to": "end"}


def as_python(item: object) -> Any:
    if isinstance(item, fmpq | Formula | Unbounded | Point):
        from exactmdp.exact.symbolic import root_to_sympy, to_sympy

        if isinstance(item, Point):
            return to_sympy(item.place) if isinstance(item.place, Unbounded) else root_to_sympy(item.place, item.symbol)
        return to_sympy(item)
    if isinstance(item, ByState):
        return StateMap(item)
    if isinstance(item, Record):
        return Part(item)
    if isinstance(item, Mapping):
        return {key: as_python(entry) for key, entry in item.items()}
    if isinstance(item, list):
        return [as_python(entry) for entry in item]
    return item


class StateMap(Mapping[str, Any]):
    """A read-only dict by state name, in declared order. `values[0]` finds the state named "0"."""

    def __init__(self, source: ByState) -> None:
        self._source = source
        self._read: dict[int, Any] = {}

    def __getitem__(self, name: object) -> Any:
        model, states, entry = self._source
        state = model.index.get(str(name))
        if state is None or (len(states) < len(model.states) and state in model.terminal):
            raise KeyError(name)
        if state not in self._read:
            self._read[state] = as_python(entry(state))
        return self._read[state]

    def __iter__(self) -> Iterator[str]:
        return (self._source.model.states[state] for state in self._source.states)

    def __len__(self) -> int:
        return len(self._source.states)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{name!r}: {_shown(entry)}" for name, entry in self.items()) + "}"


def _shown(entry: Any) -> str:
    """Python refuses to print an integer of more than a few thousand digits."""
    if isinstance(entry, dict):
        return "{" + ", ".join(f"{name!r}: {_shown(value)}" for name, value in entry.items()) + "}"
    if getattr(entry, "is_Rational", False) and max(abs(entry.p), entry.q).bit_length() > MAX_PRINTED_BITS:
        return f"≈ {entry.evalf(15)}"
    return repr(entry)


class Part:
    """A region, a round or the like. Its attributes are its JSON keys, with `start` and `end` for from and to."""

    def __init__(self, record: Record) -> None:
        self._fields = {PYTHON_NAMES.get(name, name): field for name, field in record.fields.items()}

    def __getattr__(self, name: str) -> Any:
        fields = self.__dict__.get("_fields", {})
        if name not in fields:
            by_region = "regions" in fields and name in ("values", "q", "policy", "optimal_actions", "gain")
            hint = "It depends on the symbol: see `regions`, or give the symbol a number."
            raise AttributeError(f"This result has no '{name}'. {hint if by_region else suggestion(name, fields)}")
        self.__dict__[name] = value = as_python(fields[name]())
        return value

    def __getitem__(self, key: str) -> Any:
        if (name := PYTHON_NAMES.get(key, key)) not in self._fields:
            raise KeyError(key)
        return getattr(self, name)

    def __dir__(self) -> list[str]:
        return [*self._fields, *(name for name in dir(type(self)) if not name.startswith("_"))]

    def __repr__(self) -> str:
        return "(" + ", ".join(f"{name}={getattr(self, name)}" for name in self._fields) + ")"
