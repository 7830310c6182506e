"""What a run that never ends does to the total at γ = 1, in words."""

from collections.abc import Sequence

from flint import fmpq

from exactmdp.answers.question import Question
from exactmdp.answers.stationary import Optimum, Stationary
from exactmdp.document.blocks import Block, Paragraph, Text
from exactmdp.document.maths import Expr, Known, Row, Symbol
from exactmdp.exact.formula import Unbounded, Value
from exactmdp.exact.order import Order
from exactmdp.explain.evaluation import Evaluator, is_stochastic, solution
from exactmdp.explain.listing import listed_live, ties_text
from exactmdp.explain.long_run import LongRun, definitions
from exactmdp.explain.prose import paragraph, say, sentences
from exactmdp.explain.voice import Functions, Voice
from exactmdp.model.model import Policy
from exactmdp.solvers.policy_iteration import Round
from exactmdp.solvers.structure import actions_that_stay
from exactmdp.solvers.total import Total

MAX_LOOPS_NAMED = 6
LONG_RUN_TAGS = ("3", "4")


def loop_name(voice: Voice, worth: Total, closed: Sequence[int]) -> Text:
    """the loop x → y → x, or the closed set of some states."""
    phases = worth.chain.phases(closed)
    if len(phases) < len(closed) or len(closed) > 8:
        return say("the closed set of {}", voice.states(closed))
    steps: list[Expr] = [part for (state,) in phases for part in (voice.state(state), Symbol("→"))]
    return say("the loop {}", Row((*steps, voice.state(closed[0]))))


def loops_text(voice: Voice, policy: Policy, worth: Total, order: Order) -> Text:
    """A sentence for each closed class that the policy never leaves."""
    classes, verb = worth.chain.classes, voice.by_sense("pays", "costs")
    found = []
    for closed in classes[:MAX_LOOPS_NAMED]:
        value, gain = worth.value(closed[0], order), worth.gain(closed[0])
        if gain:
            rate = (
                voice.numerals.stated(voice.numerals.exact(gain), gain)
                if isinstance(gain, fmpq)
                else voice.number(gain)
            )
            mean = "" if len(closed) == 1 else " on average"
            fate = say(
                "which {} {} a step{}, so the total there is {}",
                verb,
                rate,
                mean,
                "+∞" if value is Unbounded.PLUS else "−∞",
            )
        elif is_free(voice, policy, closed):
            fate = say("which {} nothing, so the total there is 0", verb)
        elif value is Unbounded.NO_LIMIT:
            fate = say(
                "whose {}s cancel on each turn, so the sum there oscillates and has no limit",
                voice.payoff_word,
            )
        else:
            fate = say("whose {}s average 0, so the sum there settles", voice.payoff_word)
        found.append(say("The run never leaves {}, {}.", loop_name(voice, worth, closed), fate))
    more = len(classes) - len(found)
    return sentences([*found, f"There are {more:,} more such sets." if more else ""])


def is_free(voice: Voice, policy: Policy, closed: Sequence[int]) -> bool:
    return not any(voice.model.mixed(state, policy[state]).payoff for state in closed)


def is_plain(voice: Voice, policy: Policy, worth: Total) -> bool:
    """Whether the loops settle every value that the linear equations cannot: no payoffs cancel for ever."""
    chain = worth.chain
    if not all(worth.gain(closed[0]) or is_free(voice, policy, closed) for closed in chain.classes):
        return False
    return not any(
        chain.gain[t] for state in voice.model.live if not chain.gain[state] for t in chain.graph[state]
    )


def total_evaluation(
    evaluator: Evaluator, policy: Policy, of: Functions, worth: Total, order: Order, defined: set[str]
) -> list[Block]:
    """The working for a policy under which some run never ends. `defined` notes what has been introduced."""
    voice = evaluator.voice

    def value(state: int) -> Value:
        return worth.value(state, order)

    outside = [state for state in voice.model.live if state not in worth.chain.class_of]
    loops = loops_text(voice, policy, worth, order)
    if is_plain(voice, policy, worth):
        drawn_in = [
            say(
                "From {} the expected {} per step stays {} 0 in the long run, so the total is {} too.",
                voice.states(states),
                voice.payoff_word,
                side,
                sign,
            )
            for infinite, side, sign in ((Unbounded.PLUS, "above", "+∞"), (Unbounded.MINUS, "below", "−∞"))
            if (states := [state for state in outside if value(state) is infinite])
        ]
        finite = [state for state in outside if not isinstance(value(state), Unbounded)]
        return [
            Paragraph(sentences([loops, *drawn_in]), "Runs that never end."),
            *evaluator.blocks(policy, of, value, finite),
        ]
    introduction = [] if "long run" in defined else definitions(voice, is_stochastic(policy), LONG_RUN_TAGS)
    defined.add("long run")
    return [
        paragraph(
            "{} Here (1) does not fix the values, so we look at the long run.",
            loops,
            lead="Runs that never end.",
        ),
        *introduction,
        *LongRun(voice, policy, worth, tags=LONG_RUN_TAGS).blocks(),
        paragraph(
            "The total is infinite where the gain is not 0. Elsewhere it is the bias, unless the sum oscillates:"
        ),
        *solution(voice, [(Known(of.v(state), value(state)), value(state)) for state in listed_live(voice)]),
    ]


def summary_of_loops(voice: Voice, answer: Stationary) -> Text:
    assert isinstance(answer.worth, Total)
    policy = voice.model.policy_of(answer.plan) if isinstance(answer, Optimum) else answer.question.policy
    assert policy is not None
    return loops_text(voice, policy, answer.worth, answer.question.order)


def greedy_warning(voice: Voice, question: Question, last: Round) -> Text:
    """The ties, and a policy of tied actions that does not attain the values, if the obvious one does not."""
    process, order = question.process, question.order
    best = last.worth.attaining(last.best, order)
    if not (ties := ties_text(voice, last.plan, best)):
        return []
    staying = actions_that_stay(process.choices, dict(enumerate(best)))
    plan = [next((a for a in staying.get(s, ()) if a != taken), taken) for s, taken in enumerate(last.plan)]
    other = Total(process, process.following(plan))
    for state in other.chain.class_of:
        if plan[state] != last.plan[state] and (worse := other.value(state, order)) != last.worth.value(
            state, order
        ):
            return say(
                "For one step, {}. A tie is not enough, though: with {} in state {}, the run can stay for ever in {}, and the total there is {}.",
                *(ties, voice.action(state, plan[state]), voice.state(state)),
                loop_name(voice, other, other.chain.classes[other.chain.class_of[state]]),
                "without a limit" if worse is Unbounded.NO_LIMIT else voice.number(worse),
            )
    if staying:
        return say(
            "For one step, {}. A policy of tied actions need not attain the values if its run never ends.",
            ties,
        )
    return say(
        "It is not the only one: {}, and every policy of tied actions is sure to end, and optimal.", ties
    )
