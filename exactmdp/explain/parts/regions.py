"""The regions of a symbol with their policies, as they stand first on the page."""

from exactmdp.answers.regions import AtPoint, Regions
from exactmdp.document.blocks import Block, Paragraph, Results, Table, Text
from exactmdp.document.maths import Expr, equal
from exactmdp.exact.formula import GAMMA
from exactmdp.explain.lesson import Lesson
from exactmdp.explain.parts.gaps import exception
from exactmdp.explain.parts.listing import ties_text
from exactmdp.explain.parts.pictures import Panel, grid_figures
from exactmdp.explain.points import Points
from exactmdp.explain.prose import counted, listed, say, sentences
from exactmdp.solvers.regions import Region

MAX_MOVES, MAX_MAPS = 40, 12


class RegionList:
    """Regions are known by their places from the left. A policy that comes back keeps its number."""

    def __init__(self, lesson: Lesson, answer: Regions) -> None:
        self.lesson, self.answer = lesson, answer
        self.points = Points(lesson, lesson.question, answer.thresholds)
        plans = [tuple(region.plan) for region in answer.regions]
        self.numbers = [list(dict.fromkeys(plans)).index(plan) for plan in plans]
        self.first_places = [plans.index(plan) for plan in dict.fromkeys(plans)]

    def name(self, place: int) -> Expr:
        return self.lesson.policy(self.numbers[place])

    def interval(self, region: Region) -> Text:
        """A region's range. An end at which its policy or its formulas fail is left out."""
        start, end = (not point or self.answer.holds_at(region, self.answer.at_end(point)) for point in region.span)
        return self.points.interval(region.span, (start, end))

    def summary(self) -> list[Block]:
        lesson, answer, points = self.lesson, self.answer, self.points
        maps = self._maps()
        blocks: list[Block] = [
            Paragraph(self._opening(), "Result."),
            *([self._table(bool(maps))] if lesson.choosing else []),
        ]
        blocks += (
            [Results([points.stated(point) for point in points.named])]
            if points.named and not lesson.style.worksheet
            else []
        )
        notes = sentences(
            self._blackwell() if answer.has_blackwell and lesson.choosing else "",
            *(
                say("For {}: {}", self.interval(region), fault)
                for region in answer.regions
                if (fault := answer.without_limit(region))
            ),
            *(
                self.special(region, found)
                for region, found in answer.special_points
                if not answer.holds_at(region, found)
            ),
        )
        return [*blocks, *([Paragraph(notes)] if notes else []), *maps]

    def _opening(self) -> Text:
        lesson, regions = self.lesson, counted(len(self.answer.regions), "region")
        if not lesson.choosing:
            return lesson.say("{setting}, there is nothing to choose.")
        if len(self.answer.regions) == 1:
            return lesson.say("{setting}, one policy is optimal throughout.")
        if self.answer.symbol == GAMMA:
            return lesson.say(
                "The optimal policy depends on the discount factor {gamma}, whose range splits into {}.", regions
            )
        return lesson.say(
            "{setting}, the optimal policy depends on {}, whose range splits into {}.", self.points.letter, regions
        )

    def _choices(self, region: Region) -> list[list[int]]:
        """With no discount, a tied action is not always safe to take for ever."""
        return [
            [action] if self.lesson.discount == 1 else list(best)
            for action, best in zip(region.plan, region.best, strict=True)
        ]

    def _maps(self) -> list[Block]:
        panels = [
            Panel([self.name(place)], None, self._choices(self.answer.regions[place])) for place in self.first_places
        ]
        return (
            grid_figures(self.lesson, "The optimal policies", panels)
            if len(panels) <= MAX_MAPS and self.lesson.choosing
            else []
        )

    def _table(self, has_maps: bool) -> Table:
        """A column for each state of a small model; for a larger one, what changes from region to region."""
        lesson, regions = self.lesson, self.answer.regions

        def changes(place: int) -> list[Text]:
            choices = self._choices(regions[place])
            if lesson.is_small:
                return [lesson.actions(state, choices[state]) for state in lesson.choosing]
            changed = [s for s in lesson.choosing if not place or regions[place].plan[s] != regions[place - 1].plan[s]]
            moves = listed(
                (say("{} in {}", lesson.actions(s, choices[s]), lesson.state(s)) for s in changed), ", ", MAX_MOVES
            )
            if not place:
                return [["as on the map"] if has_maps else moves]
            return [say("as {}{}{}", self.name(place - 1), ", but " if moves else "", moves)]

        names: list[Text] = (
            [say("in state {}", lesson.state(s)) for s in lesson.choosing] if lesson.is_small else [["actions"]]
        )
        rows = [[self.interval(region), [self.name(place)], *changes(place)] for place, region in enumerate(regions)]
        return Table(
            [["range"], ["policy"], *names], [rows], "l" * (2 + len(names)), keys=0 if lesson.style.worksheet else 2
        )

    def _blackwell(self) -> Text:
        lesson = self.lesson
        if lesson.question.stops_short_of_one:
            return lesson.say(
                "The policy {} is Blackwell optimal: it is optimal for every {gamma} close enough to 1.", self.name(-1)
            )
        moves = lesson.moves(self.answer.blackwell, lesson.choosing, MAX_MOVES)
        return lesson.say("The Blackwell-optimal policy, for {gamma} close enough to 1, takes {}.", moves)

    def special(self, region: Region, found: AtPoint) -> Text:
        """What is different exactly at a point."""
        lesson = self.lesson
        if not self.answer.holds_at(region, found):
            return exception(lesson, self.points, found, lesson.gain if lesson.question.average else lesson.optimal.v)
        extra = [sorted({*best} - {*usual}) for best, usual in zip(found.best, region.best, strict=True)]
        ties = ties_text(lesson, region.plan, extra)
        return say("At {}, {}.", equal(self.points.letter, self.points.show(found.point)), ties) if ties else []
