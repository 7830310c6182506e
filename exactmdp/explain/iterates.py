"""Value iteration, Q-value iteration and iterative evaluation. An iterate is never called V*."""

from flint import fmpq

from exactmdp.answers.iterates import Iterates
from exactmdp.answers.question import Question
from exactmdp.answers.stationary import Optimum
from exactmdp.document.blocks import Block, Document, Equations, Inline, Line, Paragraph, Section, Table, Text
from exactmdp.document.maths import (
    Call,
    Chain,
    Fraction,
    Known,
    Neg,
    Num,
    Over,
    Product,
    Row,
    Symbol,
    equal,
    total,
)
from exactmdp.exact.formula import Unbounded
from exactmdp.explain.backups import (
    K_BEFORE,
    K,
    change_name,
    iterates_table,
    kept,
    shown_sweeps,
    sweep_blocks,
)
from exactmdp.explain.comparison import Comparison, lookahead, score_table
from exactmdp.explain.evaluation import is_stochastic, policy_backup
from exactmdp.explain.listing import fits_in_words, in_words, listed_live, others_note, values_listing
from exactmdp.explain.model import model_section
from exactmdp.explain.numerals import CELL_BITS, WORKING_BITS
from exactmdp.explain.pictures import grid_figure
from exactmdp.explain.plots import convergence_plot
from exactmdp.explain.policy_value import policy_phrase, policy_table
from exactmdp.explain.prose import counted, listed, paragraph, prompt, say, sentences
from exactmdp.explain.rounds import Working
from exactmdp.explain.voice import Functions, Voice
from exactmdp.explain.wording import document, setting, unit

WORKED_SWEEPS, TABLE_SWEEPS, MAX_FULL_SWEEPS = 3, 15, 200


def iterates_document(voice: Voice, answer: Iterates) -> Document:
    question = answer.question
    if question.horizon is not None:
        from exactmdp.explain.horizon import horizon_document

        return horizon_document(voice, answer)
    method = (
        "Iterative policy evaluation"
        if question.policy
        else "Q-value iteration"
        if question.of_q
        else "Value iteration"
    )
    sections = []
    if voice.steps != "none":
        sections = [
            model_section(voice, question.settings, question.policy, "the policy"),
            sweep_method(voice, question),
        ]
        sections += [*sweep_sections(voice, answer), *_greedy(voice, answer), *_distance(voice, answer)]
    until = counted(answer.last.k, "sweep") if question.theta is None else "sweeps"
    task = say(
        "{}, carry out {} of {}{}.",
        setting(voice, question),
        until,
        _lower(method),
        _until(voice, question, " until they change every value by less than "),
    )
    return document(voice, method, task, _summary(voice, answer, _lower(method)), sections)


def _lower(method: str) -> str:
    return method if method.startswith("Q") else method.lower()


def _until(voice: Voice, question: Question, words: str) -> Text:
    theta = question.theta
    return [] if theta is None else say("{}{}", words, _theta(voice, theta))


def _theta(voice: Voice, theta: fmpq) -> Chain:
    return equal(Known(Symbol("θ"), theta), voice.numerals._replace(in_decimals=True).exact(theta))


def _limit(voice: Voice, question: Question) -> Functions:
    return voice.optimal if question.policy is None else voice.of_policy(voice.pi)


