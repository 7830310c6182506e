"""The optimum for every value of a symbol: the regions, their formulas, and the gaps that decide the thresholds."""

from collections.abc import Sequence
from functools import partial

from exactmdp.answers.regions import AtPoint, Regions
from exactmdp.document.blocks import (
    Block,
    Code,
    Document,
    Paragraph,
    Results,
    Section,
    Table,
    Text,
)
from exactmdp.document.maths import Expr, Known, Num, equal
from exactmdp.exact.formula import GAMMA
from exactmdp.explain.checks import checks
from exactmdp.explain.evaluation import bellman_equation, q_definition, solution
from exactmdp.explain.formulas import Denominators
from exactmdp.explain.gaps import gap_header, gap_rows, gap_rule, gaps_of
from exactmdp.explain.listing import fits_in_words, listed_live, ties_text
from exactmdp.explain.long_run import definitions, gain_name
from exactmdp.explain.model import model_section
from exactmdp.explain.plots import symbol_plot
from exactmdp.explain.points import Points
from exactmdp.explain.prose import capitalised, counted, listed, paragraph, prompt, say, sentences
from exactmdp.explain.voice import Voice
from exactmdp.explain.wording import document, quantity, setting
from exactmdp.solvers.regions import Region

MAX_DETAILED_REGIONS = 12


