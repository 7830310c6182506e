"""The Bellman backup, on which every solver stands."""

from collections.abc import Sequence

from exactmdp.exact.ring import Ratio, Row, Whole
from exactmdp.exact.vector import Vector

# The numerator of Q(s,a) for each action of one state, and their shared denominator.
Scores = tuple[list[Whole], Whole]


def backup(rows: Sequence[Row], values: Vector, discount: Ratio) -> Scores:
    """Q(s,a) = R(s,a) + γ·Σ P(s′∣s,a)·V(s′) for each of a state's actions, with the fractions cleared."""
    gamma, unit = discount.numerator, discount.denominator * values.denominator
    scores = []
    for payoff, successors, _ in rows:
        future = 0
        for successor, weight in successors:
            future += values[successor] * weight
        scores.append(unit * payoff + future * gamma)
    return scores, unit * rows[0].scale
