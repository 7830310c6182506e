"""Whether every policy's chain is irreducible, with a policy whose chain is not."""

from exactmdp.document.blocks import Paragraph
from exactmdp.exact.graph import distances
from exactmdp.explain.lesson import Lesson
from exactmdp.solvers.structure import reducible_plan

LEAD = "Ergodicity."


def ergodicity(lesson: Lesson) -> Paragraph:
    process = lesson.question.process
    if not (found := reducible_plan(process.choices)):
        return lesson.paragraph(
            "Every policy's chain is irreducible: under each, every state can reach every other.", lead=LEAD
        )
    plan, start, avoided = found
    if start in lesson.model.terminal:
        return lesson.paragraph(
            "No policy's chain is irreducible, since the run never leaves state {}.", lesson.state(start), lead=LEAD
        )
    reached = distances([[t for t, _ in row.terms] for row in process.following(plan)], [start])
    return lesson.paragraph(
        "Not every policy's chain is irreducible: a policy that takes {} never gets from state {} to state {}.",
        *(lesson.moves(plan, sorted(reached)), lesson.state(start), lesson.state(avoided)),
        lead=LEAD,
    )
