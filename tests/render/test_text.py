import re

import pytest

from exactmdp.document import blocks as b
from exactmdp.document import maths as m
from exactmdp.render.text import render
from exactmdp.render.unicode_maths import cells, unicode_maths
from tests.render.documents import backup, friendly, hollow, hostile, number, v


def lines_of(*blocks, width=100):
    return render(b.Document("", (), blocks), width).splitlines()


@pytest.mark.parametrize("width", [20, 47, 80, 120])
def test_every_line_fits_and_is_clean(width):
    for document in [friendly(), hollow(), *map(hostile, range(6))]:
        for line in render(document, width).splitlines():
            assert cells(line) <= width
            assert line == line.rstrip()
            assert line.isprintable()


@pytest.mark.parametrize("width", range(20, 70, 7))
def test_breaking_loses_nothing(width):
    chain = m.equal(v(0), backup(number(-3), *((number(7**k, 11**k), v(k)) for k in range(1, 40))), number(1, 3))
    for block in [b.Equations([b.Line(chain)]), b.Paragraph([chain]), b.Table([[]], [[[[chain]]]], "=", keys=0)]:
        assert re.sub("[ ↩]", "", "".join(lines_of(block, width=width))) == unicode_maths(chain).replace(" ", "")


def test_a_number_is_cut_only_when_no_line_holds_it():
    def shown(digits):
        return lines_of(b.Equations([b.Line(m.equal(v(0), m.Num("7" * digits)))]), width=60)

    assert "7" * 60 in shown(60)
    assert [line.endswith("↩") for line in shown(61)] == [True, False]
    assert "".join(shown(5000)).count("7") == 5000


def test_a_long_sum_breaks_at_its_terms():
    line = b.Line(m.equal(v(0), backup(number(1), *((number(1, 4), v(k)) for k in range(4)))))
    assert lines_of(b.Equations([line]), width=36) == ["  v₀ = 1 + 9/10·(1/4·v₀ + 1/4·v₁", "       + 1/4·v₂ + 1/4·v₃)"]


def test_a_system_has_a_column_for_each_unknown():
    assert (
        "  160v₀ − 126v₁ −  9v₂ −  9v₃ = 0     (a)\n"
        "           26v₁ −  9v₂ −  9v₃ = 80    (b)\n"
        "                  11v₂ −  9v₃ = 60   (c′)\n"
        "   −9v₀                + 10v₃ = 60    (d)\n"
    ) in render(friendly())


def test_chains_in_a_table_line_up_at_their_ends():
    long = m.equal(m.total(number(1), number(1, 3)), number(4, 3)).then("≈", m.Num("1.3"))
    short = m.equal(m.total(number(10), number(2)), number(12))
    assert lines_of(b.Table([[], []], [[[["a"], [long]], [["b"], [short]]]], "l=")) == [
        "  a  1 + 1/3 = 4/3 ≈ 1.3",
        "  b  10 + 2  = 12",
    ]


def test_an_exact_decimal_lines_up_with_rounded_ones():
    chains = [m.equal(v(0), number(5, 4), m.Num("1.25")), m.equal(v(1), number(100, 3)).then("≈", m.Num("33.3"))]
    assert lines_of(b.Table([[]], [[[[chain]] for chain in chains]], "=", keys=0)) == [
        "  v₀ = 5/4   = 1.25",
        "  v₁ = 100/3 ≈ 33.3",
    ]


def test_a_wide_table_is_split_and_repeats_its_keys():
    names = [f"column{k}" for k in range(8)]
    table = b.Table([["key"], *([name] for name in names)], [[[["row"], *(["1"] for _ in names)]]], "l" * 9)
    headers = [line.split() for line in lines_of(table, width=45) if "column" in line]
    assert headers == [["key", *names[:4]], ["key", *names[4:]]]


def test_a_figure_is_never_drawn():
    figure = b.Figure(lambda: 1 / 0, ["caption"], [b.Paragraph(["in words"])])
    assert lines_of(figure) == ["in words"]


def test_wide_characters_take_two_cells():
    table = b.Table([[], []], [[[["中文"], ["x"]], [["e\u0301"], ["y"]]]], "ll")
    assert lines_of(table) == ["  中文  x", "  é     y"]
