"""The linear program of an MDP: written out, its dual, its pivots, and the policy read off its solution."""

from collections.abc import Mapping

from flint import fmpq

from exactmdp.answers.linear_program import LinearProgram
from exactmdp.document.blocks import (
    Block,
    Document,
    Equations,
    Line,
    Paragraph,
    Results,
    Section,
    System,
    SystemRow,
    Text,
)
from exactmdp.document.maths import (
    Chain,
    Expr,
    Fraction,
    Known,
    Neg,
    Num,
    Over,
    Product,
    Relation,
    Row,
    Symbol,
    equal,
    total,
)
from exactmdp.exact.rational import ZERO
from exactmdp.explain.average import irreducibility
from exactmdp.explain.listing import listed_live, others_note
from exactmdp.explain.long_run import bias_name, gain_name
from exactmdp.explain.notation import fill
from exactmdp.explain.optimum import optimal_model_section, optimum_summary
from exactmdp.explain.pivots import pivots
from exactmdp.explain.prose import listed, paragraph, prompt, say, sentences
from exactmdp.explain.voice import Voice, applied
from exactmdp.explain.wording import document, setting
from exactmdp.solvers.programs import Variable


class ProgramPages:
    def __init__(self, voice: Voice, answer: LinearProgram) -> None:
        self.voice, self.answer, self.question = voice, answer, answer.question
        self.x, self.y = fill(voice.notation.occupancy), Symbol("y")
        self.z = Known(Symbol("z"), answer.objective)
        self.pair = Row((voice.s, Symbol(","), voice.a))
        self.whole = voice.steps == "full" and not voice.style.states and answer.by_simplex

    def variable(self, variable: Variable) -> Known:
        state, action, transient = variable
        names = [
            self.voice.state(state),
            *([self.voice.action(state, action)] if self.voice.model.actions[state] else []),
        ]
        return Known(applied(self.y if transient else self.x, *names), self.answer.x.get(variable, ZERO))

    def positive(self, transient: bool = False) -> list[Chain]:
        states = {*listed_live(self.voice), *self.voice.model.terminal}
        amounts = {
            v: x
            for v, x in sorted(self.answer.x.items())
            if x and v.transient == transient and v.state in states
        }
        return [self.voice.numerals.stated(self.variable(variable), x) for variable, x in amounts.items()]

    def summary(self) -> list[Block]:
        objective = self.voice.numerals.stated(self.z, self.answer.objective)
        rest = (
            " Its positive variables are:"
            if len(listed_live(self.voice)) == len(self.voice.model.live)
            else " In these states its positive variables are:"
        )
        blocks = [
            paragraph("The linear program has the optimum {}.{}", objective, rest if self.positive() else "")
        ]
        return [
            *optimum_summary(self.voice, self.answer),
            *blocks,
            *([Results(self.positive())] if self.positive() else []),
        ]

    def _flow(self, letter: Expr) -> tuple[Expr, Expr]:
        """What leaves s′, less what enters it."""
        voice = self.voice
        inflow: Expr = Over(
            "sum", self.pair, Product((voice.transition(), applied(letter, voice.s, voice.a)))
        )
        return self._mass(letter), Neg(inflow if self.question.average else Product((voice.gamma, inflow)))

    def _mass(self, letter: Expr) -> Expr:
        return Over("sum", self.voice.a, applied(letter, self.voice.t, self.voice.a))

    def general(self) -> Section:
        voice, question = self.voice, self.question
        x, beta = applied(self.x, voice.s, voice.a), applied(Symbol("β"), voice.t)
        objective = equal(Symbol("z"), Over("sum", self.pair, Product((voice.payoff(), x))))
        if not question.average:
            meaning = say(
                "Let {} count the times that action {} is taken in state {}, in expectation and discounted, when the run starts from the distribution {}.",
                x,
                voice.a,
                voice.s,
                Symbol("β"),
            )
            rules = [equal(total(*self._flow(self.x)), beta)]
        else:
            meaning = say(
                "Let {} be the long-run share of the steps at which action {} is taken in state {}.",
                x,
                voice.a,
                voice.s,
            )
            rules = [equal(total(*self._flow(self.x)), Num("0")), equal(Over("sum", self.pair, x), Num("1"))]
        if self.answer.is_multichain:
            meaning += say(
                " The long run of this model can depend on where it starts, so a second set of variables {} carries the start distribution {} to the closed classes.",
                applied(self.y, voice.s, voice.a),
                Symbol("β"),
            )
            rules[1] = equal(total(self._mass(self.x), *self._flow(self.y)), beta)
        blocks: list[Block] = [
            paragraph("{} We {}", meaning, voice.by_sense("maximise", "minimise")),
            Equations([Line(objective, tag="1")]),
            paragraph("over variables that are at least 0, subject to a balance in every state {}:", voice.t),
            Equations([Line(rule, tag=str(number)) for number, rule in enumerate(rules, 2)]),
            paragraph("{}", self._remarks()),
        ]
        return Section(["The linear program"], blocks, given=True)

    def _remarks(self) -> Text:
        voice, question, start = self.voice, self.question, self.answer.start
        shares = set(start.values())
        if len(shares) == 1 and len(start) == len(voice.model.live):
            beta = say(
                "We take {} in every state{}.",
                equal(applied(Symbol("β"), voice.s), voice.number(*shares)),
                " that is not terminal" if voice.model.terminal else "",
            )
        else:
            beta = say(
                "We take {}.",
                listed(
                    equal(applied(Symbol("β"), voice.argument(s)), voice.number(p))
                    for s, p in start.items()
                    if p
                ),
            )
        if question.average:
            ended = " A terminal state counts as a loop that pays nothing." if voice.model.terminal else ""
            return say(
                "{}{}",
                beta
                if self.answer.is_multichain
                else "One balance equation is redundant, since they add up to 0 = 0.",
                ended,
            )
        mass = Fraction(Num("1"), total(Num("1"), Neg(voice.gamma)))
        if voice.model.terminal:
            return say(
                "{} A terminal state has no variable: its discounted value is added to the {} of each action that can lead to it.",
                beta,
                voice.payoff_word,
            )
        return say(
            "{} These are not probabilities: adding up (2) shows that the variables sum to {}, so no constraint may ask that they sum to 1.",
            beta,
            mass,
        )

    def written_out(self) -> Section:
        voice, (variables, program) = self.voice, self.answer.formulation
        names = [self.variable(variable) for variable in variables]

        def combination(coefficients: Mapping[int, fmpq]) -> Expr:
            return total(
                *(voice.numerals.times(c, names[column]) for column, c in sorted(coefficients.items()) if c)
            )

        states = range(len(voice.model.states)) if self.question.average else voice.model.live
        labels = [*states, *(states if self.answer.is_multichain else [])]
        rows = [
            SystemRow(
                Chain(combination(row), (("=", voice.number(right)),)),
                sorted(row),
                note=say("(state {})", voice.state(labels[place])) if place < len(labels) else (),
            )
            for place, (row, right) in enumerate(zip(program.constraints, program.right, strict=True))
            if row and (self.whole or (place < len(states) and labels[place] in voice.worked()))
        ]
        blocks: list[Block] = []
        if self.whole:
            ended = self.answer.objective - sum(
                (c * name.value for c, name in zip(program.objective, names, strict=True)), ZERO
            )
            objective = total(
                *([voice.number(ended)] if ended else []), combination(dict(enumerate(program.objective)))
            )
            blocks = [
                prompt("{}", voice.by_sense("Maximise", "Minimise")),
                Equations([Line(equal(self.z, objective))]),
            ]
        opening = (
            prompt("subject to")
            if self.whole
            else prompt("In {}, constraint (2) reads:", voice.states(voice.worked()))
        )
        return Section(
            ["With the numbers put in"],
            [*blocks, *([opening, System(rows)] if rows else []), *others_note(voice)],
        )

    def read_off(self) -> Section:
        voice, answer = self.voice, self.answer
        x = applied(self.x, voice.s, voice.a)
        rule = equal(applied(voice.pi, voice.a, voice.s, between="∣"), Fraction(x, Over("sum", voice.a, x)))
        visited = {
            variable.state for variable, amount in answer.x.items() if amount and not variable.transient
        }
        unvisited = [state for state in voice.model.live if state not in visited]
        single = len(visited) == sum(
            1 for variable, amount in answer.x.items() if amount and not variable.transient
        )
        parts = [
            say("Take each action in proportion to its variable, {}.", rule),
            "Each visited state has just one positive variable, so the policy is deterministic."
            if single
            else "Where two are positive, either action alone will do.",
            say(
                "No {} is positive in {}; there we take the best action given the others.",
                self.x,
                voice.states(unvisited),
            )
            if unvisited
            else "",
            say(
                "The optimum {} depends on {}, but this policy is optimal from every state.",
                Symbol("z"),
                Symbol("β"),
            )
            if not self.question.average or answer.is_multichain
            else "",
        ]
        found = [
            *self.positive(),
            *self.positive(transient=True),
            voice.numerals.stated(self.z, answer.objective),
        ]
        blocks = [
            prompt("The positive variables and the optimum are:"),
            Results(found),
            Paragraph(sentences(parts), "The policy."),
        ]
        return Section(
            ["The solution"],
            [*blocks, *([irreducibility(voice, self.question)] if self.question.average else [])],
        )

    def dual(self) -> Section:
        voice, answer, average = self.voice, self.answer, self.question.average
        bound: Relation = "≤" if voice.model.minimises else "≥"
        letter, gain = voice.optimal.name, fill(voice.notation.gain)

        def unknown(state: int | Expr) -> Expr:
            return (
                bias_name(voice, state) if average else voice.subscripted(fill(voice.notation.unknown), state)
            )

        def left(state: int | Expr, own: Expr) -> Expr:
            return total(gain_name(voice, state) if answer.is_multichain else gain, own) if average else own

        def known(state: int) -> Expr:
            return (
                unknown(state)
                if average
                else voice.number(answer.value(state))
                if state in voice.model.terminal
                else Known(unknown(state), answer.value(state))
            )

        weighted = Over(
            "sum",
            voice.s,
            Product(
                (applied(Symbol("β"), voice.s), gain_name(voice, voice.s) if average else unknown(voice.s))
            ),
        )
        rules = [Chain(left(voice.s, unknown(voice.s)), ((bound, voice.general_backup(unknown(voice.t))),))]
        if answer.is_multichain:
            rules.append(
                Chain(gain_name(voice, voice.s), ((bound, voice.expectation(gain_name(voice, voice.t))),))
            )
        lines = [
            Line(Chain(left(s, known(s)), ((bound, voice.backup(action, known)),)), note=[voice.action(s, a)])
            for s in voice.worked()
            for a, action in enumerate(voice.model.actions[s])
        ]
        blocks: list[Block] = [
            prompt(
                "The dual has a variable for each state. It {} {} subject to, for every action,",
                voice.by_sense("minimises", "maximises"),
                gain if average and not answer.is_multichain else weighted,
            ),
            Equations([Line(rule) for rule in rules]),
            *(
                [
                    prompt(
                        "With the numbers put in{}:", ", the first of these" if answer.is_multichain else ""
                    ),
                    Equations(lines),
                ]
                if lines
                else []
            ),
        ]
        terms = (
            Product(
                (
                    voice.number(p),
                    voice.numerals.working(
                        gain_name(voice, s) if average else voice.optimal.v(s), answer.value(s)
                    ),
                )
            )
            for s, p in answer.start.items()
            if p
        )
        working = [total(*terms)] if self.whole and (answer.is_multichain or not average) else []
        closing = say(
            "Its solution is the optimal {}, and it has the same optimum:",
            "gain" if average else say("value {}", letter),
        )
        return Section(
            ["The dual"],
            [
                *blocks,
                paragraph("{}", closing),
                Equations([Line(voice.numerals.stated(self.z, answer.objective, *working))]),
            ],
        )


def program_document(voice: Voice, answer: LinearProgram) -> Document:
    pages, sections = ProgramPages(voice, answer), []
    if voice.steps != "none" and voice.model.live:
        names = [pages.variable(variable).shown for variable in answer.formulation.variables]
        sections = [
            optimal_model_section(voice, answer),
            pages.general(),
            pages.written_out(),
            pivots(voice, answer, names),
            pages.read_off(),
            pages.dual(),
        ]
    task = say("{}, find an optimal policy by linear programming.", setting(voice, answer.question))
    return document(voice, "Linear programming", task, pages.summary(), sections)