class RegionPages:
    def __init__(self, voice: Voice, answer: Regions) -> None:
        self.voice, self.answer, self.question = voice, answer, answer.question
        self.points = Points(voice, answer.question, answer.thresholds)
        self.choosing = [state for state in voice.model.live if len(voice.model.actions[state]) > 1]
        plans = [list(region.plan) for region in answer.regions]
        # A policy that comes back keeps its number.
        distinct = list(dict.fromkeys(map(tuple, plans)))
        self.numbers = [distinct.index(tuple(plan)) for plan in plans]

    def name(self, place: int) -> Expr:
        return self.voice.policy(self.numbers[place])

    def interval(self, region: Region) -> Text:
        """A region's range. An end at which its policy or formulas fail is left out."""
        start, end = (
            not point or self.answer.holds_at(region, self.answer.at_end(point)) for point in region.span
        )
        return self.points.interval(region.span, (start, end))

    def summary(self) -> list[Block]:
        voice, answer, points = self.voice, self.answer, self.points
        count, depends = len(answer.regions), "the optimal policy depends on"
        if not self.choosing:
            opening = say("{} there is nothing to choose.", setting(voice, self.question))
        elif count == 1:
            opening = say("{} one policy is optimal throughout.", setting(voice, self.question))
        elif answer.symbol == GAMMA:
            opening = capitalised(
                say(
                    "{} the discount factor {}, whose range splits into {}.",
                    depends,
                    points.letter,
                    counted(count, "region"),
                )
            )
        else:
            opening = say(
                "{} {} {}, whose range splits into {}.",
                setting(voice, self.question),
                depends,
                points.letter,
                counted(count, "region"),
            )
        order = (
            say("Each policy lists its actions in {}.", voice.states(self.choosing))
            if fits_in_words(voice) and len(self.choosing) > 1
            else ""
        )
        blocks: list[Block] = [Paragraph(sentences([opening, order]), "Result.")]
        if self.choosing:
            rows = [
                [self.interval(region), [self.name(place)], self._actions(place)]
                for place, region in enumerate(answer.regions)
            ]
            blocks.append(Table([["range"], ["policy"], ["actions"]], [rows], "lll", keys=0))
        if points.named:
            blocks.append(Results([points.stated(point) for point in points.named]))
        notes = [
            self._blackwell(),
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
        ]
        return [*blocks, *([Paragraph(text)] if (text := sentences(notes)) else [])]

    def _actions(self, place: int) -> Text:
        """All of a small policy; of a larger one, what has changed."""
        voice, regions = self.voice, self.answer.regions
        region = regions[place]
        safe = self.question.gamma != 1 or self.answer.sweeps is not None

        def choice(state: int) -> Text:
            return voice.actions(state, region.best[state] if safe else [region.plan[state]])

        if fits_in_words(voice):
            alone = say(" in state {}", voice.state(self.choosing[0])) if len(self.choosing) == 1 else ""
            return say("{}{}", listed(map(choice, self.choosing), ", "), alone)
        changed = [s for s in self.choosing if not place or region.plan[s] != regions[place - 1].plan[s]]
        moves = listed((say("{} in {}", choice(s), voice.state(s)) for s in changed), ", ", most=40)
        return (
            moves if not place else say("as {}{}{}", self.name(place - 1), ", but " if moves else "", moves)
        )

    def _blackwell(self) -> Text:
        answer, voice = self.answer, self.voice
        if not answer.has_blackwell or not self.choosing:
            return []
        if answer.stops_short_of_one:
            return say(
                "The policy {} is Blackwell optimal: it is optimal for every {} close enough to 1.",
                self.name(len(answer.regions) - 1),
                voice.gamma,
            )
        moves = listed(
            (say("{} in {}", voice.action(s, answer.blackwell[s]), voice.state(s)) for s in self.choosing),
            most=40,
        )
        return say("The Blackwell-optimal policy, for {} close enough to 1, takes {}.", voice.gamma, moves)

    def special(self, region: Region, found: AtPoint) -> Text:
        """What is different exactly at a point."""
        voice = self.voice
        if not self.answer.holds_at(region, found):
            return self.points.exception(
                found, partial(gain_name, voice) if self.question.average else voice.optimal.v
            )
        extra = [sorted({*best} - {*usual}) for best, usual in zip(found.best, region.best, strict=True)]
        ties = ties_text(voice, region.plan, extra)
        return (
            say("At {}, {}.", equal(self.points.letter, self.points.show(found.point)), ties) if ties else []
        )

    def _detailed(self) -> Sequence[tuple[int, Region]]:
        places = list(enumerate(self.answer.regions))
        return (
            places
            if self.voice.style.steps == "full" or len(places) <= MAX_DETAILED_REGIONS
            else [*places[:2], places[-1]]
        )

    def _formula_states(self) -> Sequence[int]:
        voice = self.voice
        return listed_live(voice) if voice.style.steps == "none" or voice.steps == "full" else voice.worked()

    def formulas(self) -> Section:
        voice, question, blocks = self.voice, self.question, list[Block]()
        states = self._formula_states()
        for place, region in self._detailed():
            of, number = voice.of_policy(self.name(place)), Num(str(self.numbers[place]))
            entries = [
                (
                    Known(gain_name(voice, s) if question.average else of.v(s), region.value(s)),
                    region.value(s),
                )
                for s in states
            ]
            opening = prompt(
                "For {}, {} {}:",
                self.interval(region),
                self.name(place),
                "has the gain" if question.average else "is worth",
            )
            blocks += [opening, *solution(voice, entries, number if len(self.answer.regions) > 1 else None)]
        if (
            len(self._detailed()) < len(self.answer.regions)
            or len(states) < len(voice.model.live)
            and not voice.style.states
        ):
            blocks.append(
                paragraph("{} and {} give the other formulas.", Code("--steps full"), Code("--format json"))
            )
        if voice.steps != "none" and not question.average:
            everywhere = [
                (region.span, voice.of_policy(self.name(place)), region.value)
                for place, region in enumerate(self.answer.regions)
            ]
            blocks += checks(voice, question, everywhere)
        return Section(
            say(
                "The {} as a function of {}",
                "gain" if question.average else voice.payoff_word,
                self.points.letter,
            ),
            blocks if states else [],
        )

    def thresholds(self) -> Section:
        voice, answer, points = self.voice, self.answer, self.points
        blocks = [] if self.question.average else self._gaps()
        for place, (point, found) in enumerate(zip(answer.thresholds, answer.at_thresholds, strict=True)):
            if len(answer.regions) <= MAX_DETAILED_REGIONS or voice.style.steps == "full" or not place:
                left, right = answer.regions[place : place + 2]
                root = say("{}.", points.defined(point)) if point.rational is None else ""
                holding = [
                    self.name(p)
                    for p, region in ((place, left), (place + 1, right))
                    if answer.holds_at(region, found)
                ]
                who = (
                    say("At {} both {} and {} are optimal.", points.show(point), *holding)
                    if len(holding) == 2
                    else say("At {} itself {} is optimal.", points.show(point), *holding)
                    if holding
                    else self.special(left, found)
                )
                blocks.append(Paragraph(sentences([root, who])))
        touches = [
            self.special(region, found)
            for region, found in answer.special_points
            if answer.holds_at(region, found)
        ]
        if text := sentences(touches):
            blocks.append(Paragraph(sentences([text, "A tie at a single point is not a switch."])))
        blocks += (
            [Results(late)]
            if (late := [points.stated(point) for point in points.named if point not in answer.thresholds])
            else []
        )
        name = gain_name(voice, voice.s) if self.question.average else voice.optimal.v(voice.s)
        stretches = [
            (region.span, [self.name(place)], region.value) for place, region in enumerate(answer.regions)
        ]
        blocks += symbol_plot(
            voice,
            self.question,
            name,
            stretches,
            [(point, points.show(point)) for point in answer.thresholds],
        )
        return Section(
            say("Which policy is optimal for which {}?", points.letter), blocks if self.choosing else []
        )

    def _gaps(self) -> list[Block]:
        voice, groups, named = self.voice, [], False
        for place, region in self._detailed():
            gaps = gaps_of(
                voice, voice.model.policy_of(region.plan), region.worth, region.order, voice.model.live
            )
            label = Num(str(self.numbers[place])) if len(self.answer.regions) > 1 else None
            denominators = Denominators(map(region.value, self._formula_states()), voice.numerals, label)
            ends = [end for end in region.span if end and end in self.answer.thresholds]
            if rows := gap_rows(self.points, gaps, ends, denominators):
                groups.append(
                    [[[self.name(place)] if not index else [], *row] for index, row in enumerate(rows)]
                )
        which = "A region ends where a gap changes sign" + (
            "; these are the gaps that do:" if voice.steps != "full" else ":"
        )
        return (
            [
                prompt("{} {}", gap_rule(voice), which),
                Table([[voice.pi], *gap_header(voice)], groups, "llllll", keys=3),
            ]
            if groups
            else []
        )

    def method(self) -> Section:
        voice, letter = self.voice, self.points.letter
        if self.question.average:
            closing = paragraph(
                "With {} left as a symbol these are formulas, and policy iteration compares them exactly.",
                letter,
            )
            return Section(["The method"], [*definitions(voice, stochastic=False), closing], given=True)
        of = voice.of_policy(voice.pi)
        blocks = [
            paragraph(
                "The {} {} of a policy {} solves one linear equation per state,",
                quantity(voice, self.question),
                of.name,
                voice.pi,
            ),
            bellman_equation(voice),
            paragraph("and deviating to action {} for one step is worth", voice.a),
            q_definition(voice),
            paragraph("We leave {} as a symbol, so both are quotients of polynomials in it.", letter),
        ]
        return Section(["The method"], blocks, given=True)


def regions_document(voice: Voice, answer: Regions) -> Document:
    question = answer.question
    if answer.sweeps is not None:
        from exactmdp.explain.piecewise import piecewise_document

        return piecewise_document(voice, answer)
    pages = RegionPages(voice, answer)
    summary = pages.summary()
    if voice.steps == "none":
        sections = [pages.formulas()]
    else:
        sections = [
            model_section(voice, question.settings),
            pages.method(),
            pages.formulas(),
            pages.thresholds(),
        ]
    task = say(
        "{}, find the optimal policy for {}.", setting(voice, question), pages.points.interval(question.span)
    )
    return document(voice, "Thresholds", task, summary, [section for section in sections if section.blocks])
