"""Sweeps with their numbers put in, and the table of the iterates."""

from collections.abc import Iterable, Sequence

from flint import fmpq

from exactmdp.answers.question import Question
from exactmdp.document.blocks import Block, Equations, Line, Table, Text
from exactmdp.document.maths import Expr, Known, Neg, Num, Script, Symbol, total
from exactmdp.exact.formula import Value
from exactmdp.explain.evaluation import mixed_backup
from exactmdp.explain.numerals import WORKING_BITS
from exactmdp.explain.prose import prompt
from exactmdp.explain.voice import Functions, Voice
from exactmdp.solvers.sweeps import Iterate

K = Symbol("k")
K_BEFORE = total(K, Neg(Num("1")))


def seen_value(voice: Voice, iterate: Iterate, state: int, successor: int) -> Expr:
    """A successor's value as a backup uses it, or its name if it is too long to read."""
    fresh = iterate.in_place and successor < state
    name = voice.of_sweep(iterate.k if fresh else iterate.k - 1).v(successor)
    return voice.numerals.working(name, iterate.seen(state, successor))


def backup_lines(voice: Voice, question: Question, iterate: Iterate, state: int) -> list[Line]:
    """V_k(s) = max{…} = …, or a line for each Q_k(s,a) and then their best."""
    of, order, numerals = voice.of_sweep(iterate.k), question.order, voice.numerals
    value, actions = iterate.value(state, order), voice.model.actions[state]

    def line(name: Expr, result: Value, *working: Expr) -> Line:
        return Line(numerals.stated(Known(name, result), result, *working, bits=WORKING_BITS))

    def seen(successor: int) -> Expr:
        return seen_value(voice, iterate, state, successor)

    if question.policy and not question.of_q:
        return [line(of.v(state), value, mixed_backup(voice, state, question.policy[state], seen))]
    q, backups = iterate.q(state, order), [voice.backup(action, seen) for action in actions]
    options = [numerals.working(of.q(state, action), score) for action, score in enumerate(q)]
    if question.of_q or len(actions) > 3 or sum(len(action.outcomes) for action in actions) > 6:
        lines = [line(of.q(state, action), q[action], backup) for action, backup in enumerate(backups)]
        if question.policy:
            weighted = (
                numerals.times(share, options[action]) for action, share in question.policy[state].items()
            )
            return [*lines, line(of.v(state), value, total(*weighted))]
        return [*lines, line(of.v(state), value, voice.best_of(options))]
    readable = len(actions) > 1 and all(map(numerals.is_readable, q))
    return [line(of.v(state), value, voice.best_of(backups), *([voice.best_of(options)] if readable else []))]


def sweep_blocks(voice: Voice, question: Question, iterate: Iterate, states: Sequence[int]) -> list[Block]:
    lines = [line for state in states for line in backup_lines(voice, question, iterate, state)]
    source = voice.of_sweep(iterate.k - 1).name
    return (
        [prompt("Put {} into (1):", source, lead=f"Sweep {iterate.k:,}."), Equations(lines)] if lines else []
    )


def shown_sweeps(last: int, most: int) -> list[int]:
    """All of 0 … last if they are few; else the first ones, some round ones and the last two."""
    if last <= most:
        return list(range(last + 1))
    round_ones = [k for power in range(1, 6) for k in (10**power, 2 * 10**power, 5 * 10**power) if k < last]
    return sorted({*range(6), *round_ones, last - 1, last})


def kept(history: Iterable[Iterate], wanted: Iterable[int]) -> dict[int, Iterate]:
    numbers = set(wanted)
    return {iterate.k: iterate for iterate in history if iterate.k in numbers}


def iterates_table(
    voice: Voice, question: Question, iterates: Sequence[Iterate], states: Sequence[int], changes: bool
) -> Table:
    """A row for each sweep, and a column for each V_k(s) or Q_k(s,a). A gap marks sweeps that are left out."""
    of: Functions = voice.of_sweep(K)
    order, actions = question.order, voice.model.actions

    def entries(iterate: Iterate) -> list[Value]:
        if question.of_q:
            found = [q for s in states for q in iterate.q(s, order)]
        else:
            found = [iterate.value(state, order) for state in states]
        return found + ([fmpq(*iterate.largest_change())] if changes and iterate.k else [])

    rows = {iterate.k: entries(iterate) for iterate in iterates if iterate.k or not question.of_q}
    numerals = voice.numerals.tabulating([value for row in rows.values() for value in row])
    names = (
        [of.q(s, a) for s in states for a in range(len(actions[s]))]
        if question.of_q
        else [of.v(s) for s in states]
    )
    header: list[Text] = [[K], *([name] for name in names), *([[change_name(K)]] if changes else [])]
    groups: list[list[list[Text]]] = []
    for k, row in rows.items():
        if k - 1 not in rows:
            groups.append([])
        groups[-1].append(
            [[Num(str(k))], *([numerals.cell(value)] for value in row), *[[]] * (len(header) - 1 - len(row))]
        )
    return Table(header, groups, "r" * len(header))


def change_name(k: int | Expr) -> Expr:
    return Script(Symbol("Δ"), Num(str(k)) if isinstance(k, int) else k)
