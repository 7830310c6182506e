"""An answer by name: the fields that both the Python result and the JSON are read from.

A field is worked out when it is asked for, and so is each state's entry in it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast

from exactmdp.answers.answering import Answer
from exactmdp.answers.question import Question
from exactmdp.answers.series import Series
from exactmdp.answers.stationary import Optimum, PolicyValue, Stationary, textbook_rounds
from exactmdp.exact.formula import Unbounded, Value
from exactmdp.exact.order import Span
from exactmdp.exact.rational import ONE, ZERO
from exactmdp.exact.roots import Root
from exactmdp.model.model import Model
from exactmdp.solvers.average import Average
from exactmdp.solvers.policy_iteration import Candidates, Round
from exactmdp.solvers.structure import reducible_plan

if TYPE_CHECKING:
    from exactmdp.answers.iterates import Iterates
    from exactmdp.answers.linear_program import LinearProgram
    from exactmdp.answers.regions import AtPoint, Regions
    from exactmdp.solvers.regions import Region
    from exactmdp.solvers.sweeps import Iterate

Fields: TypeAlias = dict[str, Callable[[], object]]


class ByState(NamedTuple):
    """An entry for each of some states."""

    model: Model
    states: Sequence[int]
    entry: Callable[[int], object]


class Point(NamedTuple):
    """A place on a symbol's range."""

    symbol: str
    place: Root | Unbounded


class Record(NamedTuple):
    """Fields that belong together, such as those of one region."""

    fields: Fields


def fields_of(answer: Answer) -> Fields:
    question = answer.question
    criterion = "average" if question.average else "total" if question.is_total else "discounted"
    fields: Fields = {"criterion": lambda: "horizon" if question.horizon is not None else criterion}
    fields["payoff"] = lambda: question.model.payoff_word
    if not question.average:
        fields["gamma"] = lambda: question.gamma
    if question.settings:
        fields["parameters"] = lambda: question.settings
    if isinstance(answer, Series):
        return {"gamma": fields["gamma"], "value": lambda: answer.value(0)}
    if isinstance(answer, Stationary):
        return fields | _stationary(answer)
    from exactmdp.answers.iterates import Iterates

    return fields | (_iterates(answer) if isinstance(answer, Iterates) else _regions(answer))


def _every_state(model: Model, entry: Callable[[int], object]) -> ByState:
    return ByState(model, range(len(model.states)), entry)


def _by_action(model: Model, entries: Callable[[int], Sequence[Value]]) -> ByState:
    def named(state: int) -> dict[str, Value]:
        return {
            action.name: entry for action, entry in zip(model.actions[state], entries(state), strict=False)
        }

    return ByState(model, model.live, named)


def _policy(model: Model, plan: Sequence[int]) -> dict[str, str]:
    return {
        model.states[state]: model.actions[state][plan[state]].name for state in (model.live if plan else ())
    }


def _choices(model: Model, plan: Callable[[], Sequence[int]], best: Callable[[], Candidates]) -> Fields:
    def optimal_actions() -> dict[str, list[str]]:
        found = best()
        return {
            model.states[s]: [model.actions[s][a].name for a in found[s]]
            for s in (model.live if found else ())
        }

    return {"policy": lambda: _policy(model, plan()), "optimal_actions": optimal_actions}


def _stationary(answer: Stationary) -> Fields:
    question, model = answer.question, answer.question.model
    if question.average:
        fields: Fields = {
            "gain": lambda: _every_state(model, answer.value),
            "bias": lambda: _every_state(model, answer.bias),
        }
        fields |= _chain(question, answer.long_run)
    else:
        fields = {
            "values": lambda: _every_state(model, answer.value),
            "q": lambda: _by_action(model, answer.q),
        }
    if isinstance(answer, Optimum):
        fields |= _choices(model, lambda: answer.plan, lambda: answer.best)
        if question.method == "lp":
            return fields | _program(cast("LinearProgram", answer))
        fields["rounds"] = lambda: [_round(question, each) for each in textbook_rounds(question)]
    elif isinstance(answer, PolicyValue) and len(question.spans) == 1:
        fields["optimal_on"] = lambda: list(_optimal_on(answer))
        fields["special_points"] = lambda: _exceptional_ends(answer)
    return fields


def _round(question: Question, each: Round) -> Record:
    model, worth = question.model, each.worth
    fields: Fields = {"policy": lambda: _policy(model, each.plan)}
    fields["values"] = lambda: _every_state(model, lambda state: worth.value(state, question.order))
    if question.average and isinstance(worth, Average):
        fields |= {"gain": fields["values"], "bias": lambda: _every_state(model, worth.bias)}
    return Record(fields)


