"""Markdown."""

import re

from markdown_it import MarkdownIt

from stylotools.reading.formats import plain
from stylotools.reading.formats.html import html_text
from stylotools.reading.source import Source

_FRONT_MATTER = re.compile(r"\A---\n\w[\w -]*:.*?\n(---|\.\.\.)\n", re.DOTALL)


def read(source: Source) -> str:
    # Prose is often indented, so only fenced blocks count as code.
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("code")
    return html_text(parser.render(_FRONT_MATTER.sub("", plain.read(source))), also_skipped={"pre"})
