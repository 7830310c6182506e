"""Which document an answer gets. Each kind is imported only when it is needed, to keep the command quick to start."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from exactmdp.answers.answering import Answer
from exactmdp.answers.series import Series
from exactmdp.answers.stationary import Optimum, PolicyValue
from exactmdp.document.blocks import Document
from exactmdp.explain.style import Style
from exactmdp.explain.voice import Voice

if TYPE_CHECKING:
    from exactmdp.answers.iterates import Iterates
    from exactmdp.answers.linear_program import LinearProgram
    from exactmdp.answers.regions import Regions


def derivation(answer: Answer, style: Style) -> Document:
    document = _solution(Voice(answer.question.model, style, answer.question.gamma), answer)
    if style.worksheet:
        from exactmdp.explain.worksheet import worksheet

        return worksheet(document)
    return document


def _solution(voice: Voice, answer: Answer) -> Document:
    question = answer.question
    if isinstance(answer, Series):
        from exactmdp.explain.series import series_document

        return series_document(voice, answer)
    if isinstance(answer, PolicyValue):
        from exactmdp.explain.policy_value import policy_document

        return policy_document(voice, answer)
    if question.method == "lp":
        from exactmdp.explain.programs import program_document

        return program_document(voice, cast("LinearProgram", answer))
    if isinstance(answer, Optimum):
        from exactmdp.explain.optimum import optimum_document

        return optimum_document(voice, answer)
    if question.policy is None and question.spans:
        from exactmdp.explain.regions import regions_document

        return regions_document(voice, cast("Regions", answer))
    from exactmdp.explain.iterates import iterates_document

    return iterates_document(voice, cast("Iterates", answer))
