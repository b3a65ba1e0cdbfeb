"""TEI."""

from collections.abc import Iterator

from stylotools.core.errors import RecordError
from stylotools.reading.markup import LINE, PARAGRAPH, Element, name_of, parse_xml, prose
from stylotools.reading.source import Source

_SKIPPED = frozenset(["teiHeader", "front", "back", "note", "fw", "figure", "del", "rdg"])
_BLOCKS = "p div head lg sp speaker stage item ab trailer cell opener closer salute signed dateline"
_BREAKS = dict.fromkeys(_BLOCKS.split(), PARAGRAPH) | {"l": LINE, "lb": " "}
_EDITORIAL = frozenset(["corr", "reg", "expan"])


def read(source: Source) -> str:
    root = parse_xml(source.data)
    if name_of(root) not in ("TEI", "TEI.2", "teiCorpus"):
        raise RecordError(f"the XML is <{name_of(root)}>, not TEI", "convert it to TEI or to plain text")

    def skipped(element: Element) -> bool:
        # Of two readings, the author's own spelling is the evidence.
        parent = element.getparent()
        is_choice = parent is not None and name_of(parent) == "choice"
        return name_of(element) in _SKIPPED or (is_choice and name_of(element) in _EDITORIAL)

    def breaks(element: Element) -> str:
        return "" if element.get("break") == "no" else _BREAKS.get(name_of(element), "")

    return "\n\n".join(prose(text, skipped, breaks) for text in _outermost_texts(root))


def _outermost_texts(element: Element) -> Iterator[Element]:
    for child in element:
        if name_of(child) == "text":
            yield child
        elif name_of(child) in ("TEI", "TEI.2", "teiCorpus"):
            yield from _outermost_texts(child)
