"""The head of a report: how one file, or a whole class, has done."""

from collections import Counter
from collections.abc import Iterator, Sequence

from exactmdp.checking.claimed import VERDICTS
from exactmdp.checking.findings import Script
from exactmdp.document.blocks import Block, Code, Paragraph, Strong, Table
from exactmdp.explain.prose import counted, listed, paragraph
from exactmdp.explain.style import FULL_STATES

MAX_FAULTS_EACH = 3


def file_summary(script: Script) -> Iterator[Block]:
    if script.faults:
        yield Paragraph([Strong("The answers could be marked only in part.")])
        yield from (Paragraph([fault]) for fault in script.faults)
    yield _outcome(script)
    yield from (Paragraph([note]) for note in script.notes)


def _outcome(script: Script) -> Paragraph:
    total, counts = len(script.findings), script.counts
    right = sum(finding.is_right for finding in script.findings)
    tally = listed(f"{count:,} {verdict}" for verdict, count in counts.items() if count)
    close = " A close claim is at most one unit out in its last digit, and is not right." * bool(counts["close"])
    read = " that could be read" * bool(script.faults)
    if total == 1:
        verdict = script.findings[0].verdict
        return paragraph("{}{}", Strong(f"The claim{read} is {'right' if right else verdict}."), close)
    return paragraph("{}: {}.{}", Strong(_share_right(right, total, f"claims{read}")), tally, close)


def _share_right(right: int, total: int, things: str) -> str:
    share = "All" if right == total else f"{right:,} of the" if right else "None of the"
    return f"{share} {total:,} {things} {'are' if right > 1 else 'is'} right"


def class_summary(scripts: Sequence[Script]) -> Iterator[Block]:
    right, statuses = sum(script.is_right for script in scripts), Counter(script.status for script in scripts)
    headline = _share_right(right, len(scripts), "files") + " throughout."
    unmarked = "".join(
        f" {counted(statuses[status], 'file').capitalize()} could {how}."
        for status, how in (("unreadable", "not be marked"), ("partly marked", "be marked only in part"))
        if statuses[status]
    )
    yield paragraph("{}{}", Strong(headline), unmarked)
    rows = [
        [[script.name], [script.status], *([str(n)] if script.entries else [""] for n in script.counts.values())]
        for script in scripts
    ]
    yield Table([["File"], ["Result"], *([verdict.capitalize()] for verdict in VERDICTS)], [rows], "llrrrr")
    for script in scripts:
        yield from (Paragraph([fault]) for fault in script.faults[:MAX_FAULTS_EACH])
        if script.notes:
            yield paragraph("{}: {}", Code(script.name), " ".join(script.notes))
    for cause, count in Counter(cause for script in scripts for cause in script.causes).most_common(FULL_STATES):
        if count > 1:
            yield Paragraph([cause], lead=f"In {count:,} files.")
