"""Evaluating a policy: its Bellman equations with the numbers put in, their elimination, and the solution."""

from collections.abc import Callable, Mapping, Sequence

from exactmdp.document.blocks import Block, Equations, Line, Paragraph, Results
from exactmdp.document.maths import Chain, Expr, Known, Over, Product, equal, total
from exactmdp.exact.formula import Number, Unbounded, Value, symbols_of
from exactmdp.exact.rational import ZERO
from exactmdp.explain.notation import fill
from exactmdp.explain.prose import listed, paragraph, prompt, say, sentences
from exactmdp.explain.systems import MAX_ELIMINATED, Equation, Linear, Solving, fixed_point, tag_of
from exactmdp.explain.voice import Functions, Voice, applied
from exactmdp.model.model import Policy

Values = Callable[[int], Value]


def is_stochastic(policy: Policy | None) -> bool:
    return any(len(mix) > 1 for mix in policy or ())


def policy_backup(voice: Voice, of_next: Expr, stochastic: bool) -> Expr:
    """The right side of the Bellman equation of π."""
    if not stochastic:
        return voice.general_backup(of_next, applied(voice.pi, voice.s))
    chance = applied(voice.pi, voice.a, voice.s, between="∣")
    return Over("sum", voice.a, Product((chance, voice.general_backup(of_next))))


def bellman_equation(voice: Voice, stochastic: bool = False) -> Equations:
    of = voice.of_policy(voice.pi)
    return Equations([Line(equal(of.v(voice.s), policy_backup(voice, of.v(voice.t), stochastic)), tag="1")])


def q_definition(voice: Voice) -> Equations:
    of = voice.of_policy(voice.pi)
    return Equations([Line(equal(of.q(voice.s, voice.a), voice.general_backup(of.v(voice.t))), tag="2")])


def mixed_backup(
    voice: Voice, state: int, mix: Mapping[int, Number], value_of: Callable[[int], Expr]
) -> Expr:
    """One backup, or for a stochastic policy each action's backup weighted by its probability."""
    backups = {action: voice.backup(voice.model.actions[state][action], value_of) for action in mix}
    if len(mix) == 1:
        return next(iter(backups.values()))
    return total(*(Product((voice.number(share), backups[action])) for action, share in mix.items()))


class Evaluator:
    """Evaluates one policy after another, and restates only the equations that have changed."""

    def __init__(self, voice: Voice) -> None:
        self.voice = voice
        self._stated: dict[int, Equation] = {}
        self._versions: dict[int, int] = {}

    def unknown(self, state: int | Expr) -> Expr:
        return self.voice.subscripted(fill(self.voice.notation.unknown), state)

    def blocks(self, policy: Policy, of: Functions, value: Values, states: Sequence[int]) -> list[Block]:
        """The working for the unknown `states`; the values of the others are already settled."""
        if not states:
            return []
        unknowns = {state: Known(self.unknown(state), value(state)) for state in states}
        if self.voice.steps != "full" or self.voice.style.states:
            return self._sample(policy, of, value, unknowns)
        before, self._stated = self._stated, {}
        for state in states:
            equation = self._equation(state, policy, unknowns, value)
            if state in before and before[state].zero == equation.zero:
                equation = equation._replace(tag=before[state].tag)
            else:
                self._versions[state] = version = self._versions.get(state, -1) + 1
                equation = equation._replace(tag=tag_of(self.voice.model.live.index(state), version))
            self._stated[state] = equation
        kept = [each.tag for s, each in self._stated.items() if s in before and before[s].tag == each.tag]
        changed = [each for each in self._stated.values() if each.tag not in kept]
        solving = Solving(self.voice.numerals, unknowns, list(self._stated.values()))
        direct = solving.by_substitution() if len(states) <= MAX_ELIMINATED else []
        working = direct or solving.elimination()
        blocks: list[Block] = [self._opening(of, len(changed), kept)]
        if changed:
            blocks.append(Equations([Line(each.written, tag=each.tag if direct else "") for each in changed]))
        if changed and not direct:
            blocks += solving.collected(changed)
        blocks += [
            *working,
            prompt("So {} is:" if working else "Eliminating the unknowns one at a time gives {}:", of.name),
        ]
        return [*blocks, *solution(self.voice, [(unknowns[state], value(state)) for state in states])]

    def _opening(self, of: Functions, changed: int, kept: Sequence[str]) -> Paragraph:
        voice = self.voice
        tags = listed(f"({tag})" for tag in kept)
        parts = [
            say("Write {} for {}.", self.unknown(voice.s), of.v(voice.s)),
            say("Equation {} still holds." if len(kept) == 1 else "Equations {} still hold.", tags)
            if kept
            else "",
            say(
                "Put the numbers into (1){}:",
                "" if not kept else f" for the {'state' if changed == 1 else 'states'} that changed",
            )
            if changed
            else "",
        ]
        return Paragraph(sentences(parts), "Set up.", prompt=True)

    def _sample(
        self, policy: Policy, of: Functions, value: Values, unknowns: Mapping[int, Known]
    ) -> list[Block]:
        voice = self.voice
        worked = [state for state in voice.worked(list(unknowns)) if state in unknowns]
        before, self._stated = self._stated, {s: self._equation(s, policy, unknowns, value) for s in worked}
        changed = [
            s
            for s in worked
            if voice.style.states or s not in before or before[s].zero != self._stated[s].zero
        ]
        letter = self.unknown(voice.s)
        if not changed:
            return [
                paragraph(
                    "Write {} for {}, and solve the equations (1) again.",
                    letter,
                    of.v(voice.s),
                    lead="Evaluate.",
                )
            ]
        needed = sorted({unknown for state in worked for unknown in (state, *self._stated[state].zero.terms)})
        return [
            prompt(
                "Write {} for {}. In {}, equation (1) reads:",
                letter,
                of.v(voice.s),
                voice.states(changed),
                lead="Evaluate.",
            ),
            Equations([Line(self._stated[state].written) for state in changed]),
            prompt(
                "The other states have equations of the same kind. Solved together, they give:"
                if len(unknowns) > len(worked)
                else "This gives:"
            ),
            *solution(voice, [(unknowns[state], value(state)) for state in needed]),
        ]

    def _equation(self, state: int, policy: Policy, unknowns: Mapping[int, Known], value: Values) -> Equation:
        voice = self.voice
        right = mixed_backup(voice, state, policy[state], lambda t: unknowns.get(t) or voice.number(value(t)))
        step = voice.model.mixed(state, policy[state])
        settled = {
            t: Linear(v, {})
            for t in step.successors
            if t not in unknowns and not isinstance(v := value(t), Unbounded)
        }
        future = Linear(ZERO, step.successors).substituted(settled).scaled(voice.discount)
        written = Chain(unknowns[state], (("=", right),))
        return fixed_point(state, written, Linear(step.payoff + future.constant, future.terms), "")


def solution(voice: Voice, entries: Sequence[tuple[Expr, Value]], label: Expr | None = None) -> list[Block]:
    """Numbers in a frame; formulas one to a line, with their long shared denominators named."""
    values = [value for _, value in entries]
    numerals = voice.numerals.sharing(values)
    if not symbols_of(values):
        return [Results([numerals.stated(name, value) for name, value in entries])]
    from exactmdp.explain.formulas import Denominators

    denominators = Denominators(values, numerals, label)
    chains = [*(denominators.stated(name, value) for name, value in entries), *denominators.definitions]
    return [Equations([Line(chain) for chain in chains])]
