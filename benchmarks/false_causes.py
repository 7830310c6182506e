"""How often `check` finds a cause for an answer that is wrong at random.

Run it from the project's root: python benchmarks/false_causes.py
"""

import random
from collections import Counter
from collections.abc import Iterator
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import exactmdp

QUESTIONS = [
    ("maintenance", {}),
    ("maintenance", {"sweeps": 4}),
    ("adam", {}),
    ("forest", {}),
    ("forest", {"horizon": 3}),
    ("two-state", {}),
    ("racing-car", {}),
    ("inventory", {"gamma": "0.9"}),
    ("student", {"policy": "uniform"}),
    ("aima-4x3", {}),
    ("exit-grid", {"sweeps": 6}),
    ("grid-4x3", {"gamma": "0.9"}),
    ("grid-5x5", {}),
]
DIGITS = (3, 4, 6)
SIZES = {"1–3%": (0.01, 0.03), "3–10%": (0.03, 0.1), "10–50%": (0.1, 0.5)}
SHAPES = ("one claim alone", "one wrong among right", "all wrong")


class Trial(NamedTuple):
    digits: int
    size: str
    shape: str
    has_cause: bool


def written(number: Fraction, digits: int) -> str:
    rounded = Context(prec=digits).divide(Decimal(number.numerator), number.denominator)
    return f"{rounded:.{digits - 1}e}"


def trials(name: str, given: dict[str, object], repeats: int, rng: random.Random) -> Iterator[Trial]:
    """Answers with values moved up or down by a random share. Those that stay right do not count."""
    mdp = exactmdp.load(name)
    ask = exactmdp.iterate if "sweeps" in given else exactmdp.evaluate if "policy" in given else exactmdp.solve
    values = ask(mdp, **given).to_dict()["values"]
    exact = {state: Fraction(values[state]) for state in mdp.actions if Fraction(values[state])}
    cases, entries = list(product(DIGITS, SIZES, SHAPES)) * repeats, []
    for digits, size, shape in cases:
        moved = list(exact) if shape == "all wrong" else [rng.choice(list(exact))]
        claims = {} if shape == "one claim alone" else dict(exact)
        claims |= {s: exact[s] * Fraction(1 + rng.choice((-1, 1)) * rng.uniform(*SIZES[size])) for s in moved}
        entries.append({"given": given, "values": {s: written(value, digits) for s, value in claims.items()}})
    claimed = exactmdp.check(mdp, entries).claims
    explained = {claim.entry for claim in claimed if claim.causes}
    for entry in {claim.entry for claim in claimed if claim.verdict in ("close", "wrong")}:
        yield Trial(*cases[entry], entry in explained)


def main() -> None:
    rng = random.Random(0)
    found = [trial for name, given in QUESTIONS for trial in trials(name, given, 40, rng)]
    for field in ("digits", "size", "shape"):
        totals = Counter(getattr(trial, field) for trial in found)
        caused = Counter(getattr(trial, field) for trial in found if trial.has_cause)
        for value, total in totals.items():
            print(f"{field:7}{value!s:23}{caused[value] / total:.2%}")
    hardest = [trial.has_cause for trial in found if trial.digits == 3 and trial.shape == SHAPES[0]]
    print(f"one claim of 3 digits alone: {sum(hardest) / len(hardest):.2%}")
    print(f"all {len(found):,} answers: {sum(trial.has_cause for trial in found) / len(found):.2%}")


if __name__ == "__main__":
    main()
