"""The optimum for every value of a symbol: the regions, their formulas, and the gaps that decide the thresholds."""

from collections.abc import Sequence

from exactmdp.answers.regions import Regions
from exactmdp.document.blocks import Block, Document, Equations, Line, Paragraph, Results, Section, Table, Text
from exactmdp.document.maths import equal
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.pages import piecewise
from exactmdp.explain.parts.checks import checks
from exactmdp.explain.parts.evaluation import Evaluator, bellman_equation, q_definition
from exactmdp.explain.parts.gaps import Gaps, definitions
from exactmdp.explain.parts.long_run import definitions as long_run_definitions
from exactmdp.explain.parts.model import model_section
from exactmdp.explain.parts.plots import Stretch, symbol_plot
from exactmdp.explain.parts.regions import RegionList
from exactmdp.explain.parts.rounds import evaluation
from exactmdp.explain.prose import listed, say, sentences
from exactmdp.solvers.total import Total

MAX_DETAILED_REGIONS = 12


def explain(lesson: Lesson, answer: Regions) -> Document:
    if answer.sweeps is not None:
        return piecewise.explain(lesson, answer)
    pages = RegionPages(lesson, answer)
    summary, sections = pages.summary(), [pages.formulas()]
    if lesson.steps != "none":
        sections = [model_section(lesson), pages.method(), pages.equations(), *sections, pages.thresholds()]
    task = lesson.say("{setting}, find the optimal policy for {}.", pages.points.interval(lesson.question.span))
    return lesson.document("Optimal policies and thresholds", task, summary, sections)


