"""The prose in a tree of elements. Entities and external references are never resolved."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from lxml import etree

from stylotools.core.errors import RecordError
from stylotools.core.records import Record
from stylotools.reading.dropped import MARKUP, Dropped

Element = etree._Element
Node = TypeVar("Node")

# JOIN takes away the white space on both its sides.
PARAGRAPH, LINE, JOIN = "\u2029", "\u2028", "\uffff"

_SPACES = re.compile(r"[ \t\r\n]+")
_JOINED = re.compile(f" ?{JOIN}[ {JOIN}]*")


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str | None:
    """By its name in any namespace."""
    return None if element is None else next((str(v) for k, v in element.items() if _local(k) == name), None)


def _local(name: str | bytes) -> str:
    return str(name).rpartition("}")[2]


def xml_contents(element: Element) -> Iterator[Element | str]:
    yield element.text or ""
    for child in element:
        if isinstance(child, etree._Entity):
            raise RecordError(f"the entity {child.text} is not resolved", "expand it with xmllint --noent")
        if name_of(child):
            yield child
        yield child.tail or ""


def paragraphs(marked: str) -> str:
    """Text with marks in it, as lines with a blank one between paragraphs."""
    spaced = _JOINED.sub("", _SPACES.sub(" ", marked))
    lines = (filter(None, map(str.strip, paragraph.split(LINE))) for paragraph in spaced.split(PARAGRAPH))
    return "\n\n".join(filter(None, map("\n".join, lines)))


@dataclass(frozen=True)
class Markup(Generic[Node]):
    """How to read a kind of tree: what a node holds, why it is dropped if it is, and the break that it makes."""

    contents: Callable[[Node], Iterable[Node | str]]
    reason: Callable[[Node], str | None]
    mark: Callable[[Node], str]

    def prose(self, root: Node, dropped: Dropped) -> str:
        kept: list[str] = []
        # A stack, as pages nest deeper than Python recurses. Each level has its text's list, closing mark and reason.
        levels: list[tuple[Iterator[Node | str], list[str], str, str | None]] = [(iter([root]), kept, "", None)]
        while levels:
            contents, pieces, closing, why = levels[-1]
            for node in contents:
                if isinstance(node, str):
                    pieces.append(node)
                    continue
                pieces.append(mark := self.mark(node))
                if (reason := self.reason(node)) != MARKUP:
                    reason = reason if pieces is kept else None
                    ending = mark if mark == PARAGRAPH else ""
                    levels.append((iter(self.contents(node)), [] if reason else pieces, ending, reason))
                    break
            else:
                levels.pop()
                pieces.append(closing)
                if why:
                    dropped.add(why, paragraphs("".join(pieces)))
        return paragraphs("".join(kept))


def parse_xml(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False))


def properties(root: Element, names: dict[str, str]) -> Record:
    """A document's own metadata: for each of our fields, the text of the first element of that name."""
    found = {field: (root.findtext(f".//{{*}}{name}") or "").strip() for field, name in names.items()}
    return {field: value for field, value in found.items() if value}
