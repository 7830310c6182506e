"""Where a given policy is optimal, as one symbol runs over its range."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from exactmdp.answers.regions import AtPoint, Regions, values_at
from exactmdp.answers.stationary import PolicyValue
from exactmdp.errors import ExactMDPError
from exactmdp.exact.formula import GAMMA
from exactmdp.exact.order import Beside, Span, pieces
from exactmdp.exact.roots import Root
from exactmdp.solvers.policy_iteration import Candidates, compare_actions, winners
from exactmdp.solvers.regions import Region, attains


class Deviation(NamedTuple):
    """An action that beats the policy just past an end of its range."""

    state: int
    action: int


class OptimalRange(NamedTuple):
    """An interval, or a single point if its ends are equal. An end that is not `closed` is left out."""

    span: Span
    closed: tuple[bool, bool]
    before: Deviation | None
    after: Deviation | None


def optimal_ranges(evaluation: PolicyValue) -> list[OptimalRange]:
    """The longest ranges on which the policy attains the optimal values in every state."""
    question = evaluation.question
    optimum = Regions(replace(question, command="solve", policy=None))

    # Points and open intervals in turn, each with whether the policy is optimal there.
    cells: list[tuple[Span, bool, Region]] = []
    for region in optimum.regions:
        for span in _cut(region):
            for piece, optimal in pieces(partial(attains, evaluation.worth, region), span, question.model.minimises):
                cells.append(
                    (Span(piece.start, piece.start), _optimal_at(evaluation, optimum, piece.start, region), region)
                )
                cells.append((piece, optimal, region))
    end = None if optimum.stops_short_of_one else question.span.end
    cells.append((Span(end, end), _optimal_at(evaluation, optimum, end, optimum.regions[-1]), optimum.regions[-1]))

    ranges, first = [], None
    for place, (_, optimal, _) in enumerate([*cells, (question.span, False, optimum.regions[-1])]):
        if optimal and first is None:
            first = place
        elif not optimal and first is not None:
            last = place - 1
            span = Span(cells[first][0].start, cells[last][0].end)
            below, above = first - 1 - first % 2, last + 1 + last % 2
            before = _deviation(evaluation, cells[below][2], span.start, -1) if below > 0 else None
            after = _deviation(evaluation, cells[above][2], span.end, +1) if above < len(cells) else None
            ranges.append(OptimalRange(span, (first % 2 == 0, last % 2 == 0), before, after))
            first = None
    return ranges


def exceptional_ends(evaluation: PolicyValue) -> list[AtPoint]:
    """The ends of a parameter's range at which the policy's formulas do not hold, as where its graph changes."""
    question, found = evaluation.question, []
    for point in question.span:
        if point and point.rational is not None and question.symbols != (GAMMA,):
            try:
                there = evaluation.at(point.low)
            except ExactMDPError as error:
                found.append(AtPoint(point, fault=str(error)))
                continue
            at_end = AtPoint(point, values=[there.value(state) for state in range(len(question.model.states))])
            found += [] if at_end.agrees(question, evaluation.value) else [at_end]
    return found


def _cut(region: Region) -> list[Span]:
    points = [region.span.start, *region.inner_points, region.span.end]
    return [Span(start, end) for start, end in pairwise(points)]


def _optimal_at(evaluation: PolicyValue, optimum: Regions, point: Root | None, region: Region) -> bool:
    question = evaluation.question
    assert question.policy is not None
    if point is None or (found := optimum.at(point, region)).fault:
        return False
    if found.values is None:
        return all(set(mix) <= set(best) for mix, best in zip(question.policy, found.best, strict=True))
    try:
        return found.agrees(question, values_at(question, question.policy, point))
    except ExactMDPError:
        return False


def _deviation(evaluation: PolicyValue, beyond: Region, point: Root | None, side: int) -> Deviation | None:
    """An action that improves the policy just past a point; else one that the optimum takes there instead."""
    question = evaluation.question
    assert question.policy is not None
    order = Beside(question.model.minimises, question.span, point, side)
    # In a state that mixes, the mix's worst action is the one to beat.
    worst = Beside(not question.model.minimises, question.span, point, side)
    among: Candidates = [list(mix) or [0] for mix in question.policy]
    for test in evaluation.worth.tests(order)[:2]:
        among = [
            winners(scores, actions, actions[0], worst) for scores, actions in zip(test(among), among, strict=True)
        ]
    plan = [actions[0] for actions in among]
    improved = compare_actions(plan, evaluation.worth, order).improved
    changes = (
        Deviation(state, action)
        for other in (improved, beyond.plan)
        for state, action in enumerate(other)
        if action != plan[state]
    )
    return next(changes, None)
