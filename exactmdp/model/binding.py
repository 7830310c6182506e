"""Putting numbers in for a model's parameters."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from flint import fmpq

from exactmdp.errors import InputError
from exactmdp.exact.formula import Formula, Number, substitute
from exactmdp.model.model import Action, Model, Outcome, Policy
from exactmdp.model.validity import distribution_faults


class Binding:
    """Values for some parameters. Whatever it binds is checked again, since a probability may leave [0, 1]."""

    def __init__(self, values: Mapping[str, fmpq]) -> None:
        self.values = values
        self._substitute = cache(lambda formula: substitute(formula, values))
        self._setting = ", ".join(f"{name} = {value}" for name, value in values.items())

    def number(self, number: Number) -> Number:
        try:
            return self._substitute(number) if isinstance(number, Formula) else number
        except ZeroDivisionError:
            raise InputError(f"With {self._setting}, the entry {number} divides by zero.") from None

    def numbers(self, numbers: Mapping[int, Number]) -> dict[int, Number]:
        return {key: self.number(number) for key, number in numbers.items()}

    def distribution(self, probabilities: Mapping[int, Number], where: str) -> dict[int, Number]:
        bound = self.numbers(probabilities)
        if bound != probabilities and (faults := distribution_faults(bound.values(), {})):
            raise InputError(*(f"With {self._setting}, {where}: {fault}" for fault in faults))
        return bound

    def policy(self, policy: Policy) -> Policy:
        mixes = (self.distribution(mix, "in the policy") for mix in policy)
        return [{action: p for action, p in mix.items() if p} for mix in mixes]

    def model(self, model: Model) -> Model:
        """The model with only the other parameters left. Its named policies stay unbound."""
        if not self.values:
            return model
        return replace(
            model,
            actions=[
                [self._action(action, state) for action in actions]
                for state, actions in zip(model.states, model.actions, strict=True)
            ],
            terminal=self.numbers(model.terminal),
            final_values=self.numbers(model.final_values),
            start_distribution=self.distribution(model.start_distribution, "in the start distribution"),
            parameters={name: value for name, value in model.parameters.items() if name not in self.values},
        )

    def _action(self, action: Action, state: str) -> Action:
        written = dict(enumerate(outcome.probability for outcome in action.outcomes))
        probabilities = self.distribution(written, f"state '{state}', action '{action.name}'").values()
        outcomes = [
            Outcome(outcome.target, probability, self.number(outcome.payoff))
            for outcome, probability in zip(action.outcomes, probabilities, strict=True)
        ]
        return Action(action.name, self.number(action.payoff), outcomes)
