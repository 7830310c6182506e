"""The gaps Q − V of a policy as formulas, and where each says that its deviation does not pay."""

from collections.abc import Sequence
from itertools import groupby

from exactmdp.document.blocks import Strong, Text
from exactmdp.document.maths import Expr, Neg, total
from exactmdp.exact.formula import Number, Unbounded
from exactmdp.exact.order import Order, Span, pieces
from exactmdp.exact.ring import Ring
from exactmdp.exact.roots import Root
from exactmdp.explain.formulas import Denominators
from exactmdp.explain.points import Points
from exactmdp.explain.prose import listed, say
from exactmdp.explain.voice import Functions, Voice
from exactmdp.model.model import Policy
from exactmdp.solvers.policy_iteration import Valued

Gaps = dict[tuple[int, int], Number]


def gaps_of(voice: Voice, policy: Policy, worth: Valued, order: Order, states: Sequence[int]) -> Gaps:
    """The finite gap of each deviation in these states."""
    gaps = {}
    for state in states:
        if len(voice.model.actions[state]) > 1 and not isinstance(
            value := worth.value(state, order), Unbounded
        ):
            for action, q in enumerate(worth.q(state, order)):
                if list(policy[state]) != [action] and not isinstance(q, Unbounded):
                    gaps[state, action] = q - value
    return gaps


def gap_name(voice: Voice, of: Functions) -> Expr:
    return total(of.q(voice.s, voice.a), Neg(of.v(voice.s)))


def gap_rule(voice: Voice) -> Text:
    return say(
        "A policy is optimal when no single deviation {}, that is, when every gap {} is {} zero.",
        *(
            voice.by_sense("gains", "saves"),
            gap_name(voice, voice.of_policy(voice.pi)),
            voice.by_sense("at most", "at least"),
        ),
    )


def harmless_spans(points: Points, gap: Number) -> list[Span]:
    """Where a gap does not favour its deviation."""
    fraction = Ring((points.symbol,)).split(gap)
    signs = pieces(
        lambda order: order.sense * order.sign(*fraction) <= 0,
        points.question.span,
        points.voice.model.minimises,
    )
    runs = [list(run) for harmless, run in groupby(signs, key=lambda piece: piece.outcome) if harmless]
    return [Span(run[0].span.start, run[-1].span.end) for run in runs]


def is_decisive(points: Points, gap: Number, ends: Sequence[Root]) -> bool:
    """Whether the gap changes sign at one of these points."""
    numerator = Ring((points.symbol,)).split(gap).numerator
    return any(end.sign_beside(numerator, -1) != end.sign_beside(numerator, +1) for end in ends)


def gap_rows(
    points: Points, gaps: Gaps, ends: Sequence[Root], denominators: Denominators
) -> list[list[Text]]:
    """s, a, the gap, and where it is harmless. A brief derivation keeps the decisive gaps and the worked states."""
    voice, rows = points.voice, []
    for (state, action), gap in gaps.items():
        decisive = is_decisive(points, gap, ends)
        if decisive or voice.steps == "full" or state in voice.style.states:
            where = listed(map(points.roughly, harmless_spans(points, gap)), "; ") or ["on no interval"]
            mark: Text = ["← ", Strong("decisive")] if decisive else []
            rows.append(
                [
                    [voice.state(state)],
                    [voice.action(state, action)],
                    [denominators.show(gap)],
                    where if gap else ["always 0"],
                    mark,
                ]
            )
    return rows


def gap_header(voice: Voice) -> list[Text]:
    return [
        [voice.s],
        [voice.a],
        [gap_name(voice, voice.of_policy(voice.pi))],
        [f"{voice.by_sense('at most', 'at least')} zero"],
        [],
    ]
