"""The optimum for every value of one symbol: the usual algorithms, in the order just right of each threshold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from exactmdp.exact.formula import Value
from exactmdp.exact.order import Beside, Order, Span, pieces
from exactmdp.exact.roots import Root
from exactmdp.model.process import Plan, Process
from exactmdp.solvers.policy_iteration import (
    Candidates,
    Criterion,
    Round,
    Valued,
    best_immediate_payoff,
    compare_actions,
    policy_iteration,
)
from exactmdp.solvers.sweeps import Iterate, sweeps


class Region(NamedTuple):
    """An interval with one optimal policy and one formula for each value.

    `order` holds just right of its start. At its `inner_points` some comparison ties, but nothing switches.
    """

    span: Span
    plan: Plan
    best: Candidates
    worth: Valued
    order: Order
    inner_points: tuple[Root, ...] = ()

    def value(self, state: int) -> Value:
        return self.worth.value(state, self.order)


Search = Callable[[Beside], Region]


def optimal_regions(process: Process, criterion: Criterion, span: Span, minimise: bool) -> Iterator[Region]:
    """Policy iteration, started in each region from the policy of the one before."""
    latest: Round | None = None

    def search(order: Beside) -> Region:
        nonlocal latest
        if latest:
            latest = compare_actions(latest.plan, latest.worth, order)
        plan = latest.improved if latest else best_immediate_payoff(process, order)
        rounds = policy_iteration(process, criterion, order, plan)
        while not latest or latest.improved != latest.plan:
            order.consulted.clear()  # The proof of optimality is the last round alone.
            latest = next(rounds)
        return Region(span, latest.plan, latest.worth.attaining(latest.best, order), latest.worth, order)

    return _regions([(span, search)], minimise)


def swept_regions(start: Iterate, span: Span, minimise: bool) -> Iterator[Sequence[Region]]:
    """V_0, V_1, V_2, … piece by piece. Each sweep splits the pieces of the one before."""

    def search(iterate: Valued, order: Beside) -> Region:
        assert isinstance(iterate, Iterate)
        best = (iterate := next(sweeps(iterate, order))).best(Beside(minimise, order.span, order.point, +1))
        return Region(span, [actions[0] for actions in best], best, iterate, order)

    regions = [Region(span, [], [], start, Order(minimise))]
    while True:
        yield regions
        regions = list(
            _regions([(region.span, partial(search, region.worth)) for region in regions], minimise)
        )


def _regions(searches: Iterable[tuple[Span, Search]], minimise: bool) -> Iterator[Region]:
    """Search each span from left to right, and join the pieces across which one policy stays optimal."""
    region: Region | None = None

    def decide(search: Search, order: Beside) -> tuple[Region, bool]:
        found = search(order)
        return found, region is not None and _carries_on(region, found)

    for span, search in searches:
        for piece, (found, carries_on) in pieces(partial(decide, search), span, minimise):
            if region and not carries_on:
                yield region
            region = _joined(region, found, piece) if region and carries_on else found._replace(span=piece)
    assert region
    yield region


def _carries_on(region: Region, found: Region) -> bool:
    """Whether a region's policy, with the same formulas, is as good as the one found for the next piece."""
    states = sorted(range(len(region.plan)), key=lambda state: region.plan[state] == found.plan[state])
    return all(region.value(s) == found.value(s) == region.worth.value(s, found.order) for s in states)


def _joined(region: Region, found: Region, piece: Span) -> Region:
    assert piece.start
    best = [
        [action for action in ours if action in theirs or action == chosen]
        for ours, theirs, chosen in zip(region.best, found.best, region.plan, strict=True)
    ]
    inner_points = (*region.inner_points, piece.start)
    return region._replace(span=Span(region.span.start, piece.end), best=best, inner_points=inner_points)