def _summary(voice: Voice, answer: Iterates, method: str) -> list[Block]:
    question, k = answer.question, answer.last.k
    of, limit = voice.of_sweep(k), _limit(voice, question)
    whose = (
        say(" for {}", policy_phrase(voice, question))
        if question.policy and not voice.model.is_reward_process
        else ""
    )
    met = question.theta is not None and answer.change is not None and answer.change < question.theta
    parts: list[Text | str] = [
        say(
            "{}, {}{} of {}{} {} the iterate {}.",
            setting(voice, question),
            counted(k, "sweep"),
            " in place" if question.in_place else "",
            method,
            whose,
            "gives" if k == 1 else "give",
            of.name,
        ),
        say(
            "{}.",
            _until(
                voice,
                question,
                "That is the first sweep to change every value by less than "
                if met
                else "No sweep so far has changed every value by less than ",
            ),
        )
        if question.theta
        else "",
    ]
    if answer.distance is not None:
        distance = voice.numerals.stated(
            Known(Row(()), answer.distance), answer.distance, bits=CELL_BITS
        ).links[-1]
        off = say(
            "It is not {}, from which it differs by up to {}{}.",
            limit.name,
            "about " if distance[0] == "≈" else "",
            distance[1],
        )
        parts.append(off if answer.distance else say("It happens to equal {} exactly.", limit.name))
    elif not question.spans:
        parts.append(
            say(
                "It is not {}, which {}.",
                limit.name,
                "is infinite in some state" if answer.limit else "does not exist, since the sum oscillates",
            )
        )
    actions = None if question.spans or voice.model.is_reward_process else answer.best
    if actions and voice.model.live:
        greedy = (
            say("The best actions in {}", of.q_name)
            if question.of_q and k
            else say("The greedy actions for {}", of.name)
        )
        parts.append(
            say("{} are {}.", greedy, in_words(voice, actions) if fits_in_words(voice) else "those below")
        )
    parts.append(say("The values{} are:", unit(voice)))
    blocks: list[Block] = [
        Paragraph(sentences(parts), "Result."),
        *values_listing(voice, of.v, answer.value, actions),
    ]
    if (
        k
        and (question.of_q or voice.style.steps == "none")
        and not voice.model.is_reward_process
        and (states := listed_live(voice))
    ):
        comparison = Comparison(of.q(voice.s, voice.a), answer.q, lambda state, action: None)
        blocks += [
            paragraph("They come from {}:", of.q(voice.s, voice.a)),
            score_table(voice, comparison, states),
        ]
    return blocks


def sweep_method(voice: Voice, question: Question) -> Section:
    now, before = voice.of_sweep(K), voice.of_sweep(K_BEFORE)
    if question.policy:
        backup = policy_backup(voice, before.v(voice.t), is_stochastic(question.policy))
    else:
        backup = voice.best_over_actions(voice.general_backup(before.v(voice.t)))
    rule = equal(now.v(voice.s), backup)
    if question.of_q:
        rule = equal(now.q(voice.s, voice.a), voice.general_backup(before.v(voice.t)))
    opening = "Each sweep backs up every state from the values of the sweep before:"
    if question.horizon is not None:
        opening = "It is the worth of one step plus that of the rest, so we work backwards from the end:"
    elif question.in_place:
        opening = "Each sweep backs up the states in order, in place: a state that has already been backed up gives its new value to the right side of"
    meaning = (
        []
        if question.horizon is None
        else say(
            "Write {} for the {}value with {} steps to go.",
            now.v(voice.s),
            "" if question.policy else "best ",
            K,
        )
    )
    blocks: list[Block] = [
        *policy_table(voice, question),
        Paragraph(sentences([meaning, opening])),
        Equations([Line(rule, tag="1")]),
    ]
    taken = "the policy's average of" if question.policy else voice.by_sense("the largest", "the smallest")
    closing = [
        say("Then {} is {} {}.", now.v(voice.s), taken, now.q(voice.s, voice.a)) if question.of_q else "",
        _start(voice, question),
    ]
    return Section(["The method"], [*blocks, Paragraph(sentences(closing))], given=True)


def _start(voice: Voice, question: Question) -> list[Inline]:
    zero, given = voice.of_sweep(0), {state: value for state, value in question.initial.items() if value}
    chains = [equal(zero.v(state), voice.number(value)) for state, value in given.items()]
    rest = "" if len(given) == len(voice.model.live) else ", and 0 elsewhere"
    start = say("{}{}", listed(chains), rest) if given else [equal(zero.v(voice.s), Num("0"))]
    return say(
        "We start from {}{}.",
        start,
        "; a terminal state holds its own value throughout" if voice.model.terminal else "",
    )


