"""OpenDocument text."""

from zipfile import ZipFile

from stylotools.core.errors import RecordError
from stylotools.reading import dropped as why
from stylotools.reading.archives import checked_archive
from stylotools.reading.formats.word_styles import apparatus_in_style
from stylotools.reading.markup import (
    LINE,
    PARAGRAPH,
    Element,
    Markup,
    attribute,
    name_of,
    parse_xml,
    properties,
    xml_contents,
)
from stylotools.reading.source import Extract, Source

MARKS = {"p": PARAGRAPH, "h": PARAGRAPH, "line-break": LINE, "s": " ", "tab": " "}
_DROPPED = {"note": why.NOTES, "annotation": why.COMMENTS, "tracked-changes": why.DELETED, "ruby-text": why.EDITORIAL}
_DROPPED |= dict.fromkeys(["frame", "custom-shape", "g"], why.BOXES)
_DROPPED |= dict.fromkeys(["placeholder", "page-number", "page-count", "date", "time", "sequence"], why.GENERATED)
_DROPPED |= dict.fromkeys(["number", "note-citation", "creator", "change-info", "forms", "script"], why.MARKUP)
_DROPPED |= dict.fromkeys(["table-of-content-source", "bibliography-source", "alphabetical-index-source"], why.MARKUP)
_DROPPED |= {"hidden-text": why.HIDDEN, "note-ref": why.NOTE_MARKS, "covered-table-cell": why.HIDDEN}
_APPARATUS = dict.fromkeys(["table-of-content", "alphabetical-index", "illustration-index"], why.CONTENTS)
_APPARATUS |= dict.fromkeys(["bibliography", "bibliography-mark"], why.BIBLIOGRAPHY)
_PROPERTIES = {"creator": "initial-creator", "last_editor": "creator", "created": "creation-date", "modified": "date"}
_LONGEST_CHAIN = 20


def opened(source: Source, kind: str) -> tuple[ZipFile, Element]:
    """An OpenDocument file, and its body of that kind."""
    archive = ZipFile(checked_archive(source))
    if "META-INF/manifest.xml" in archive.NameToInfo and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise RecordError("the file has a password", "save it afresh without one")
    if (body := parse_xml(archive.read("content.xml")).find(f"{{*}}body/{{*}}{kind}")) is None:
        raise RecordError(f"the file is not an OpenDocument {kind}", "correct its name")
    return archive, body


def _reasons_by_style(roots: list[Element], own_words: bool) -> dict[str | None, str | None]:
    styles = {attribute(style, "name"): style for root in roots for style in root.iter("{*}style")}

    def reason(name: str | None) -> str | None:
        for _ in range(_LONGEST_CHAIN):
            if attribute(styles[name].find("{*}text-properties"), "display") == "none":
                return why.HIDDEN
            parent = attribute(styles[name], "parent-style-name")
            for each in (name, parent) if own_words and attribute(styles[name], "family") == "paragraph" else ():
                if found := apparatus_in_style((each or "").replace("_20_", " ")):
                    return found
            if (name := parent) not in styles:
                break
        return None

    return {name: reason(name) for name in styles}


def read(source: Source) -> Extract:
    (archive, body), dropped = opened(source, "text"), why.Dropped()
    parts = {name: parse_xml(archive.read(name)) for name in ("styles.xml", "meta.xml") if name in archive.NameToInfo}
    by_style = _reasons_by_style([*parts.values(), body.getroottree().getroot()], source.own_words)
    by_name = _DROPPED | _APPARATUS if source.own_words else _DROPPED

    def reason(element: Element) -> str | None:
        if attribute(element, "display") == "none" or element.find("{*}hidden-paragraph") is not None:
            return why.HIDDEN
        style = attribute(element, "style-name")
        named = apparatus_in_style(style) if source.own_words and style and name_of(element) == "p" else None
        return by_name.get(name_of(element)) or by_style.get(style or "") or named

    markup = Markup(xml_contents, reason, lambda element: MARKS.get(name_of(element), ""))
    text = markup.prose(body, dropped)
    for margin in parts["styles.xml"].iter("{*}header", "{*}footer") if "styles.xml" in parts else ():
        dropped.add(why.RUNNING, markup.prose(margin, why.Dropped()))
    return Extract(text, dropped, properties(parts["meta.xml"], _PROPERTIES) if "meta.xml" in parts else {})