def _chain(question: Question, worth: Average) -> Fields:
    model, chain = question.model, worth.chain

    def steady_state() -> ByState:
        shares = {
            state: share for closed in chain.classes for state, share in chain.steady_state(closed).items()
        }
        return _every_state(model, lambda state: shares.get(state, ONE if state in model.terminal else ZERO))

    def classes() -> list[dict[str, object]]:
        closed = sorted([*chain.classes, *([state] for state in model.terminal)])
        return [
            {"states": [model.states[s] for s in states], "period": len(chain.phases(states))}
            for states in closed
        ]

    def reducible_policy() -> dict[str, str] | None:
        found = reducible_plan(question.process.choices)
        return _policy(model, found[0]) if found else None

    return {"steady_state": steady_state, "closed_classes": classes, "reducible_policy": reducible_policy}


def _program(answer: LinearProgram) -> Fields:
    model = answer.question.model

    def occupancy(state: int) -> list[Value]:
        return [answer.occupancy(state, action) for action in range(len(model.actions[state]))]

    return {"objective": lambda: answer.objective, "occupancy": lambda: _by_action(model, occupancy)}


def _iterates(answer: Iterates) -> Fields:
    question, model, order = answer.question, answer.question.model, answer.question.order
    fields: Fields = {
        "values": lambda: _every_state(model, answer.value),
        "q": lambda: _by_action(model, answer.q),
    }

    def record(iterate: Iterate) -> Record:
        own: Fields = {"sweeps" if question.horizon is None else "to_go": lambda: iterate.k}
        own["values"] = lambda: _every_state(model, lambda state: iterate.value(state, order))
        own["q"] = lambda: _by_action(model, lambda state: iterate.q(state, order))
        return Record(own)

    def stages() -> Iterator[dict[str, object]]:
        for iterate in answer.history():
            if iterate.k:
                yield {
                    "to_go": iterate.k,
                    "policy": _policy(model, [best[0] for best in iterate.best(order)]),
                }

    fields["iterates"] = lambda: [record(iterate) for iterate in answer.history()]
    if question.horizon is None:
        fields |= {"sweeps": lambda: answer.last.k, "change": lambda: answer.change}
        fields |= {"error_bound": lambda: answer.error_bound, "distance": lambda: answer.distance}
        if not question.spans:
            choices = _choices(model, lambda: answer.plan, lambda: answer.best)
            fields |= {"policy": choices["policy"], "greedy_actions": choices["optimal_actions"]}
    elif question.policy is None:
        decides = bool(question.horizon)
        fields |= _choices(
            model, lambda: answer.plan if decides else (), lambda: answer.best if decides else ()
        )
        fields["stages"] = lambda: list(stages())[::-1]
    return fields


def _ends(name: str, span: Span) -> Fields:
    return {
        "from": lambda: Point(name, span.start or Unbounded.MINUS),
        "to": lambda: Point(name, span.end or Unbounded.PLUS),
    }


def _point_record(question: Question, found: AtPoint) -> Record:
    own: Fields = {"at": lambda: Point(question.symbols[0], found.point)}
    if found.fault:
        own["no_answer"] = lambda: found.fault
    if found.plan:
        own |= _choices(question.model, lambda: found.plan, lambda: found.best)
    if (values := found.values) is not None:
        own["gain" if question.average else "values"] = lambda: _every_state(
            question.model, values.__getitem__
        )
    return Record(own)


def _regions(answer: Regions) -> Fields:
    question, model, name = answer.question, answer.question.model, answer.symbol
    quantity = "gain" if question.average else "values"

    def region_record(region: Region) -> Record:
        own = _ends(name, region.span) | _choices(model, lambda: region.plan, lambda: region.best)
        own["values"] = own[quantity] = lambda: _every_state(model, region.value)
        if fault := answer.without_limit(region):
            own["no_answer"] = lambda: fault
        return Record(own)

    fields: Fields = {"symbol": lambda: name}
    if question.command == "iterate":
        fields["sweeps"] = lambda: answer.sweeps
    fields["regions"] = lambda: [region_record(region) for region in answer.regions]
    fields["thresholds"] = lambda: [Point(name, point) for point in answer.thresholds]
    fields["at_thresholds"] = lambda: [_point_record(question, found) for found in answer.at_thresholds]
    fields["special_points"] = lambda: [_point_record(question, found) for _, found in answer.special_points]
    if answer.has_blackwell:
        fields["blackwell"] = lambda: _policy(model, answer.blackwell)
    return fields


def _exceptional_ends(answer: PolicyValue) -> list[Record]:
    from exactmdp.answers.policy_range import exceptional_ends

    return [_point_record(answer.question, found) for found in exceptional_ends(answer)]


def _optimal_on(answer: PolicyValue) -> Iterator[Record]:
    from exactmdp.answers.policy_range import Deviation, OptimalRange, optimal_ranges

    model = answer.question.model

    def deviation(found: Deviation | None) -> dict[str, str] | None:
        return found and {
            "state": model.states[found.state],
            "action": model.actions[found.state][found.action].name,
        }

    def record(found: OptimalRange) -> Record:
        own: Fields = {"closed": lambda: list(found.closed)}
        own |= {
            "beaten_below": lambda: deviation(found.before),
            "beaten_above": lambda: deviation(found.after),
        }
        return Record(_ends(answer.question.symbols[0], found.span) | own)

    return map(record, optimal_ranges(answer))
