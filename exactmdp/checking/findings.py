"""Claims with their verdicts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from exactmdp.answers.question import Question
from exactmdp.checking.claimed import RIGHT, VERDICTS, Claimed, Exact, Verdict
from exactmdp.checking.key import Key, Place, Solution
from exactmdp.exact.formula import Number

# The probability of each action that a policy takes in one state.
Mix: TypeAlias = Mapping[int, Number]


class Choice(NamedTuple):
    """One or more actions of a state, and how they are written."""

    actions: Sequence[int]
    text: str


class Finding(NamedTuple):
    """`solution` is the one that settles the claim. `within` names the round or region that it belongs to."""

    place: Place
    claimed: Claimed | Choice
    exact: Exact | Choice | None
    verdict: Verdict
    solution: Solution
    causes: tuple[str, ...] = ()
    within: str = ""

    @property
    def is_right(self) -> bool:
        return self.verdict in RIGHT


class Entry(NamedTuple):
    """`number` counts from 0. `note` says which default options its own `given` set aside."""

    number: int
    question: Question
    findings: Sequence[Finding]
    note: str = ""


class Script(NamedTuple):
    """One answer file. `faults` say what in it could not be marked."""

    name: str
    entries: Sequence[Entry] = ()
    faults: Sequence[str] = ()

    @property
    def findings(self) -> list[Finding]:
        return [finding for entry in self.entries for finding in entry.findings]

    @property
    def is_right(self) -> bool:
        return not self.faults and all(finding.is_right for finding in self.findings)

    @property
    def status(self) -> str:
        if self.faults:
            return "partly marked" if self.entries else "unreadable"
        return "right" if self.is_right else "not right"

    @property
    def notes(self) -> list[str]:
        return [entry.note for entry in self.entries if entry.note]

    @property
    def counts(self) -> dict[str, int]:
        verdicts = [finding.verdict for finding in self.findings]
        return {verdict: verdicts.count(verdict) for verdict in VERDICTS}

    @property
    def causes(self) -> list[str]:
        return list(dict.fromkeys(cause for finding in self.findings for cause in finding.causes))


def judged(key: Key, place: Place, claimed: Claimed) -> Finding:
    """A claim must hold on the whole range, so its worst verdict counts."""
    findings = [
        Finding(place, claimed, exact, claimed.verdict(exact), solution)
        for exact, solution in zip(key.numbers(place), key.solutions, strict=False)
    ]
    return max(findings, key=lambda finding: VERDICTS.index(finding.verdict))


def remoteness(claimed: Claimed, exact: Exact) -> tuple[int, bool, object]:
    """An order in which the number that was meant comes first."""
    distance = claimed.distance(exact)
    return VERDICTS.index(claimed.verdict(exact)), distance is None, distance or 0
