"""A policy in the long run: its closed classes, steady states, gain and bias."""

from collections.abc import Mapping, Sequence
from itertools import count

from exactmdp.document.blocks import Block, Equations, Line, Table, Text
from exactmdp.document.maths import Chain, Expr, Known, Num, Over, Product, Script, Symbol, equal, total
from exactmdp.exact.formula import Number
from exactmdp.exact.rational import ONE, ZERO
from exactmdp.explain.comparison import Comparison, lookahead
from exactmdp.explain.evaluation import policy_backup, solution
from exactmdp.explain.listing import listed_live
from exactmdp.explain.notation import fill
from exactmdp.explain.prose import counted, listed, paragraph, prompt, say, sentences
from exactmdp.explain.systems import Equation, Linear, Solving, fixed_point, tag_of
from exactmdp.explain.voice import Voice, applied
from exactmdp.model.model import Policy
from exactmdp.solvers.average import Average


def gain_name(voice: Voice, state: int | Expr) -> Expr:
    return applied(fill(voice.notation.gain), voice.argument(state) if isinstance(state, int) else state)


def bias_name(voice: Voice, state: int | Expr) -> Expr:
    return applied(fill(voice.notation.bias), voice.argument(state) if isinstance(state, int) else state)


def definitions(voice: Voice, stochastic: bool, tags: Sequence[str] = ("1", "2")) -> list[Block]:
    share, taken = fill(voice.notation.steady_state), applied(voice.pi, voice.s)
    step = (
        voice.transition(taken)
        if not stochastic
        else applied(Script(Symbol("P"), voice.pi), voice.t, voice.s, between="∣")
    )
    balance = equal(applied(share, voice.t), Over("sum", voice.s, Product((applied(share, voice.s), step))))
    bias = equal(
        total(gain_name(voice, voice.s), bias_name(voice, voice.s)),
        policy_backup(voice, bias_name(voice, voice.t), stochastic),
    )
    return [
        paragraph(
            "{} a Markov chain. In each of its closed classes, the long-run shares of time {} add up to 1 and balance:",
            "The states form"
            if voice.model.is_reward_process
            else say("A policy {} makes the states", voice.pi),
            applied(share, voice.s),
        ),
        Equations([Line(balance, tag=tags[0])]),
        paragraph(
            "The gain {} is the average {} per step, weighted by these shares. The bias {} is the extra {} that comes of starting in {}:",
            *(
                gain_name(voice, voice.s),
                voice.payoff_word,
                bias_name(voice, voice.s),
                voice.payoff_word,
                voice.s,
            ),
        ),
        Equations([Line(bias, tag=tags[1])]),
    ]


