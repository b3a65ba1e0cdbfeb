"""The prose in a tree of elements. Entities and external references are never resolved."""

import re
from collections.abc import Callable, Iterator

from lxml import etree

from stylotools.core.errors import RecordError

Element = etree._Element

PARAGRAPH, LINE = "\u2029", "\u2028"
_SPACES = re.compile(r"[ \t\r\n]+")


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
