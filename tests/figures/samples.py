"""Models to draw, and geometry that is independent of the layout's own raster."""

import random
from itertools import combinations, pairwise

from flint import fmpq

from exactmdp.document.maths import Fraction, Neg, Num
from exactmdp.document.scene import Box, Label, Stroke
from exactmdp.model.model import Action, Model, Outcome

AWKWARD = ["low_fuel", "50% & up", "#1", "$a$", "a\\b", "{x}", "<b>", "café", "αβ", "waiting for a spare part"]


def show(number):
    if number < 0:
        return Neg(show(-number))
    return Num(str(number)) if number.q == 1 else Fraction(Num(str(number.p)), Num(str(number.q)))


def action(name, payoff, weights):
    total = sum(weights.values())
    return Action(name, fmpq(payoff), [Outcome(to, fmpq(weight, total)) for to, weight in weights.items()])


MAINTENANCE = Model(
    ["0", "1", "2", "3"],
    [
        [action("nothing", 0, {1: 14, 2: 1, 3: 1})],
        [action("nothing", 1, {1: 6, 2: 1, 3: 1}), action("replace", 6, {0: 1})],
        [action("nothing", 3, {2: 1, 3: 1}), action("overhaul", 4, {1: 1}), action("replace", 6, {0: 1})],
        [action("replace", 6, {0: 1})],
    ],
    payoff_word="cost",
)


def choosing(*choices):
    return [{} if choice is None else {choice: fmpq(1)} for choice in choices]


def cycle(count, **fields):
    steps = [[action("step", 0, {state: 1, (state + 1) % count: 2})] for state in range(count)]
    return Model([f"s{state}" for state in range(count)], steps, is_reward_process=True, **fields)


def random_model(seed):
    """Two to seven states with awkward names. The last is terminal."""
    chance = random.Random(seed)
    count = chance.randint(2, 7)
    names = chance.sample(AWKWARD, chance.choice([2, 3, 7]))

    def weights():
        return {to: chance.randint(1, 4) for to in chance.sample(range(count), chance.randint(1, 2))}

    actions = [
        [action(name, chance.randint(-3, 9), weights()) for name in chance.sample(names, chance.randint(1, 2))]
        for _ in range(count - 1)
    ]
    return Model(chance.sample(AWKWARD, count), [*actions, []], terminal={count - 1: fmpq(seed % 2)})


def labels(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Label)]


def label_at(scene, *text):
    (found,) = [label.at for label in labels(scene) if tuple(label.text) == text]
    return found


def arrows(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Stroke) and shape.arrow]


def nodes(scene):
    return [shape for shape in scene.shapes if isinstance(shape, Box) and shape.rounded and shape.fill]


def holds(shape, point):
    low, high = shape.hull
    return low.real < point.real < high.real and low.imag < point.imag < high.imag


def distance_to_node(node, point):
    offset = point - node.centre
    across = max(0, abs(offset.real) - (node.size.real - node.size.imag) / 2)
    return abs(complex(across, offset.imag)) - node.size.imag / 2


def along(curve):
    return [a + (b - a) * step / 6 for a, b in pairwise(curve.hull) for step in range(6)]


def overlapping_labels(scene):
    def overlap(one, other):
        (a, b), (c, d) = one.hull, other.hull
        return min(b.real, d.real) - max(a.real, c.real) > 1e-6 and min(b.imag, d.imag) - max(a.imag, c.imag) > 1e-6

    return [(one.text, other.text) for one, other in combinations(labels(scene), 2) if overlap(one, other)]