class RegionPages(RegionList):
    @property
    def detailed(self) -> Sequence[int]:
        """The places of the regions that are worked: all of a few, or the first two and the last."""
        count = len(self.answer.regions)
        return range(count) if self.lesson.style.steps == "full" or count <= MAX_DETAILED_REGIONS else [0, 1, count - 1]

    def method(self) -> Section:
        lesson, letter = self.lesson, self.points.letter
        if lesson.question.average:
            closing = lesson.paragraph(
                "With {} left as a symbol these are formulas, and policy iteration compares them exactly.", letter
            )
            return Section(["The method"], [*long_run_definitions(lesson, stochastic=False), closing], given=True)
        blocks: list[Block] = [
            lesson.paragraph(
                "The {quantity} {} of a policy {pi} solves one linear equation per state,",
                lesson.of_policy(lesson.pi).name,
            ),
            bellman_equation(lesson),
            lesson.paragraph("and deviating to action {a} for one step is worth"),
            q_definition(lesson),
            lesson.paragraph("We leave {} as a symbol, so both are quotients of polynomials in it.", letter),
        ]
        return Section(["The method"], blocks, given=True)

    def equations(self) -> Section:
        """With --steps full, the working for each policy whose values do not hang on the sign of a gain."""
        lesson, evaluator, blocks = self.lesson, Evaluator(self.lesson), list[Block]()
        for place in self.first_places if lesson.style.steps == "full" else ():
            region, name = self.answer.regions[place], self.name(place)
            if not isinstance(region.worth, Total) or not region.worth.chain.classes:
                policy = lesson.model.policy_of(region.plan)
                blocks.append(lesson.paragraph("Take the policy {}.", equal(name, lesson.choices(region.plan))))
                blocks += evaluation(evaluator, policy, lesson.of_policy(name), region.worth)
        return Section(["The equations"], blocks)

    def formulas(self) -> Section:
        lesson, regions, average = self.lesson, self.answer.regions, self.lesson.question.average
        changing = sorted(
            lesson.listed, key=lambda s: len({regions[place].value(s) for place in self.detailed}), reverse=True
        )
        states = lesson.listed if lesson.style.steps == "none" else lesson.worked(changing)
        blocks = self._of_one_state(*states) if len(states) == 1 else self._by_policy(states)
        blocks[:0] = lesson.task(
            "For each policy that could be optimal, solve its equations with {} as a symbol.",
            self.points.letter,
            lines=12,
        )
        if len(self.detailed) < len(regions) or (len(states) < len(lesson.live) and not lesson.style.states):
            blocks.append(lesson.paragraph("{`--steps full`} and {`--format json`} give the other formulas."))
        if lesson.steps != "none" and not average:
            blocks += checks(lesson, lesson.optimal, states, [(region.span, region.value) for region in regions])
        title = say("The {} as a function of {}", "gain" if average else lesson.payoff_word, self.points.letter)
        return Section(title, blocks if states else [])

    def _by_policy(self, states: Sequence[int]) -> list[Block]:
        """A policy that comes back with the same formulas is not restated."""
        lesson, regions, average = self.lesson, self.answer.regions, self.lesson.question.average
        alike: dict[tuple[object, ...], list[int]] = {}
        for place in self.detailed:
            alike.setdefault((self.numbers[place], *map(regions[place].value, states)), []).append(place)
        blocks: list[Block] = []
        for first, *rest in alike.values():
            name = lesson.gain if average else lesson.of_policy(self.name(first)).v
            entries = [(name(state), regions[first].value(state)) for state in states]
            where = listed((self.interval(regions[place]) for place in (first, *rest)), " and for ")
            blocks.append(
                lesson.paragraph("For {}, {} {}:", where, self.name(first), "has the gain" if average else "is worth")
            )
            blocks.append(
                Equations([Line(chain) for chain in self.points.abbreviations.stated(entries, self.numbers[first])])
            )
        return blocks

    def _of_one_state(self, state: int) -> list[Block]:
        lesson, abbreviations, rows = self.lesson, self.points.abbreviations, list[list[Text]]()
        for place in self.detailed:
            region = self.answer.regions[place]
            abbreviations.name_denominators([region.value(state)], self.numbers[place])
            rows.append(
                [self.interval(region), [self.name(place)], [abbreviations.numerals.exact(region.value(state))]]
            )
        name = lesson.gain(state) if lesson.question.average else lesson.optimal.v(state)
        table = Table([["range"], ["policy"], [name]], [[row] for row in rows], "lll", keys=2)
        opening = lesson.paragraph("In state {}, the optimal policy of each range gives:", lesson.state(state))
        return [opening, table, *definitions(self.points)]

    def thresholds(self) -> Section:
        lesson, answer, points = self.lesson, self.answer, self.points
        at_thresholds = self._at_thresholds()
        gaps = Gaps(lesson, points)
        for number in () if lesson.question.average else dict.fromkeys(self.numbers[place] for place in self.detailed):
            own = [region for region, its in zip(answer.regions, self.numbers, strict=True) if its == number]
            ends = [end for region in own for end in region.span if end and end in answer.thresholds]
            gaps.add(lesson.model.policy_of(own[0].plan), own[0].worth, own[0].order, ends, number)
        changes = (
            self._change(place) for place in self.detailed if place and not gaps.decides(answer.thresholds[place - 1])
        )
        blocks = lesson.task(
            "Compare the candidates. Find where the best one changes, exactly, and who is optimal there.", lines=10
        )
        blocks += [*gaps.blocks(), *definitions(points)]
        blocks += [Paragraph(text)] if (text := sentences(*changes, at_thresholds)) else []
        touches = (
            self.special(region, found) for region, found in answer.special_points if answer.holds_at(region, found)
        )
        if text := sentences(*touches):
            blocks.append(Paragraph(sentences(text, "A tie at a single point is not a switch.")))
        if late := [points.stated(point) for point in points.named if point not in answer.thresholds]:
            blocks.append(Results(late))
        name = lesson.gain(lesson.s) if lesson.question.average else lesson.optimal.any_v
        stretches = [
            Stretch(region.span, region.value, [self.name(place)]) for place, region in enumerate(answer.regions)
        ]
        blocks += symbol_plot(lesson, points, name, stretches, answer.thresholds)
        return Section(say("Which policy is optimal for which {}?", points.letter), blocks if lesson.choosing else [])

    def _change(self, place: int) -> Text:
        """A threshold that no gap explains, by the values on its two sides."""
        lesson, (left, right) = self.lesson, self.answer.regions[place - 1 : place + 1]
        point, name = self.answer.thresholds[place - 1], lesson.gain if lesson.question.average else lesson.optimal.v
        for state in (state for state in lesson.live if left.value(state) != right.value(state)):
            meet = all(self.answer.holds_at(side, self.answer.at_end(point)) for side in (left, right))
            sides = [self.points.abbreviations.numerals.exact(side.value(state)) for side in (left, right)]
            ending = ", which are equal there" * meet
            return say("At {}, {} passes from {} to {}{}.", self.points.show(point), name(state), *sides, ending)
        return []

    def _at_thresholds(self) -> Text:
        """What each irrational threshold is a root of, and who is optimal there."""
        answer, places = self.answer, range(len(self.answer.thresholds))
        roots = [
            self.points.defined(point)
            for place in places
            if place in self.detailed and (point := answer.thresholds[place]).rational is None
        ]
        holding = [
            [
                self.name(side)
                for side in (place, place + 1)
                if answer.holds_at(answer.regions[side], answer.at_thresholds[place])
            ]
            for place in places
        ]
        if len(holding) > 1 and all(len(names) == 2 for names in holding):
            return sentences(*roots, "At each threshold the policies on both sides are optimal.")
        verdicts = {2: "At {} both {} and {} are optimal.", 1: "At {} itself, the formulas of {} hold."}
        who = (
            say(verdicts[len(names)], self.points.show(found.point), *names) if names else self.special(region, found)
            for names, region, found in zip(holding, answer.regions, answer.at_thresholds, strict=False)
        )
        return sentences(*roots, *who)
