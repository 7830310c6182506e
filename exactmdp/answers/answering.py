"""Which answer a question calls for."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from exactmdp.answers.question import Question
from exactmdp.answers.stationary import Optimum, PolicyValue, Stationary

if TYPE_CHECKING:
    from exactmdp.answers.iterates import Iterates
    from exactmdp.answers.regions import Regions

Answer: TypeAlias = "Stationary | Iterates | Regions"


def answer(question: Question) -> Answer:
    """Each kind of answer is imported only when it is asked for, to keep the command quick to start."""
    if question.policy is None and question.spans:
        from exactmdp.answers.regions import Regions

        return Regions(question)
    if question.command == "iterate" or question.horizon is not None:
        from exactmdp.answers.iterates import Iterates

        return Iterates(question)
    if question.method == "lp":
        from exactmdp.answers.linear_program import LinearProgram

        return LinearProgram(question)
    return Optimum(question) if question.policy is None else PolicyValue(question)
