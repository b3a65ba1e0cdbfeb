"""Word."""

import posixpath
from zipfile import ZipFile

from stylotools.core.errors import RecordError
from stylotools.reading.archives import checked_archive
from stylotools.reading.markup import LINE, PARAGRAPH, name_of, parse_xml, prose
from stylotools.reading.source import Source

_BREAKS = {"p": PARAGRAPH, "br": LINE, "cr": LINE, "tab": " ", "noBreakHyphen": "-"}
# Properties, deleted or moved text, field codes, formulas, and drawings with their text boxes.
_SKIPPED = frozenset(["pPr", "rPr", "del", "moveFrom", "instrText", "oMath", "drawing", "pict", "Fallback"])


def read(source: Source) -> str:
    archive = ZipFile(checked_archive(source))
    parts = parse_xml(archive.read("_rels/.rels")).iter("{*}Relationship")
    main = next(part.get("Target", "") for part in parts if part.get("Type", "").endswith("/officeDocument"))
    body = parse_xml(archive.read(posixpath.normpath(main).lstrip("/")))
    if name_of(body) != "document":
        raise RecordError("the file is not a Word document", "correct its name")
    for element in body.iter():
        if name_of(element):
            element.text, element.tail = element.text if name_of(element) == "t" else None, None
    return prose(body, lambda e: name_of(e) in _SKIPPED, lambda e: _BREAKS.get(name_of(e), ""))
