"""HTML."""

from collections.abc import Collection

from lxml import etree

from stylotools.core.errors import RecordError
from stylotools.reading.files import decode
from stylotools.reading.markup import LINE, PARAGRAPH, Element, prose
from stylotools.reading.source import Source

_NOT_PROSE = "head title script style template noscript nav aside footer svg math button select del rt"
_SKIPPED = frozenset(_NOT_PROSE.split())
_BLOCKS = "p div h1 h2 h3 h4 h5 h6 li dt dd td th blockquote pre section article header hr figcaption caption"
_BREAKS = dict.fromkeys(_BLOCKS.split(), PARAGRAPH) | {"br": LINE}


def html_text(html: str, also_skipped: Collection[str] = ()) -> str:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(html.encode() or b"<p>", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):  # the parser would keep only the start
        raise RecordError("the page is nested too deeply or has too long a paragraph", "save it as plain text")

    def skipped(element: Element) -> bool:
        return element.tag in _SKIPPED or element.tag in also_skipped or "hidden" in element.attrib

    return "" if root is None else prose(root, skipped, lambda element: _BREAKS.get(element.tag, ""))


def read(source: Source) -> str:
    return html_text(decode(source.data, source.encoding))
