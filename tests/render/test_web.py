import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from exactmdp.document import blocks as b
from exactmdp.render import html, markdown
from tests.render.compiling import html_faults, markdown_faults
from tests.render.documents import AWKWARD, friendly, hollow, hostile, picture, row, v
from tests.render.test_latex import GLYPHS

EVERY_SIGN = b.Document("Signs", (), [b.Paragraph([part]) for part in [*map(row, GLYPHS.strip()), *map(v, AWKWARD)]])
DOCUMENTS = [friendly(), hollow(), EVERY_SIGN, *map(hostile, range(3))]
NAMES = [*AWKWARD[:26], "1. one", "- dash", "# hash", "![a](b)", "&amp;", "a) b", "=", "~~gone~~"]


@pytest.mark.needs("node", "katex")
def test_katex_reads_all_the_markdown():
    assert markdown_faults(*map(markdown.render, DOCUMENTS)) == []


@pytest.mark.needs("node", "katex")
def test_the_markdown_check_finds_faults():
    assert len(markdown_faults("$\\text{a_b}$ <i>\n\n| a |\n|--|\n| a | b |\n")) == 3


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_on_the_web(name):
    document = b.Document("Title", (), [b.Table([["head"]], [[[[name]]]], "l"), b.Paragraph([name])])
    for page in [
        MarkdownIt().enable(["table", "strikethrough"]).render(markdown.render(document)),
        html.render(document),
    ]:
        assert [unescape(text) for text in re.findall("<(?:p|td)(?: [^>]*)?>([^<]*)</", page)] == [name, name]


def test_markdown_keeps_what_a_figure_says_for_sites_that_strip_it():
    text = markdown.render(b.Document("Title", (), [picture()]))
    assert "data:image/svg+xml" in text
    assert "In words: an arrow." in text


@pytest.mark.needs("chromium")
def test_pages_fit_a_phone_and_a_screen_and_ask_for_nothing(tmp_path):
    too_wide = '<div style="width:2000px">wide</div>'
    faults = html_faults([too_wide, *map(html.render, DOCUMENTS)], tmp_path)
    assert {fault.split(" at ")[0] for fault in faults} == {"page 0"}, faults


def test_sections_fold_and_a_fragment_styles_only_itself():
    fragment = html.render(friendly(), fragment=True)
    assert fragment.count("<details") == 2
    assert "<body" not in fragment
    selectors = re.findall(r"([^{}]+)\{", re.search("<style>(.*)</style>", fragment, re.DOTALL)[1])
    assert all(selector.strip().startswith((".exactmdp", "@")) for selector in selectors)
