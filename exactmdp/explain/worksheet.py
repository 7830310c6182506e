"""A derivation as a worksheet: the question, what is given, and blanks where the results go."""

from collections.abc import Iterator, Sequence

from exactmdp.document.blocks import (
    Block,
    Document,
    Emphasis,
    Equations,
    Figure,
    Line,
    Paragraph,
    Results,
    Section,
    Space,
    System,
    Table,
    Text,
)
from exactmdp.document.maths import Blank, Chain, Known


def worksheet(solution: Document) -> Document:
    sections = [
        section._replace(blocks=list(_given(section.blocks) if section.given else _blanked(section.blocks)))
        for section in solution.sections
    ]
    displays = [block for block in solution.summary if not isinstance(block, Paragraph)]
    answer = Section(
        ["Your answer"],
        [
            *_blanked(
                [
                    Paragraph(
                        ["State the result in words, and fill in:" if displays else "State the result."], prompt=True
                    ),
                    *displays,
                    Space(3),
                ]
            )
        ],
    )
    kept = [section for section in sections if section.blocks]
    return Document(solution.title, ["Worksheet"], [Paragraph(solution.question, "Question.")], [*kept, answer])


def _given(blocks: Sequence[Block]) -> Iterator[Block]:
    return (block.unsolved or block if isinstance(block, Figure) else block for block in blocks)


def _blanked(blocks: Sequence[Block]) -> Iterator[Block]:
    """Prompts stay, with their displays blanked. Other prose may give results away, and goes with its displays."""
    prompted = False
    for block in blocks:
        if isinstance(block, Paragraph):
            prompted = block.prompt
            if prompted:
                yield block
        elif prompted and (blank := _blank(block)):
            yield blank


def _blank(block: Block) -> Block | None:
    if isinstance(block, Figure):
        return block.unsolved
    if isinstance(block, Results):
        named = [_unfinished(chain, wide=False) for chain in block.chains if isinstance(chain.first, Known)]
        return Results(named) if named else Space(2)
    if isinstance(block, Equations):
        if all(isinstance(line.chain.first, Known) and not line.source for line in block.lines):
            return Equations([Line(_unfinished(line.chain, wide=True), tag=line.tag) for line in block.lines])
        return Space(2 * len(block.lines))
    if isinstance(block, System):
        return Space(2 * len(block.rows))
    if isinstance(block, Table):
        groups = [[_blank_row(row, block) for row in group] for group in block.groups]
        return block._replace(groups=groups, align=block.align.replace("=", "l"))
    return block


def _unfinished(chain: Chain, wide: bool) -> Chain:
    return Chain(chain.first, (("=", Blank(wide)),))


def _blank_row(row: Sequence[Text], table: Table) -> list[Text]:
    """A column with no heading holds remarks, whose very presence would be a hint."""
    keys = [[inline for inline in cell if not isinstance(inline, Emphasis)] for cell in row[: table.keys]]
    columns = zip(table.header[table.keys :], table.align[table.keys :], strict=True)
    return [*keys, *([Blank(wide=align == "=")] if heading else [] for heading, align in columns)]
