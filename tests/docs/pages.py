"""The README and the manual, parsed."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return MarkdownIt().enable("table").parse(read(page))


def inlines(tokens, kind):
    return [child for token in tokens for child in token.children or () if child.type == kind]


def code_spans(tokens):
    return [span.content for span in inlines(tokens, "code_inline")]


def anchors(page):
    """The names that GitHub gives to the headings."""
    tokens = blocks(page)
    headings = (tokens[place + 1] for place, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.content).lower().replace(" ", "-") for heading in headings}