class LongRun:
    """The working for one policy. `tags` are those of the two definitions."""

    def __init__(
        self,
        voice: Voice,
        policy: Policy,
        worth: Average,
        reference: int | None = None,
        tags: Sequence[str] = ("1", "2"),
    ) -> None:
        self.voice, self.worth, self.chain, self.tags = voice, worth, worth.chain, tags
        self.steps = {state: voice.model.mixed(state, policy[state]) for state in voice.model.live}
        self.shares = {
            s: share for closed in self.chain.classes for s, share in self.chain.steady_state(closed).items()
        }
        self.single = len(self.chain.classes) + len(voice.model.terminal) == 1
        # With several classes a reference state cannot pin the bias down, so it only shifts the result.
        self.reference = reference if self.single and self.chain.classes else None
        self._letters = count()

    def bias(self, state: int) -> Number:
        return self.worth.bias(state) - (0 if self.reference is None else self.worth.bias(self.reference))

    def blocks(self) -> list[Block]:
        classes = paragraph("{}", self._classes(), lead="The chain.")
        if self.voice.steps != "full" or self.voice.style.states:
            return [
                classes,
                prompt("Solving ({}) and ({}) gives:", *self.tags),
                self._table(),
                *self._sample(),
            ]
        working = [block for closed in self.chain.classes for block in self._steady_state(closed)]
        return [classes, *working, *self._transient_gains(), *self._bias()]

    def _classes(self) -> Text:
        voice, model = self.voice, self.voice.model

        def period(closed: Sequence[int]) -> str:
            return "aperiodic" if (length := len(self.chain.phases(closed))) == 1 else f"with period {length}"

        transient = [state for state in model.live if state not in self.shares]
        if self.single and self.chain.classes and not transient:
            return say(
                "Every state can reach every other: the chain is irreducible, {}.",
                period(model.live).replace("ap", "and ap"),
            )
        found = [say("{} ({})", voice.states(closed), period(closed)) for closed in self.chain.classes[:8]]
        found += [f"{len(self.chain.classes) - 8} more"] if len(self.chain.classes) > 8 else []
        return sentences(
            [
                say(
                    "It has {}: {}.",
                    counted(len(self.chain.classes), "closed class", "closed classes"),
                    listed(found, "; and "),
                )
                if found
                else "",
                "Once the run has ended it pays nothing, so a terminal state has gain 0, and its value as its bias."
                if model.terminal
                else "",
                say("The run leaves {} for good, sooner or later.", voice.states(transient))
                if transient
                else "",
            ]
        )

    def _solved(
        self, unknowns: Mapping[int, Known], equations: Sequence[Equation], opening: Block
    ) -> list[Block]:
        equations = [equation._replace(tag=tag_of(next(self._letters))) for equation in equations]
        solving = Solving(self.voice.numerals, unknowns, equations)
        collected = [*solving.collected(equations), *solving.elimination()]
        entries = [(known, known.value) for known in unknowns.values()]
        written = Equations([Line(equation.written) for equation in equations])
        return [
            opening,
            written,
            *(collected if len(equations) > 1 else []),
            prompt("The solution is:"),
            *solution(self.voice, entries),
        ]

    def _steady_state(self, closed: Sequence[int]) -> list[Block]:
        voice = self.voice
        unknowns = {
            s: Known(voice.subscripted(fill(voice.notation.steady_state), s), self.shares[s]) for s in closed
        }
        gain = Known(
            fill(voice.notation.gain) if self.single else gain_name(voice, closed[0]),
            self.worth.gain(closed[0]),
        )
        if len(closed) == 1:
            chain = voice.numerals.stated(gain, self.worth.gain(closed[0]))
            return [
                paragraph("In {} the run stays for ever, so {}.", voice.states(closed), chain, lead="Gain.")
            ]
        equations = []
        for state in closed:
            inflow = {s: p for s in closed if (p := self.steps[s].successors.get(state))}
            written = equal(
                unknowns[state], total(*(voice.numerals.times(p, unknowns[s]) for s, p in inflow.items()))
            )
            equations.append(fixed_point(state, written, Linear(ZERO, inflow), ""))
        dropped = max(equations, key=lambda equation: len(equation.zero.terms))
        whole = Equation(
            dropped.owner,
            equal(total(*unknowns.values()), Num("1")),
            Linear(-ONE, dict.fromkeys(closed, ONE)),
            "",
        )
        opening = prompt(
            "Write out ({}){}. Any one balance equation follows from the others, so the sum replaces that of state {}:",
            *(
                self.tags[0],
                "" if self.single else say(" for {}", voice.states(closed)),
                voice.state(dropped.owner),
            ),
            lead="Steady state.",
        )
        weighted = (
            Product(
                (
                    voice.numerals.working(unknowns[s].shown, self.shares[s]),
                    voice.number(self.steps[s].payoff),
                )
            )
            for s in closed
        )
        return [
            *self._solved(unknowns, [*(each for each in equations if each is not dropped), whole], opening),
            prompt(
                "Weight each state's {} by its share{}:",
                voice.payoff_word,
                "" if self.single else ", which gives the gain in the whole class",
                lead="Gain.",
            ),
            Equations([Line(voice.numerals.stated(gain, self.worth.gain(closed[0]), total(*weighted)))]),
        ]

    def _transient_gains(self) -> list[Block]:
        voice = self.voice
        unknowns = {
            s: Known(gain_name(voice, s), self.worth.gain(s))
            for s in voice.model.live
            if s not in self.shares
        }
        if not unknowns or self.single or not self.chain.classes:
            return []
        equations = []
        for state, name in unknowns.items():
            step = self.steps[state]
            right = total(
                *voice.weighted(step, lambda t: unknowns.get(t) or voice.number(self.worth.gain(t)))
            )
            settled = {t: Linear(self.worth.gain(t), {}) for t in step.successors if t not in unknowns}
            equations.append(
                fixed_point(state, equal(name, right), Linear(ZERO, step.successors).substituted(settled), "")
            )
        return self._solved(
            unknowns,
            equations,
            prompt("Outside the closed classes, a state's gain is the expected gain of the next:"),
        )

    def _bias_equation(self, state: int, unknowns: Mapping[int, Known]) -> Equation:
        voice, step, gain = self.voice, self.steps[state], self.worth.gain(state)
        right = voice.backup(step, lambda t: unknowns.get(t) or voice.number(self.bias(t)))
        settled = {t: Linear(self.bias(t), {}) for t in step.successors if t not in unknowns}
        written = Chain(
            total(voice.numerals.working(gain_name(voice, state), gain), unknowns[state]), (("=", right),)
        )
        return fixed_point(
            state, written, Linear(step.payoff - gain, step.successors).substituted(settled), ""
        )

    def _bias_unknowns(self) -> dict[int, Known]:
        return {
            state: Known(bias_name(self.voice, state), self.bias(state)) for state in self.voice.model.live
        }

    def _bias(self) -> list[Block]:
        voice, unknowns = self.voice, self._bias_unknowns()
        equations = {state: self._bias_equation(state, unknowns) for state in unknowns}
        pins = []
        for closed in self.chain.classes:
            dropped = equations.pop(max(closed, key=lambda state: len(equations[state].zero.terms)))
            weights = {s: self.shares[s] for s in closed} if self.reference is None else {self.reference: ONE}
            mean = total(*(voice.numerals.times(share, unknowns[s]) for s, share in weights.items()))
            pins.append(Equation(dropped.owner, equal(mean, Num("0")), Linear(ZERO, weights), ""))
        rule = (
            "the long-run mean of the bias is 0"
            if self.reference is None
            else say("the bias of state {} is 0", voice.state(self.reference))
        )
        spare = say(
            " In {} closed class one equation is redundant; we replace it by the condition that {}",
            "the" if len(pins) == 1 else "each",
            rule,
        )
        opening = prompt("Write out ({}){}:", self.tags[1], say(".{}", spare) if pins else "", lead="Bias.")
        return self._solved(unknowns, [*equations.values(), *pins], opening) if unknowns else []

    def _table(self) -> Table:
        voice, states = self.voice, listed_live(self.voice)
        rows = [[self.shares.get(s, ZERO), self.worth.gain(s), self.bias(s)] for s in states]
        numerals = voice.numerals.tabulating([number for row in rows for number in row])
        header = [
            applied(fill(voice.notation.steady_state), voice.s),
            gain_name(voice, voice.s),
            bias_name(voice, voice.s),
        ]
        body = [
            [[voice.state(s)], *([numerals.cell(number)] for number in row)]
            for s, row in zip(states, rows, strict=True)
        ]
        return Table([[voice.s], *([name] for name in header)], [body], "lrrr")

    def _sample(self) -> list[Block]:
        unknowns, worked = self._bias_unknowns(), self.voice.worked()
        lines = [Line(self._bias_equation(state, unknowns).written) for state in worked]
        return (
            [prompt("In {}, equation ({}) reads:", self.voice.states(worked), self.tags[1]), Equations(lines)]
            if lines
            else []
        )

    def gain_comparison(self) -> Comparison:
        voice = self.voice

        def working(state: int, action: int) -> Expr:
            step = voice.model.actions[state][action]
            return total(
                *voice.weighted(
                    step, lambda t: voice.numerals.working(gain_name(voice, t), self.worth.gain(t))
                )
            )

        return Comparison(voice.expectation(gain_name(voice, voice.t)), self.worth.gain_ahead, working)

    def bias_comparison(self) -> Comparison:
        voice, shift = self.voice, ZERO if self.reference is None else self.worth.bias(self.reference)
        return Comparison(
            voice.general_backup(bias_name(voice, voice.t)),
            lambda state: [score - shift for score in self.worth.bias_ahead(state)],
            lookahead(voice, self.bias, lambda state: bias_name(voice, state)),
        )
