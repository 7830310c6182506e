"""Howard's policy iteration, for any criterion and any order (Puterman 1994, sections 6.4 and 9.2)."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from exactmdp.exact.formula import Value
from exactmdp.exact.order import Order
from exactmdp.exact.ring import Row
from exactmdp.model.process import Plan, Process
from exactmdp.solvers.backup import Scores

# For each state, the actions that are still in the running.
Candidates: TypeAlias = Sequence[Sequence[int]]


class Valued(Protocol):
    """Anything that has V and Q. The order tells +∞ from −∞."""

    def value(self, state: int, order: Order) -> Value: ...

    def q(self, state: int, order: Order) -> Sequence[Value]: ...


class Worth(Valued, Protocol):
    """What a policy is worth under one criterion."""

    process: Process

    def tests(self, order: Order) -> Sequence[Callable[[Candidates], Sequence[Scores]]]:
        """Ways to score every action. A later one only settles what the earlier ones leave tied."""

    def attaining(self, best: Candidates, order: Order) -> Candidates:
        """The actions with the best Q, given those that passed every test."""


Criterion: TypeAlias = Callable[[Process, Sequence[Row]], Worth]


class Round(NamedTuple):
    """`best` holds the actions that came through the tests; `deciding_test` is the last one that was run."""

    plan: Plan
    worth: Worth
    best: Candidates
    deciding_test: int = 0

    @property
    def improved(self) -> Plan:
        """The first best action in each state, unless the current one ties with it."""
        return [action if action in best else best[0] for action, best in zip(self.plan, self.best, strict=True)]


def policy_iteration(process: Process, criterion: Criterion, order: Order, plan: Plan) -> Iterator[Round]:
    """Evaluate and improve until no action changes. The last round holds an optimal policy."""
    while True:
        yield (latest := compare_actions(plan, criterion(process, process.following(plan)), order))
        if (improved := latest.improved) == plan:
            return
        plan = improved


def compare_actions(plan: Plan, worth: Worth, order: Order) -> Round:
    """Run the criterion's tests in turn, as far as the first one that some current action fails."""
    best: Candidates = [range(len(rows)) for rows in worth.process.choices]
    for number, test in enumerate(worth.tests(order)):  # noqa: B007
        best = [
            winners(scores, among, current, order)
            for scores, among, current in zip(test(best), best, plan, strict=True)
        ]
        if any(current not in among for current, among in zip(plan, best, strict=True)):
            break
    return Round(plan, worth, best, number)


def winners(scores: Scores, among: Sequence[int], current: int, order: Order) -> Sequence[int]:
    """Those of the actions `among`, which include the current one, that have the best score."""
    if len(among) == 1:
        return among
    numerators, denominator = scores
    if len(among) < len(numerators):
        numerators = [numerators[action] for action in among]
    return [among[place] for place in order.best(numerators, denominator, among.index(current))]


def best_immediate_payoff(process: Process, order: Order) -> Plan:
    return [order.best([row.constant for row in rows], rows[0].scale)[0] for rows in process.choices]
