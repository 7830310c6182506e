"""Iterates and finite horizons with a symbol: each V_k(s) piece by piece."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby, islice

from exactmdp.answers.regions import Regions
from exactmdp.document.blocks import Block, Document, Paragraph, Results, Section, Table, Text
from exactmdp.document.maths import Known, equal
from exactmdp.exact.order import Span
from exactmdp.explain.backups import seen_value
from exactmdp.explain.iterates import MAX_FULL_SWEEPS, WORKED_SWEEPS, sweep_method
from exactmdp.explain.listing import listed_live, omissions, others_note
from exactmdp.explain.model import model_section
from exactmdp.explain.plots import symbol_plot
from exactmdp.explain.points import Points
from exactmdp.explain.prose import counted, paragraph, prompt, say, sentences
from exactmdp.explain.voice import Voice
from exactmdp.explain.wording import document, quantity, setting
from exactmdp.solvers.regions import Region
from exactmdp.solvers.sweeps import Iterate


def piecewise_document(voice: Voice, answer: Regions) -> Document:
    question, last = answer.question, answer.sweeps or 0
    points, of = Points(voice, question, answer.thresholds), voice.of_sweep(last)
    if question.horizon is None:
        method = "Value iteration"
        opening = say(
            "{}, {} of value iteration {} the iterate {}, which is not {}.",
            setting(voice, question),
            counted(last, "sweep"),
            "gives" if last == 1 else "give",
            of.name,
            voice.optimal.name,
        )
    else:
        method = "Backward induction"
        opening = say(
            "{} the {} {} is {}.",
            setting(voice, question),
            voice.by_sense("greatest", "least"),
            quantity(voice, question),
            of.name,
        )
    count = len(answer.regions)
    shape = (
        say(
            "It has {} in {}, each with its best {}action:",
            counted(count, "piece"),
            points.letter,
            "first " if question.horizon else "",
        )
        if count > 1
        else "One formula holds throughout:"
    )
    summary: list[Block] = [Paragraph(sentences([opening, shape]), "Result.")]
    summary += [
        *_pieces(points, answer.regions, listed_live(voice), worked=False),
        *_definitions(points, 0),
        *omissions(voice),
    ]
    sections = []
    if voice.steps != "none" and last and voice.model.live:
        blocks, known = list[Block](), len(points.named)
        most = min(last, MAX_FULL_SWEEPS if voice.style.steps == "full" else WORKED_SWEEPS)
        for k, regions in enumerate(islice(answer.history(), 1, most + 1), 1):
            lead = (
                f"Sweep {k}." if question.horizon is None else f"{counted(k, 'decision').capitalize()} to go."
            )
            blocks += [
                prompt(
                    "Put {} into (1). The best action on each range gives:",
                    voice.of_sweep(k - 1).name,
                    lead=lead,
                )
            ]
            blocks += _pieces(points, regions, voice.worked(), worked=True)
        blocks += [
            *([paragraph("The rest goes the same way.")] if most < last else []),
            *others_note(voice),
            *_definitions(points, known),
        ]
        roots = [say("{}.", points.defined(point)) for point in points.named if point.rational is None]
        blocks += (
            [paragraph("A piece ends where two actions are worth the same. {}", sentences(roots))]
            if count > 1
            else []
        )
        stretches = [(region.span, (), region.value) for region in answer.regions]
        blocks += symbol_plot(
            voice,
            question,
            of.v(voice.s),
            stretches,
            [(point, points.show(point)) for point in answer.thresholds],
        )
        sections = [
            model_section(voice, question.settings),
            sweep_method(voice, question),
            Section(["Piece by piece"], blocks),
        ]
    task = say("{}, find {} for {}.", setting(voice, question), of.name, points.interval(question.span))
    return document(voice, method, task, summary, sections)


def _pieces(points: Points, regions: Sequence[Region], states: Sequence[int], worked: bool) -> list[Block]:
    """For each state, a row for each longest range on which it has one formula and one best action."""
    voice, groups = points.voice, []
    for state in states:
        rows: list[list[Text]] = []
        for (value, best), run in groupby(
            regions, key=lambda r: (r.value(state), r.best[state] if r.best else ())
        ):
            first, *rest = run
            iterate = first.worth
            assert isinstance(iterate, Iterate)
            working = (
                [
                    voice.backup(
                        voice.model.actions[state][best[0]], partial(seen_value, voice, iterate, state)
                    )
                ]
                if worked
                else []
            )
            chain = equal(
                Known(voice.of_sweep(iterate.k).v(state), value), *working, voice.numerals.exact(value)
            )
            span = Span(first.span.start, [first, *rest][-1].span.end)
            rows.append(
                [
                    [] if rows else [voice.state(state)],
                    points.interval(span),
                    voice.actions(state, best),
                    [chain],
                ]
            )
        groups.append(rows)
    return [Table([["state"], ["range"], ["action"], ["value"]], groups, "llll")] if groups else []


def _definitions(points: Points, known: int) -> list[Block]:
    new = points.named[known:]
    return [paragraph("The ranges end at:"), Results([points.stated(point) for point in new])] if new else []
