"""HTML and TEI. Entities and external references are never resolved."""

import re
from collections.abc import Callable, Collection, Iterator

from lxml import etree

from stylotools.core.errors import RecordError
from stylotools.reading.files import decode
from stylotools.reading.formats import Source

Element = etree._Element

PARAGRAPH, LINE = "\u2029", "\u2028"
_SPACES = re.compile(r"[ \t\r\n]+")
_NOT_PROSE = "head title script style template noscript nav aside footer svg math button select del rt"
_HTML_SKIPPED = frozenset(_NOT_PROSE.split())
_HTML_BLOCKS = "p div h1 h2 h3 h4 h5 h6 li dt dd td th blockquote pre section article header hr figcaption caption"
_HTML_BREAKS = dict.fromkeys(_HTML_BLOCKS.split(), PARAGRAPH) | {"br": LINE}
_TEI_SKIPPED = frozenset(["teiHeader", "front", "back", "note", "fw", "figure", "del", "rdg"])
_TEI_BLOCKS = "p div head lg sp speaker stage item ab trailer cell opener closer salute signed dateline"
_TEI_BREAKS = dict.fromkeys(_TEI_BLOCKS.split(), PARAGRAPH) | {"l": LINE, "lb": " "}
_TEI_EDITORIAL = frozenset(["corr", "reg", "expan"])


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def prose(root: Element, skipped: Callable[[Element], bool], breaks: Callable[[Element], str]) -> str:
    """The text under an element, with a blank line between paragraphs."""

    def pieces(element: Element) -> Iterator[str]:
        if isinstance(element, etree._Entity):
            raise RecordError(f"the entity {element.text} is not resolved", "expand it with xmllint --noent")
        if name_of(element) and not skipped(element):
            mark = breaks(element)
            yield mark + (element.text or "")
            for child in element:
                yield from pieces(child)
                yield child.tail or ""
            yield mark if mark == PARAGRAPH else ""

    paragraphs = _SPACES.sub(" ", "".join(pieces(root))).split(PARAGRAPH)
    lines = (filter(None, map(str.strip, paragraph.split(LINE))) for paragraph in paragraphs)
    return "\n\n".join(filter(None, map("\n".join, lines)))


def parse_xml(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False))


def html_text(html: str, also_skipped: Collection[str] = ()) -> str:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(html.encode() or b"<p>", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):  # the parser would keep only the start
        raise RecordError("the page is nested too deeply or has too long a paragraph", "save it as plain text")

    def skipped(element: Element) -> bool:
        return element.tag in _HTML_SKIPPED or element.tag in also_skipped or "hidden" in element.attrib

    return "" if root is None else prose(root, skipped, lambda element: _HTML_BREAKS.get(element.tag, ""))


def read_html(source: Source) -> str:
    return html_text(decode(source.data, source.encoding))


def read_tei(source: Source) -> str:
    root = parse_xml(source.data)
    if name_of(root) not in ("TEI", "TEI.2", "teiCorpus"):
        raise RecordError(f"the XML is <{name_of(root)}>, not TEI", "convert it to TEI or to plain text")

    def skipped(element: Element) -> bool:
        # Of two readings, the author's own spelling is the evidence.
        parent = element.getparent()
        is_choice = parent is not None and name_of(parent) == "choice"
        return name_of(element) in _TEI_SKIPPED or (is_choice and name_of(element) in _TEI_EDITORIAL)

    def breaks(element: Element) -> str:
        return "" if element.get("break") == "no" else _TEI_BREAKS.get(name_of(element), "")

    return "\n\n".join(prose(text, skipped, breaks) for text in _outermost_texts(root))


def _outermost_texts(element: Element) -> Iterator[Element]:
    for child in element:
        if name_of(child) == "text":
            yield child
        elif name_of(child) in ("TEI", "TEI.2", "teiCorpus"):
            yield from _outermost_texts(child)
