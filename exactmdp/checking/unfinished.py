"""Mistakes about sweeps: stopping at the wrong one, sweeping in the wrong way, rounding on the way."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from flint import fmpq

from exactmdp.answers.iterates import first_iterate, iterates
from exactmdp.answers.question import Question
from exactmdp.checking.claimed import Exact
from exactmdp.checking.evidence import Attempt, Family
from exactmdp.checking.key import Key, Place, Solution
from exactmdp.checking.misreadings import terminals_from_zero
from exactmdp.errors import ExactMDPError
from exactmdp.exact.rational import decimal
from exactmdp.formats.numbers import read_rational
from exactmdp.solvers.sweeps import Iterate, sweeps

# What one run of sweeps may spend, in the units of `Key.size`.
MAX_EFFORT = 300_000
MAX_SWEEPS, MAX_VARIANT_SWEEPS = 1_200, 250
# Past this change, no printed float tells an iterate from the limit.
SETTLED = fmpq(1, 10**14)
ROUNDED_PLACES = (2, 1, 3, 4, 0)


def unfinished(key: Key) -> Iterator[Family]:
    question, worth = key.question, key.solutions[0].worth
    if question.average or question.spans:
        return
    asked = worth.k if isinstance(worth, Iterate) else None
    most = min(MAX_SWEEPS, MAX_EFFORT // key.size)
    fewer = min(most, max(MAX_VARIANT_SWEEPS, asked or 0))
    plain, *variants = [
        list(_run(each, fewer if manner else most, manner, asked)) for each, manner in _manners(question)
    ]
    if asked is not None:
        near = [*plain[max(asked - 2, 0) : asked + 1], *(each for run in variants for each in run[asked - 1 : asked])]
        yield Family([*near, *_limit(key)], named=True)
    yield Family(plain)
    yield Family([attempt for run in variants for attempt in run], strictness=4)
    yield Family(list(_rounded(key, asked, most)))


def _manners(question: Question) -> Iterator[tuple[Question, str]]:
    swapped = ", done simultaneously instead of in place" if question.in_place else ", done in place"
    for each, order in ((question, ""), (replace(question, in_place=not question.in_place), swapped)):
        yield each, order
        if any(question.model.terminal.values()):
            yield terminals_from_zero(each), f"{order}, with the terminal states also started at 0"


def _run(question: Question, most: int, manner: str, asked: int | None) -> Iterator[Attempt]:
    for iterate in islice(iterates(question), 1, most + 1):
        k = iterate.k
        mistake = f"the values after {k} sweep{'s' * (k != 1)}" if question.horizon is None else f"a horizon of {k}"
        instead = "" if k == asked else ", not the limit" if asked is None else f", not {asked}"
        yield Attempt(mistake, partial(_numbers, question, iterate), manner + instead)
        if k > (asked or 0) and fmpq(*iterate.largest_change()) < SETTLED:
            return


def _numbers(question: Question, iterate: Iterate, place: Place) -> Sequence[Exact]:
    return [Solution(question, iterate, question.order).number(place)] if place.quantity in ("values", "q") else ()


def _limit(key: Key) -> Iterator[Attempt]:
    endless = replace(key.question, command="solve", horizon=None, sweeps=None, theta=None)
    if key.size * len(endless.model.states) <= MAX_EFFORT:
        with suppress(ExactMDPError):
            limit = Key.of(endless)
            yield Attempt("the limit, not the values after so many steps", limit.numbers)


def _rounded(key: Key, asked: int | None, most: int) -> Iterator[Attempt]:
    """Values rounded before the last backup; or after every sweep, so many times or until they stick."""
    question, exact = key.question, key.solutions[0]
    states = range(len(question.model.states))
    for places in ROUNDED_PLACES if (asked or 1) <= most else ():
        rounded = f"rounded to {places} decimal place{'s' * (places != 1)}"
        values = [exact.value(state) for state in states]
        if asked is None and all(isinstance(value, fmpq) for value in values):
            last = _sweep_from(question, values, places)
            yield Attempt(f"the next states' values {rounded} before use", partial(_numbers, question, last))
        iterate = first_iterate(question)
        for _ in range(most // len(ROUNDED_PLACES) if asked is None else asked):
            before = [iterate.value(state, question.order) for state in states]
            iterate = _sweep_from(question, before, places if iterate.k else None)
            if asked is None and before == [iterate.value(state, question.order) for state in states]:
                break
        if iterate.k:
            yield Attempt(f"the values {rounded} between sweeps", partial(_numbers, question, iterate))


def _sweep_from(question: Question, values: Sequence[Exact], places: int | None) -> Iterate:
    numbers = [v if places is None else read_rational(decimal(v, places)) for v in values if isinstance(v, fmpq)]
    process = question.process
    vector = process.vector(dict(enumerate(numbers)))
    start = Iterate(process, 0, vector, vector, question.in_place)
    return next(sweeps(start, question.order, process.mixing(question.policy) if question.policy else None))
