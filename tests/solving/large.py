"""Seeded models that are too large for enumerating policies."""

from fractions import Fraction
from random import Random


def random_model(size, actions=3, successors=2, islands=1, acyclic=False, payoffs=(0, 1, 2, -1), word="reward"):
    """No run leaves an island but from the first state. An acyclic model ends in a state worth 3."""
    random, states = Random(size), [f"s{i}" for i in range(size)]

    def action(place):
        near = [*states[place + 1 : place + 6], "end"] if acyclic else states[place % islands :: islands][1:]
        near = near if place or acyclic else states
        targets = random.sample(near, min(successors, len(near)))
        weights = [random.randint(1, 3) for _ in targets]
        to = {target: Fraction(weight, sum(weights)) for target, weight in zip(targets, weights, strict=True)}
        return {word: random.choice(payoffs), "to": to}

    model = {"states": {s: {f"a{i}": action(place) for i in range(actions)} for place, s in enumerate(states)}}
    return model | {"terminal": {"end": 3}} if acyclic else model
