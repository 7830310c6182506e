"""A model's states, actions, functions and backups as maths, in one notation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from exactmdp.document.blocks import Inline
from exactmdp.document.maths import Call, Expr, Name, Num, Over, Product, Row, Script, Symbol, total
from exactmdp.exact.formula import GAMMA, Number, Value
from exactmdp.explain.notation import fill
from exactmdp.explain.numerals import Numerals
from exactmdp.explain.prose import listed, say
from exactmdp.explain.style import BRIEF_STATES, FULL_STATES, Steps, Style
from exactmdp.model.model import Action, Model


def applied(function: Expr, *arguments: Expr, between: str = ",") -> Expr:
    """f(x,y) as notation."""
    inner = [part for argument in arguments for part in (Symbol(between), argument)][1:]
    return Row((function, Symbol("("), *inner, Symbol(")")))


class Functions(NamedTuple):
    """The names of one V and its Q, such as V* and Q*."""

    voice: Voice
    v_template: str
    q_template: str
    label: Expr

    @property
    def name(self) -> Expr:
        """V without its argument."""
        return fill(self.v_template.removesuffix("(<s>)"), policy=self.label, k=self.label, s=self.voice.s)

    @property
    def q_name(self) -> Expr:
        template = self.q_template.removesuffix("(<s>,<a>)")
        return fill(template, policy=self.label, k=self.label, s=self.voice.s, a=self.voice.a)

    def v(self, state: int | Expr) -> Expr:
        argument = self.voice.argument(state) if isinstance(state, int) else state
        return fill(self.v_template, s=argument, policy=self.label, k=self.label)

    def q(self, state: int | Expr, action: int | Expr) -> Expr:
        if isinstance(state, int) and isinstance(action, int):
            state, action = self.voice.state(state), self.voice.action(state, action)
        assert isinstance(state, Expr) and isinstance(action, Expr)
        return fill(self.q_template, s=state, a=action, policy=self.label, k=self.label)


class Voice:
    def __init__(self, model: Model, style: Style, discount: Number) -> None:
        self.model, self.style, self.notation, self.discount = model, style, style.notation, discount
        self.s, self.t, self.a = (
            fill(text) for text in (self.notation.state, self.notation.next_state, self.notation.action)
        )
        self.gamma, self.pi = fill(self.notation.discount), fill(self.notation.policy)
        symbols = {GAMMA: self.gamma} | {name: Name(name, "parameter") for name in model.parameters}
        self.numerals = Numerals(symbols, model.in_decimals, style.numbers, style.places)
        self.optimal = Functions(self, self.notation.optimal_value, self.notation.optimal_q, Symbol("*"))

    # How much to show

    @property
    def steps(self) -> Steps:
        live, pairs = len(self.model.live), sum(map(len, self.model.actions))
        if self.style.steps:
            return self.style.steps
        if self.style.states:
            return "brief"
        return "full" if live <= FULL_STATES and pairs <= 30 else "brief" if live <= BRIEF_STATES else "none"

    def worked(self, interesting: Sequence[int] = ()) -> Sequence[int]:
        """The states whose arithmetic is written out: those asked for, else all, else one of interest."""
        if self.style.states:
            return [state for state in self.style.states if state not in self.model.terminal]
        return self.model.live if self.steps == "full" else [*interesting, *self.model.live][:1]

    # Words

    @property
    def payoff_word(self) -> str:
        return self.model.payoff_word

    def by_sense(self, for_rewards: str, for_costs: str) -> str:
        return for_costs if self.model.minimises else for_rewards

    def states(self, states: Sequence[int]) -> list[Inline]:
        """state 2, or states 0 and 1."""
        return say("state {}" if len(states) == 1 else "states {}", listed(map(self.state, states)))

    def actions(self, state: int, actions: Sequence[int], last: str = " or ") -> list[Inline]:
        return listed((self.action(state, action) for action in actions), last, most=20)

    # Names

    def state(self, state: int) -> Name:
        return Name(self.model.states[state], "state")

    def action(self, state: int, action: int) -> Name:
        return Name(self.model.actions[state][action].name, "action")

    def argument(self, state: int) -> Name:
        """A state as the only argument of a function: V(1,1), not V((1,1))."""
        name = self.model.states[state]
        bare = name[1:-1] if name[0] + name[-1] == "()" and name.count("(") == 1 else name
        return Name(bare if bare not in self.model.index and bare.strip() else name, "state")

    def subscripted(self, letter: Expr, state: int | Expr) -> Expr:
        """v₂ if the names are short, else v(tired)."""
        short = all(len(name) <= 3 and name.isalnum() for name in self.model.states[:BRIEF_STATES])
        index = self.argument(state) if isinstance(state, int) else state
        return Script(letter, index) if short else applied(letter, index)

    def policy(self, number: int | Expr) -> Expr:
        return Script(self.pi, Num(str(number)) if isinstance(number, int) else number)

    def choices(self, plan: Sequence[int]) -> Expr:
        """A policy as the list of its actions."""
        return Call("", tuple(self.action(state, plan[state]) for state in self.model.live))

    def of_policy(self, policy: Expr) -> Functions:
        return Functions(self, self.notation.value, self.notation.q, policy)

    def of_sweep(self, k: int | Expr) -> Functions:
        return Functions(
            self, self.notation.iterate, self.notation.q_iterate, Num(str(k)) if isinstance(k, int) else k
        )

    # General formulas

    def payoff(
        self, action: Expr | None = None, successor: Expr | None = None, state: Expr | None = None
    ) -> Expr:
        """R(s), R(s,a) or R(s,a,s′), as far as the model's payoffs depend on them."""
        letter = fill(self.notation.cost if self.model.minimises else self.notation.reward)
        acts = self.model.paid_per != "state" and not self.model.is_reward_process
        return applied(
            letter,
            state or self.s,
            *([action or self.a] if acts else []),
            *([successor] if successor else []),
        )

    def transition(self, action: Expr | None = None) -> Expr:
        template = self.notation.transition
        if self.model.is_reward_process:
            template = template.replace("(<a>)", "").replace(",<a>", "")
        return fill(template, s=self.s, a=action or self.a, t=self.t)

    def expectation(self, of_next: Expr, action: Expr | None = None) -> Expr:
        return Over("sum", self.t, Product((self.transition(action), of_next)))

    def general_backup(self, of_next: Expr, action: Expr | None = None) -> Expr:
        """R(s,a) + γ·Σ P(s′∣s,a)·V(s′)."""
        future = self.expectation(of_next, action)
        return total(self.payoff(action), future if self.discount == 1 else Product((self.gamma, future)))

    def best_over_actions(self, body: Expr) -> Expr:
        return Over("min" if self.model.minimises else "max", self.a, body)

    # Formulas with their numbers

    def number(self, value: Value) -> Expr:
        """A number of the model, always exact."""
        return self.numerals.exact(value)

    def weighted(self, action: Action, value_of: Callable[[int], Expr]) -> list[Expr]:
        """The terms p·v of an expectation. A probability of 1 is dropped; a value of 1 is not."""
        successors = action.successors.items()
        return [value_of(t) if p == 1 else Product((self.number(p), value_of(t))) for t, p in successors]

    def backup(self, action: Action, value_of: Callable[[int], Expr]) -> Expr:
        """payoff + γ·(p·v + …)."""
        payoff, terms = self.number(action.expected_payoff), self.weighted(action, value_of)
        if self.discount == 1:
            return total(payoff, *terms)
        return total(payoff, Product((self.number(self.discount), total(*terms))))

    def best_of(self, options: Sequence[Expr]) -> Expr:
        return (
            options[0]
            if len(options) == 1
            else Call("min" if self.model.minimises else "max", tuple(options))
        )
