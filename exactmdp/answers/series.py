"""The discounted return of a sequence of rewards, as the value of a chain that pays them in turn."""

import re
from collections.abc import Iterable, Sequence

from exactmdp.answers.asking import ask
from exactmdp.answers.options import Options, read_rational
from exactmdp.answers.stationary import PolicyValue
from exactmdp.errors import InputError, NoAnswerError
from exactmdp.exact.rational import ONE, ZERO
from exactmdp.model.model import Action, Model, Outcome


class Series(PolicyValue):
    """r₀ + γ·r₁ + γ²·r₂ + …, where `tail` follows `head` and repeats for ever."""

    def __init__(self, rewards: object, repeat: object, gamma: object) -> None:
        typed_head, typed_tail = _entries(rewards), _entries(repeat)
        self.head = [read_rational("the rewards", raw) for raw in typed_head]
        self.tail = [read_rational("--repeat", raw) for raw in typed_tail]
        paid = [*self.head, *self.tail]
        if not paid:
            raise InputError("Give some rewards, as in: exactmdp series 1 2 3 --repeat 4,5 --gamma 0.9")
        after = [*range(1, len(paid)), len(self.head)]
        steps = [
            [Action("step", reward, [Outcome(following, ONE)])] for reward, following in zip(paid, after, strict=True)
        ]
        model = Model(
            states=[str(time) for time in range(len(paid) + 1)],
            actions=[*steps, []],
            terminal={len(paid): ZERO},
            is_reward_process=True,
            in_decimals=any("." in str(raw) for raw in (*typed_head, *typed_tail, gamma)),
        )
        try:
            super().__init__(ask("evaluate", model, Options(gamma=gamma)))
        except NoAnswerError:
            raise NoAnswerError(
                "At γ = 1 this series has no limit: the repeating rewards add up to 0, so its partial sums oscillate. "
                "Use a discount below 1."
            ) from None


def _entries(given: object) -> Sequence[object]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [] if given is None else [given]
    return [part for item in items for part in (re.findall(r"[^\s,;]+", item) if isinstance(item, str) else [item])]
