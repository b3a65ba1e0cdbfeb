"""Documents that are zip archives: Word and EPUB."""

import io
import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from stylotools.core.errors import RecordError
from stylotools.reading.files import decode
from stylotools.reading.formats import Source
from stylotools.reading.formats.markup import LINE, PARAGRAPH, html_text, name_of, parse_xml, prose

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORD_BREAKS = {"p": PARAGRAPH, "br": LINE, "cr": LINE, "tab": " ", "noBreakHyphen": "-"}
# Properties, deleted or moved text, field codes, formulas, and drawings with their text boxes.
_WORD_SKIPPED = frozenset(["pPr", "rPr", "del", "moveFrom", "instrText", "oMath", "drawing", "pict", "Fallback"])


def checked_archive(source: Source) -> io.BytesIO:
    """zipfile never inflates a member beyond its stated size, so the stated sizes bound the work."""
    if source.data.startswith(_OLD_OFFICE):
        raise RecordError("the file has a password or an old Office format", "save it afresh without a password")
    stream = io.BytesIO(source.data)
    if sum(member.file_size for member in ZipFile(stream).infolist()) > source.most_bytes:
        raise RecordError(f"the archive expands to over {source.most_bytes // 10**6} MB", "split it, or raise --max-mb")
    return stream


def read_docx(source: Source) -> str:
    import docx

    # The XML itself, because python-docx's paragraphs leave out tracked insertions and content controls.
    body = parse_xml(docx.Document(checked_archive(source)).part.blob)
    for element in body.iter():
        if name_of(element):
            element.text, element.tail = element.text if name_of(element) == "t" else None, None
    return prose(body, lambda e: name_of(e) in _WORD_SKIPPED, lambda e: _WORD_BREAKS.get(name_of(e), ""))


def read_epub(source: Source) -> str:
    archive = ZipFile(checked_archive(source))
    package = next(parse_xml(archive.read("META-INF/container.xml")).iter("{*}rootfile")).get("full-path", "")
    contents = parse_xml(archive.read(package))
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item.get("href", ""))))
        for item in contents.iter("{*}item")
    }
    spine = dict.fromkeys(paths[ref.get("idref")] for ref in contents.iter("{*}itemref") if ref.get("linear") != "no")
    if "META-INF/encryption.xml" in archive.namelist():
        locked = parse_xml(archive.read("META-INF/encryption.xml")).iter("{*}CipherReference")
        if any(unquote(each.get("URI", "")) in spine for each in locked):
            raise RecordError("the book is encrypted", "use a copy without DRM")
    return "\n\n".join(filter(None, (html_text(decode(archive.read(path), source.encoding)) for path in spine)))
