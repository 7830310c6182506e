"""Where a given policy is optimal, and the deviation that ends it."""

from exactmdp.answers.policy_range import Deviation, exceptional_ends, optimal_ranges
from exactmdp.answers.stationary import PolicyValue
from exactmdp.document.blocks import Block, Paragraph, Results, Section, Text
from exactmdp.exact.roots import Root
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.parts.checks import checks
from exactmdp.explain.parts.gaps import Gaps, definitions, exception
from exactmdp.explain.parts.plots import Stretch, symbol_plot
from exactmdp.explain.points import Points
from exactmdp.explain.prose import listed, say, sentences


class PolicyRange:
    def __init__(self, lesson: Lesson, answer: PolicyValue) -> None:
        self.lesson, self.answer, self.question = lesson, answer, lesson.question
        self.ranges = optimal_ranges(answer) if lesson.choosing else []
        self.ends: list[Root] = []
        for end in (end for found in self.ranges for end in found.span):
            if end and end not in (*self.question.span, *self.ends):
                self.ends.append(end)
        self.points = Points(lesson, self.question, self.ends)
        self.of = lesson.of_policy(lesson.pi)
        self.name = lesson.gain if self.question.average else self.of.v

    def summary(self) -> list[Block]:
        exceptions = [exception(self.lesson, self.points, found, self.name) for found in exceptional_ends(self.answer)]
        text = sentences(*exceptions, self._verdict())
        named = [self.points.stated(point) for point in self.points.named]
        return [
            *([Paragraph(text)] if text else []),
            *([Results(named)] if named and not self.lesson.style.worksheet else []),
        ]

    def dependence(self) -> Section:
        lesson, span = self.lesson, self.question.span
        blocks = [] if self.question.average else checks(lesson, self.of, lesson.worked(), [(span, self.answer.value)])
        blocks += symbol_plot(lesson, self.points, self.name(lesson.s), [Stretch(span, self.answer.value)], self.ends)
        return Section(say("The dependence on {}", self.points.letter), blocks if len(blocks) > 1 else [])

    def optimality(self) -> Section:
        lesson, points, gaps = self.lesson, self.points, Gaps(self.lesson, self.points)
        roots = [points.defined(point) for point in points.named if point.rational is None]
        if self.question.policy and not self.question.average:
            points.abbreviations.name_denominators(map(self.answer.value, lesson.listed))
            points.abbreviations.new_definitions()  # The result has stated these.
            gaps.add(self.question.policy, self.answer.worth, lesson.order, self.ends)
        task = lesson.task("Find the gap of each deviation, and the range on which the policy is optimal.", lines=8)
        blocks = [*task, *gaps.blocks(), Paragraph(sentences(*roots, self._verdict())), *definitions(points)]
        return Section(["Where is the policy optimal?"], blocks if lesson.choosing else [])

    def _verdict(self) -> Text:
        if not self.ranges:
            return (
                say("The policy is not optimal anywhere in the range of {}.", self.points.letter)
                if self.lesson.choosing
                else []
            )
        intervals = listed((self.points.interval(found.span, found.closed) for found in self.ranges), " and for ")
        endings = (
            self._beaten(side, point, deviation)
            for found in self.ranges
            for side, point, deviation in zip(("below", "above"), found.span, (found.before, found.after), strict=True)
        )
        return sentences(say("The policy is optimal for {}.", intervals), *endings)

    def _beaten(self, side: str, point: Root | None, deviation: Deviation | None) -> Text:
        if not point or not deviation:
            return []
        action, state = self.lesson.action(*deviation), self.lesson.state(deviation.state)
        return say("Just {} {}, {} is better in state {}.", side, self.points.show(point), action, state)
