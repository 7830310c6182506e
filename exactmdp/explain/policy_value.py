"""The worth of one policy: its equations, their solution, and its Q values."""

from exactmdp.answers.question import Question
from exactmdp.answers.stationary import PolicyValue
from exactmdp.document.blocks import Block, Document, Equations, Inline, Line, Section, Table
from exactmdp.document.maths import Known, Product, total
from exactmdp.exact.formula import Unbounded
from exactmdp.explain.evaluation import bellman_equation, is_stochastic, q_definition
from exactmdp.explain.listing import fits_in_words, in_words, listed_live, mix_text, others_note
from exactmdp.explain.model import model_section
from exactmdp.explain.optimum import q_section, stationary_summary
from exactmdp.explain.prose import paragraph, prompt, say
from exactmdp.explain.rounds import Working
from exactmdp.explain.style import BRIEF_STATES
from exactmdp.explain.voice import Voice
from exactmdp.explain.wording import document, quantity, setting


def policy_document(voice: Voice, answer: PolicyValue) -> Document:
    question, model, policy = answer.question, voice.model, answer.question.policy
    assert policy is not None
    opening = say("{} we follow {}.", setting(voice, question), policy_phrase(voice, question))
    actions = None if is_stochastic(policy) else [list(mix) for mix in policy]
    summary = stationary_summary(voice, answer, opening, "", actions)
    if voice.steps == "none":
        sections = q_section(voice, answer)
    else:
        working, of = Working(voice, question), voice.of_policy(voice.pi)
        sections = [
            model_section(voice, question.settings, policy, "the policy"),
            _method(voice, question),
            Section(
                ["The long run" if question.average else "The values"],
                [*working.evaluation(policy, of, answer.worth), *others_note(voice)],
            ),
            *_q_values(voice, answer, working),
        ]
    if len(question.spans) == 1 and model.live and (voice.steps == "full" or len(model.live) <= BRIEF_STATES):
        from exactmdp.explain.policy_range import range_sections

        sentence, more = range_sections(voice, answer)
        summary, sections = [*summary, *sentence], [*sections, *more]
    task = say(
        "{}, find the {} of {}.",
        setting(voice, question),
        quantity(voice, question),
        policy_phrase(voice, question),
    )
    return document(voice, "Policy evaluation", task, summary, sections)


def policy_phrase(voice: Voice, question: Question) -> list[Inline]:
    policy = question.policy
    assert policy is not None
    if voice.model.is_reward_process:
        return ["the process"]
    mixes = [(policy[state], voice.model.actions[state]) for state in voice.model.live]
    if is_stochastic(policy) and all(
        len(mix) == len(actions) and len(set(mix.values())) == 1 for mix, actions in mixes
    ):
        return say("the policy {} that takes each action with equal probability", voice.pi)
    if is_stochastic(policy) or not fits_in_words(voice) or not voice.model.live:
        return say("the given policy {}", voice.pi)
    return say("the policy {} that takes {}", voice.pi, in_words(voice, [list(mix) for mix in policy]))


def policy_table(voice: Voice, question: Question) -> list[Block]:
    """The policy, unless its phrase has already said all of it."""
    policy, states = question.policy, listed_live(voice)
    if not policy or not states or "given" not in str(policy_phrase(voice, question)[0]):
        return []
    rows = [[[voice.state(state)], mix_text(voice, policy, state)] for state in states]
    return [paragraph("The policy {} is:", voice.pi), Table([[voice.s], ["action"]], [rows], "ll")]


def _method(voice: Voice, question: Question) -> Section:
    stochastic, of = is_stochastic(question.policy), voice.of_policy(voice.pi)
    blocks = policy_table(voice, question)
    if question.average:
        from exactmdp.explain.long_run import definitions

        return Section(["The method"], [*blocks, *definitions(voice, stochastic)], given=True)
    blocks += [
        paragraph(
            "The {} {} is the {} of one step plus {} of the next state. That is one linear equation per state, the Bellman equation:",
            *(quantity(voice, question), of.v(voice.s), voice.payoff_word),
            "the expected value" if question.gamma == 1 else say("{} times the expected value", voice.gamma),
        ),
        bellman_equation(voice, stochastic),
    ]
    if not voice.model.is_reward_process:
        blocks += [
            paragraph("Taking action {} once and then following {} is worth", voice.a, voice.pi),
            q_definition(voice),
        ]
    return Section(["The method"], blocks, given=True)


def _q_values(voice: Voice, answer: PolicyValue, working: Working) -> list[Section]:
    question, of = answer.question, voice.of_policy(voice.pi)
    if question.average or voice.model.is_reward_process or not voice.worked():
        return []
    assert question.policy is not None
    blocks: list[Block] = [
        prompt("Put the values into (2):"),
        *working.tables(working.q_comparison(of, answer.worth), voice.model.live),
    ]
    mixed = [
        s
        for s in voice.worked()
        if len(question.policy[s]) > 1 and not any(isinstance(q, Unbounded) for q in answer.q(s))
    ]
    if mixed:
        lines = []
        for state in mixed:
            q, value = answer.q(state), answer.value(state)
            terms = (
                Product((voice.number(p), voice.numerals.working(of.q(state, a), q[a])))
                for a, p in question.policy[state].items()
            )
            lines.append(Line(voice.numerals.stated(Known(of.v(state), value), value, total(*terms))))
        blocks += [
            prompt("Weighted by the policy's probabilities, these give the values back:", lead="Check."),
            Equations(lines),
        ]
    elif not is_stochastic(question.policy):
        blocks.append(
            paragraph(
                "In each state the policy's own action gives {} back, which checks the solution.",
                of.v(voice.s),
            )
        )
    return [Section(["The action values"], blocks)]
