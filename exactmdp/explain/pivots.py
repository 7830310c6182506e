"""The pivots of the simplex method: listed, or on request with every tableau."""

from collections.abc import Sequence

from exactmdp.answers.linear_program import LinearProgram
from exactmdp.document.blocks import Block, Code, Section, Table, Text
from exactmdp.document.maths import Bold, Expr, Num, Script, Symbol
from exactmdp.explain.prose import listed, paragraph, prompt, say
from exactmdp.explain.voice import Voice
from exactmdp.solvers.simplex import Step


def pivots(voice: Voice, answer: LinearProgram, names: Sequence[Expr]) -> Section:
    title = ["The simplex method"]
    if not answer.by_simplex:
        return Section(
            title,
            [
                paragraph(
                    "A tableau of this size cannot be read. A basis is a policy, and policy iteration finds the optimal one."
                )
            ],
        )

    def name(variable: int) -> Expr:
        return (
            names[variable]
            if variable < len(names)
            else Script(Symbol("w"), Num(str(variable - len(names) + 1)))
        )

    steps = list(answer.steps())
    if steps[0].tableau.first_phase:
        start = say(
            "A first phase gives each constraint an artificial variable {}, and minimises their sum to find a feasible basis.",
            Script(Symbol("w"), Symbol("i")),
        )
    else:
        start = say(
            "Any deterministic policy gives a feasible basis. We start from {}.",
            listed(map(name, steps[0].tableau.basis)),
        )
    rule = "The variable with the best reduced cost enters; if it would enter at 0, Bland's rule chooses instead, so the method cannot cycle."
    blocks: list[Block] = [prompt("{} {}", start, rule)]
    taken = [(tableau, pivot) for tableau, pivot in steps if pivot]
    if voice.style.steps == "full":
        for tableau, pivot in steps:
            phase = "First phase." if tableau.first_phase else ""
            move = (
                say("{} enters and {} leaves:", name(pivot[1]), name(tableau.basis[pivot[0]]))
                if pivot
                else "No reduced cost can improve the objective:"
            )
            blocks += [
                paragraph("{}", move, lead=phase),
                _tableau(voice, Step(tableau, pivot), [name(v) for v in tableau.basis], names),
            ]
        return Section(title, blocks)
    if taken:
        after = [tableau.pivoted(*pivot) for tableau, pivot in taken]
        numerals = voice.numerals.tabulating([tableau.prices[-1] for tableau in after])
        rows: list[list[Text]] = [
            [
                [str(number)],
                [name(entering)],
                [name(tableau.basis[place])],
                [numerals.cell(-new.prices[-1])],
                ["first phase"] if tableau.first_phase else [],
            ]
            for number, ((tableau, (place, entering)), new) in enumerate(zip(taken, after, strict=True), 1)
        ]
        blocks.append(Table([["pivot"], ["enters"], ["leaves"], ["objective"], []], [rows], "rllrl"))
    blocks.append(
        paragraph(
            "{} no reduced cost can improve the objective. {} shows the tableaus.",
            "Then" if taken else "Already",
            Code("--steps full"),
        )
    )
    return Section(title, blocks)


def _tableau(voice: Voice, step: Step, basis: Sequence[Expr], names: Sequence[Expr]) -> Table:
    """The pivot is in bold. The last row has the reduced costs, and the objective under the values."""
    tableau, pivot = step
    rows: list[list[Text]] = [
        [
            [basis[place]],
            *(
                [Bold(voice.number(entry)) if pivot == (place, column) else voice.number(entry)]
                for column, entry in enumerate(row)
            ),
        ]
        for place, row in enumerate(tableau.rows)
    ]
    prices: list[Text] = [
        ["reduced cost"],
        *([voice.number(price)] for price in tableau.prices[:-1]),
        [voice.number(-tableau.prices[-1])],
    ]
    return Table(
        [["basis"], *([name] for name in names), ["value"]], [rows, [prices]], "l" + "r" * (len(names) + 1)
    )
