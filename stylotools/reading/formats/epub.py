"""EPUB."""

import posixpath
from urllib.parse import unquote
from zipfile import ZipFile

from stylotools.core.errors import RecordError
from stylotools.reading.archives import checked_archive
from stylotools.reading.files import decode
from stylotools.reading.formats.html import html_text
from stylotools.reading.markup import parse_xml
from stylotools.reading.source import Source


def read(source: Source) -> str:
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
