"""Where a given policy is optimal, and the deviation that ends it."""

from functools import partial

from exactmdp.answers.policy_range import Deviation, OptimalRange, exceptional_ends, optimal_ranges
from exactmdp.answers.stationary import PolicyValue
from exactmdp.document.blocks import Block, Paragraph, Section, Table, Text
from exactmdp.exact.roots import Root
from exactmdp.explain.checks import checks
from exactmdp.explain.formulas import Denominators
from exactmdp.explain.gaps import gap_header, gap_rows, gap_rule, gaps_of
from exactmdp.explain.listing import listed_states
from exactmdp.explain.long_run import gain_name
from exactmdp.explain.plots import symbol_plot
from exactmdp.explain.points import Points
from exactmdp.explain.prose import listed, prompt, say, sentences
from exactmdp.explain.voice import Voice


def range_sections(voice: Voice, answer: PolicyValue) -> tuple[list[Block], list[Section]]:
    """What the summary says of the policy's range, and the sections that show it."""
    question, model, of = answer.question, voice.model, voice.of_policy(voice.pi)
    assert question.policy is not None
    chooses = any(len(actions) > 1 for actions in model.actions)
    ranges = optimal_ranges(answer) if chooses else []
    ends: list[Root] = []
    for end in (end for found in ranges for end in found.span):
        if end and end not in (*question.span, *ends):
            ends.append(end)
    points = Points(voice, question, ends)
    name_of = partial(gain_name, voice) if question.average else of.v
    plot = symbol_plot(
        voice,
        question,
        name_of(voice.s),
        [(question.span, [], answer.value)],
        [(end, points.show(end)) for end in ends],
    )
    formulas = [] if question.average else checks(voice, question, [(question.span, of, answer.value)])
    sections = [Section(say("The dependence on {}", points.letter), [*formulas, *plot])] if formulas else []
    exceptions = sentences(points.exception(found, name_of) for found in exceptional_ends(answer))
    if not chooses:
        return [Paragraph(exceptions)] if exceptions else [], [] if voice.steps == "none" else sections
    verdict = sentences([_verdict(points, ranges), *(_endings(points, found) for found in ranges)])
    named = listed(map(points.stated, points.named))
    summary: list[Block] = [
        Paragraph(sentences([exceptions, verdict, say("Here {}.", named) if named else ""]))
    ]
    blocks: list[Block] = []
    if not question.average:
        gaps = gaps_of(voice, question.policy, answer.worth, question.order, model.live)
        denominators = Denominators(map(answer.value, listed_states(voice)), voice.numerals)
        if rows := gap_rows(points, gaps, ends, denominators):
            blocks += [prompt("{}", gap_rule(voice)), Table(gap_header(voice), [rows], "lllll", keys=2)]
    roots = [say("{}.", points.defined(point)) for point in points.named if point.rational is None]
    blocks.append(Paragraph(sentences([*roots, verdict])))
    return summary, [] if voice.steps == "none" else [
        *sections,
        Section(["Where is the policy optimal?"], blocks),
    ]


def _verdict(points: Points, ranges: list[OptimalRange]) -> Text:
    if not ranges:
        return say("The policy is not optimal anywhere in the range of {}.", points.letter)
    return say(
        "The policy is optimal for {}.",
        listed((points.interval(found.span, found.closed) for found in ranges), " and for "),
    )


def _endings(points: Points, found: OptimalRange) -> Text:
    def beaten(side: str, point: Root | None, deviation: Deviation | None) -> Text:
        if not point or not deviation:
            return []
        action, state = points.voice.action(*deviation), points.voice.state(deviation.state)
        return say("Just {} {}, {} is better in state {}.", side, points.show(point), action, state)

    return sentences(
        [beaten("below", found.span.start, found.before), beaten("above", found.span.end, found.after)]
    )