def sweep_sections(voice: Voice, answer: Iterates) -> list[Section]:
    """The first sweeps worked, and the iterates tabulated."""
    question, last = answer.question, answer.last.k
    everything = voice.style.steps == "full"
    worked = range(1, min(last, MAX_FULL_SWEEPS if everything else WORKED_SWEEPS) + 1)
    tabulated = shown_sweeps(last, MAX_FULL_SWEEPS if everything else TABLE_SWEEPS)
    iterates = kept(answer.history(), [*worked, *tabulated])
    if not last or not voice.model.live:
        return []
    # The state to work is one whose backup is not all zeros.
    telling = iterates[worked[-1]]
    states = voice.worked(
        sorted(
            voice.model.live,
            key=lambda s: (
                -len({str(telling.seen(s, t)) for a in voice.model.actions[s] for t in a.successors})
            ),
        )
    )
    blocks = [block for k in worked for block in sweep_blocks(voice, question, iterates[k], states)]
    if len(worked) < last:
        blocks.append(paragraph("The later sweeps go the same way."))
    blocks += others_note(voice)
    table: list[Block] = []
    if voice.model.grid and not question.of_q and not question.spans and not voice.style.states:
        for k in sorted(
            {*worked[:WORKED_SWEEPS], *(k for k in (10,) if k < last), *(worked if everything else ())}
            - {last}
        ):
            table += grid_figure(
                voice,
                lambda state, k=k: iterates[k].value(state, question.order),
                None,
                [voice.of_sweep(k).name],
            )
    if not question.spans and (columns := listed_live(voice)):
        changes = question.horizon is None
        legend = (
            say(", with the largest change {} of {} in each sweep", change_name(K), voice.of_sweep(K).name)
            if changes
            else ""
        )
        table += [
            prompt("Sweep by sweep{}:", legend),
            iterates_table(voice, question, [iterates[k] for k in tabulated], columns, changes),
        ]
        table += convergence_plot(voice, answer) if changes else []
    return [Section(["The sweeps"], blocks), *([Section(["The iterates"], table)] if table else [])]


def _greedy(voice: Voice, answer: Iterates) -> list[Section]:
    question, k = answer.question, answer.last.k
    choosing = [state for state in voice.model.live if len(voice.model.actions[state]) > 1]
    if question.spans or not choosing or (question.of_q and k):
        return []
    of, ahead = voice.of_sweep(k), answer.last.looking_ahead()
    comparison = Comparison(
        voice.general_backup(of.v(voice.t)),
        lambda state: ahead.q(state, question.order),
        lookahead(voice, answer.value, of.v),
        answer.best,
    )
    blocks = [
        prompt("Look one step ahead to {}, and pick the best action in each state:", of.name),
        *Working(voice, question).tables(comparison, choosing),
    ]
    if question.policy is None and isinstance(answer.limit, Optimum) and not question.is_total:
        wrong = [state for state in choosing if not set(answer.best[state]) <= set(answer.limit.best[state])]
        blocks.append(
            paragraph("In {} a greedy action is not yet optimal.", voice.states(wrong))
            if wrong
            else paragraph("These actions are already optimal.")
        )
    return [Section(["The greedy policy"], blocks)]


def _distance(voice: Voice, answer: Iterates) -> list[Section]:
    question, k = answer.question, answer.last.k
    if answer.change is None or not voice.model.live:
        return []
    of, limit, numerals = voice.of_sweep(k), _limit(voice, question), voice.numerals
    gap = Over("max", voice.s, Call("abs", (total(of.v(voice.s), Neg(limit.v(voice.s))),)))
    change = Known(change_name(k), answer.change)
    blocks: list[Block] = []
    if (bound := answer.error_bound) is not None and answer.distance is not None:
        gamma = voice.number(question.gamma)
        general = Product(
            (
                Fraction(
                    Known(voice.gamma, question.gamma),
                    total(Num("1"), Neg(Known(voice.gamma, question.gamma))),
                ),
                change,
            )
        )
        numbers = Product(
            (Fraction(gamma, total(Num("1"), Neg(gamma))), numerals.working(change.shown, answer.change))
        )
        chain = numerals.stated(general, bound, numbers, bits=WORKING_BITS)
        blocks += [
            prompt(
                "A sweep shrinks the distance to {} by the factor {}, so the last change bounds the error:",
                limit.name,
                voice.gamma,
            ),
            Equations([Line(Chain(Known(gap, answer.distance), (("≤", chain.first), *chain.links)))]),
        ]
    else:
        blocks.append(paragraph("With no discount, a small change in one sweep gives no bound on the error."))
    if (exact := answer.limit) and (states := listed_live(voice)):
        rows = [[answer.value(s), exact.value(s)] for s in states]
        rows = [
            [
                ours,
                best,
                ours - best
                if isinstance(best, fmpq)
                else Unbounded.MINUS
                if best is Unbounded.PLUS
                else Unbounded.PLUS,
            ]
            for ours, best in rows
        ]
        cells = numerals.tabulating([value for row in rows for value in row])
        body = [
            [[voice.state(s)], *([cells.cell(value)] for value in row)]
            for s, row in zip(states, rows, strict=True)
        ]
        header: list[Text] = [[voice.s], [of.v(voice.s)], [limit.v(voice.s)], ["difference"]]
        blocks += [
            paragraph("Solving exactly shows how far the iterate really is:"),
            Table(header, [body], "lrrr"),
        ]
    return [Section(["How far from the limit?"], blocks)]
