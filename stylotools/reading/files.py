"""Finding files and reading their text."""

import os
from collections.abc import Iterator
from pathlib import Path

from stylotools.core.errors import RecordError

_LITTER = ("thumbs.db", "desktop.ini", "__macosx")


def decode(data: bytes, encoding: str | None = None) -> str:
    from charset_normalizer import from_bytes

    if encoding:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            raise RecordError(f"the file is not {encoding}: {error}", "name another --encoding") from None
    elif (match := from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()) is not None:
        text = str(match)
    else:
        raise RecordError("the file is not UTF-8, UTF-16 or cp1252 text", "name its --encoding")
    if "\0" in text:
        raise RecordError("the file holds NUL bytes, so it is not plain text", "convert it or name its --encoding")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def walk(folder: str, above: tuple[Path, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The path, in parts below the folder, of each visible file, and of each folder that cannot be listed."""
    real = Path(folder).resolve()
    if real in above:  # a link back to a parent
        return
    try:
        names = sorted(entry.name for entry in Path(folder).iterdir())
    except OSError:
        yield ()
        return
    for name in names:
        if name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER:
            continue
        if (child := Path(folder, name)).is_dir():
            yield from ((name, *parts) for parts in walk(str(child), (*above, real)))
        else:
            yield (name,)


def printable(path: str) -> str:
    """A path that JSON can hold: bytes that are not UTF-8 are written as escapes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
