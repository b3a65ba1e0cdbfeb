"""Opening the documents that are zip archives."""

import io
from zipfile import ZipFile

from stylotools.core.errors import RecordError
from stylotools.reading.source import Source

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def checked_archive(source: Source) -> io.BytesIO:
    """zipfile never inflates a member beyond its stated size, so the stated sizes bound the work."""
    if source.data.startswith(_OLD_OFFICE):
        raise RecordError("the file has a password or an old Office format", "save it afresh without a password")
    stream = io.BytesIO(source.data)
    if sum(member.file_size for member in ZipFile(stream).infolist()) > source.most_bytes:
        raise RecordError(f"the archive expands to over {source.most_bytes // 10**6} MB", "split it, or raise --max-mb")
    return stream
