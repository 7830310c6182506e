"""One section for each round of policy iteration: evaluate, compare, switch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from exactmdp.answers.question import Question
from exactmdp.document.blocks import Block, Inline, Section
from exactmdp.document.maths import equal
from exactmdp.exact.formula import Unbounded, Value
from exactmdp.explain.comparison import Comparison, lookahead, score_table, worked_table
from exactmdp.explain.evaluation import Evaluator
from exactmdp.explain.listing import fits_in_words, listed_live, listed_states
from exactmdp.explain.notation import fill
from exactmdp.explain.pictures import grid_figure
from exactmdp.explain.prose import capitalised, listed, paragraph, prompt, say
from exactmdp.explain.voice import Functions, Voice, applied
from exactmdp.model.model import Policy
from exactmdp.solvers.average import Average
from exactmdp.solvers.policy_iteration import Round, Worth
from exactmdp.solvers.total import GAIN_TEST, LIMIT_TEST, LOOP_TEST, Total

if TYPE_CHECKING:
    from exactmdp.explain.long_run import LongRun


class Working:
    """Evaluations and comparisons under the question's criterion."""

    def __init__(self, voice: Voice, question: Question) -> None:
        self.voice, self.question, self.evaluator = voice, question, Evaluator(voice)
        self._defined: set[str] = set()

    def evaluation(self, policy: Policy, of: Functions, worth: Worth) -> list[Block]:
        order = self.question.order
        if isinstance(worth, Total) and worth.chain.classes:
            from exactmdp.explain.endless import total_evaluation

            return total_evaluation(self.evaluator, policy, of, worth, order, self._defined)
        if self.question.average:
            return self._long_run(policy, worth).blocks()
        return self.evaluator.blocks(
            policy, of, lambda state: worth.value(state, order), self.voice.model.live
        )

    def _long_run(self, policy: Policy, worth: Worth) -> LongRun:
        from exactmdp.explain.long_run import LongRun

        assert isinstance(worth, Average)
        return LongRun(self.voice, policy, worth, self.question.reference)

    def q_comparison(self, of: Functions, worth: Worth) -> Comparison:
        voice, order = self.voice, self.question.order

        def value(state: int) -> Value:
            return worth.value(state, order)

        return Comparison(
            of.q(voice.s, voice.a), lambda state: worth.q(state, order), lookahead(voice, value, of.v)
        )

    def tables(
        self, comparison: Comparison, states: Sequence[int], interesting: Sequence[int] = ()
    ) -> list[Block]:
        """The comparison in these states: worked in some, and tabulated if that leaves any out."""
        voice = self.voice
        worked = [state for state in voice.worked([*interesting, *states]) if state in states]
        tabulated = [state for state in listed_live(voice) if state in states]
        blocks: list[Block] = [worked_table(voice, comparison, worked)] if worked else []
        if set(tabulated) - set(worked):
            bold = ", with the best in bold" if comparison.best else ""
            blocks += [
                prompt(
                    "The same in {}{}:",
                    "every state" if len(tabulated) == len(states) else "the first states",
                    bold,
                )
            ]
            blocks += [score_table(voice, comparison, tabulated)]
        return blocks

    def section(self, number: int, current: Round, closing: Sequence[Block]) -> Section:
        voice, model = self.voice, self.voice.model
        policy, of = model.policy_of(current.plan), voice.of_policy(voice.policy(number))
        blocks = [
            *self._policy(number, current),
            *self.evaluation(policy, of, current.worth),
            *self._improvement(current, policy, of),
        ]
        return Section([f"Round {number + 1}"], [*blocks, *closing])

    def _policy(self, number: int, current: Round) -> list[Block]:
        voice, name = self.voice, self.voice.policy(number)
        best = voice.by_sense("largest immediate rewards", "smallest immediate costs")
        origin = (
            "The improved policy is"
            if number
            else "We start from"
            if self.question.start
            else f"We start from the policy with the {best},"
        )
        make = paragraph if number else prompt
        if fits_in_words(voice):
            return [make("{} {}.", origin, equal(name, voice.choices(current.plan)))]
        arrows = grid_figure(voice, None, [[action] for action in current.plan], say("The policy {}", name))
        taken = listed(
            (say("{} in {}", voice.action(s, current.plan[s]), voice.state(s)) for s in listed_live(voice)),
            most=40,
        )
        return [
            make(
                "{} {}{}.",
                origin,
                name,
                "" if arrows or number or not taken else say(", which takes {}", taken),
            ),
            *arrows,
        ]

    def _improvement(self, current: Round, policy: Policy, of: Functions) -> Iterator[Block]:
        voice, worth = self.voice, current.worth
        choosing = [state for state in voice.model.live if len(voice.model.actions[state]) > 1]
        switching = [state for state in choosing if current.improved[state] != current.plan[state]]
        if not choosing:
            yield paragraph("No state offers a choice.", lead="Improve.")
            return
        lead = "Improve."
        if isinstance(worth, Average) and (
            uneven := [s for s in choosing if len(set(map(str, worth.gain_scores[s][0]))) > 1]
        ):
            if self.question.average or current.deciding_test == GAIN_TEST:
                yield prompt(
                    "{}",
                    "First compare the expected gain that each action leads to:"
                    if self.question.average
                    else say(
                        "An infinite total is decided by the long-run {} per step, {}. Compare what each action leads to:",
                        voice.payoff_word,
                        applied(fill(voice.notation.gain), voice.s),
                    ),
                    lead=lead,
                )
                gains = self._long_run(policy, worth).gain_comparison()
                best = [self.question.order.best(*scores) for scores in worth.gain_scores]
                yield from self.tables(gains._replace(best=best, current=current.plan), uneven, switching)
                lead = ""
        if isinstance(worth, Average) and current.deciding_test == GAIN_TEST:
            pass
        elif self.question.average:
            yield prompt(
                "{}put the bias into (3):",
                "Every action leads to the same gain, so "
                if lead
                else "The gain cannot be improved. Among the actions with the best gain, ",
                lead=lead,
            )
            comparison = self._long_run(policy, worth).bias_comparison()
            yield from self.tables(
                comparison._replace(best=current.best, current=current.plan), choosing, switching
            )
        else:
            yield from self._by_q(current, of, choosing, switching)
        if switching:
            verb = "switches" if len(switching) == 1 else "switch"
            yield paragraph("{} {}, so we go round again.", capitalised(voice.states(switching)), verb)

    def _by_q(
        self, current: Round, of: Functions, choosing: Sequence[int], switching: Sequence[int]
    ) -> Iterator[Block]:
        voice, worth, order = self.voice, current.worth, self.question.order
        finite = (
            [state for state in choosing if not isinstance(worth.value(state, order), Unbounded)]
            if self.question.is_total
            else choosing
        )
        fixed = [state for state in listed_states(voice) if len(voice.model.actions[state]) == 1]
        none: list[Inline] = (
            capitalised(
                say("{} {} no choice. ", voice.states(fixed), "offers" if len(fixed) == 1 else "offer")
            )
            if fixed
            else []
        )
        tie_break = (
            isinstance(worth, Total) and current.deciding_test in (LOOP_TEST, LIMIT_TEST) and bool(switching)
        )
        if finite:
            best = (
                current.best
                if not tie_break
                else [
                    [a for a, q in enumerate(qs) if q == qs[action]]
                    for s, action in enumerate(current.plan)
                    for qs in [worth.q(s, order)]
                ]
            )
            yield prompt("{}Put the values into (2):", none, lead="Improve.")
            yield from self.tables(
                self.q_comparison(of, worth)._replace(best=best, current=current.plan), finite, switching
            )
        moves = listed(
            say("{} in state {}", voice.action(s, current.improved[s]), voice.state(s))
            for s in switching
            if tie_break or s not in finite
        )
        if tie_break and current.deciding_test == LOOP_TEST:
            yield paragraph(
                "No action has a better {}, but at {} that is not the end of it. Taking {} ties for one step, and keeps the run for ever in a loop. Staying there is worth more than the present values{}.",
                *(
                    of.q(voice.s, voice.a),
                    equal(voice.gamma, voice.number(voice.discount)),
                    moves,
                    voice.by_sense("", ": it costs less"),
                ),
            )
        elif tie_break:
            yield paragraph("Taking {} is just as good on average, and gives every sum a limit.", moves)
        elif moves:
            yield paragraph(
                "Where the total is not finite and no action changes the long run, we take the one that does best on the way: {}.",
                moves,
                lead="" if finite else "Improve.",
            )
        elif not finite:
            yield paragraph(
                "No action leads to a better {} per step in the long run.", voice.payoff_word, lead="Improve."
            )
