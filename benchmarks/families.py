"""Seeded model families, in the shape of a model file. Each stresses another part of a solver."""

from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

Data = dict[str, Any]
LAYER = 20


def _random_actions(random: Random, successors: range) -> Data:
    """Four actions, each with a reward up to 20 and three successors whose chances are sixteenths."""
    actions = {}
    for name in "abcd":
        first, second = sorted(random.sample(range(1, 16), 2))
        shares = zip(random.sample(successors, 3), (first, second - first, 16 - second), strict=True)
        actions[name] = {"reward": random.randint(0, 20), "to": {str(t): f"{n}/16" for t, n in shares}}
    return actions


def scattered(size: int, seed: int) -> Data:
    """Any state may follow any other, so elimination fills the matrix."""
    random = Random(seed)
    return {"states": {str(state): _random_actions(random, range(size)) for state in range(size)}}


def layered(size: int, seed: int) -> Data:
    """Each layer leads only to the next, and the last is terminal."""
    random, states = Random(seed), {}
    for state in range(size - LAYER):
        following = (state // LAYER + 1) * LAYER
        states[str(state)] = _random_actions(random, range(following, following + LAYER))
    return {"states": states, "terminal": {str(state): random.randint(0, 20) for state in range(size - LAYER, size)}}


def forest(size: int, seed: int) -> Data:
    """A stand of trees grows a year older unless it burns or is cut: one long cycle."""
    oldest = size - 1
    waiting = {oldest: Random(seed).randint(3, 9)}
    cutting = {0: 0, oldest: 2}
    return {
        "states": {
            str(age): {
                "wait": {"reward": waiting.get(age, 0), "to": {"0": "1/10", str(min(age + 1, oldest)): "9/10"}},
                "cut": {"reward": cutting.get(age, 1), "to": "0"},
            }
            for age in range(size)
        }
    }


def grid(size: int, seed: int) -> Data:
    """A square with about a tenth of it walled, two exits in a corner, and moves that slip sideways."""
    random = Random(seed)
    exits = {complex(size - 1, size - 1): 1, complex(size - 1, size - 2): -1}
    walls = {complex(random.randrange(size), random.randrange(size)) for _ in range(size * size // 10)} - exits.keys()
    names = {cell: f"x{x}y{y}" for y, x in product(range(size), repeat=2) if (cell := complex(x, y)) not in walls}

    def move(cell: complex, heading: complex) -> Data:
        chances: Counter[str] = Counter()
        for turn, tenths in ((1, 8), (1j, 1), (-1j, 1)):
            chances[names.get(cell + heading * turn, names[cell])] += tenths
        return {"reward": "-1/25", "to": {name: str(Fraction(tenths, 10)) for name, tenths in chances.items()}}

    headings = {"up": 1j, "right": 1, "down": -1j, "left": -1}
    states = {
        name: {action: move(cell, heading) for action, heading in headings.items()}
        for cell, name in names.items()
        if cell not in exits
    }
    return {"states": states, "terminal": {names[cell]: value for cell, value in exits.items()}}


FAMILIES = {family.__name__: family for family in (grid, scattered, forest, layered)}


def random_policy(data: Data, seed: int) -> dict[str, str]:
    random = Random(seed)
    return {state: random.choice(list(actions)) for state, actions in data["states"].items()}
