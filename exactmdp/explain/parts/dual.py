"""The dual of an MDP's linear program, whose variables are the values, or the gain and the bias."""

from exactmdp.answers.linear_program import LinearProgram
from exactmdp.document.blocks import Block, Equations, Line
from exactmdp.document.maths import Chain, Expr, Known, Over, Product, Relation, Symbol, total
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.notation import fill
from exactmdp.explain.parts.equations import Unknowns
from exactmdp.explain.voice import Which, applied

Z = Symbol("z")


def dual(lesson: Lesson, answer: LinearProgram) -> list[Block]:
    s, t, average, multichain = lesson.s, lesson.t, lesson.question.average, answer.is_multichain
    bound: Relation = "≤" if lesson.model.minimises else "≥"
    value, one_gain = lesson.gain if average else lesson.unknown, fill(lesson.notation.gain)
    values = Unknowns(lesson.numerals, lesson.live, lesson.unknown, answer.value)

    def own(state: Which) -> Expr:
        return (
            lesson.bias(state) if average else values.shown(state) if isinstance(state, int) else lesson.unknown(state)
        )

    def left(state: Which) -> Expr:
        return total(lesson.gain(state) if multichain else one_gain, own(state)) if average else own(state)

    objective = one_gain if average and not multichain else Over("sum", s, Product((applied(lesson.beta, s), value(s))))
    rules = [Chain(left(s), ((bound, lesson.general_backup(own(t))),))]
    rules += [Chain(lesson.gain(s), ((bound, lesson.expectation(lesson.gain(t))),))] if multichain else []
    written = [
        Line(Chain(left(state), ((bound, lesson.backup(action, own)),)), note=[lesson.action(state, index)])
        for state in lesson.worked()
        for index, action in enumerate(lesson.model.actions[state])
    ]
    blocks: list[Block] = [
        lesson.prompt(
            "The dual has a variable for each constraint. It {minimises|maximises} {} subject to, for every state "
            "and action,",
            objective,
        ),
        Equations([Line(rule) for rule in rules]),
    ]
    if written:
        blocks += [lesson.prompt("With the numbers put in{}:", ", the first of these" * multichain), Equations(written)]
    terms = (
        Product((lesson.number(p), lesson.numerals.working(value(state), answer.value(state))))
        for state, p in answer.start.items()
        if p
    )
    working = [total(*terms)] if lesson.works_everything and objective != one_gain else []
    with_h = lesson.say(
        "The optimal gain, with a suitable {} that need not be the bias above,", fill(lesson.notation.bias)
    )
    solution = with_h if average else lesson.say("The optimal value {}", lesson.optimal.name)
    return [
        *blocks,
        lesson.paragraph("{} solves it, and the optimum is the same:", solution),
        Equations([Line(lesson.numerals.stated(Known(Z, answer.objective), answer.objective, *working))]),
    ]
