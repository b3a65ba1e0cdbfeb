"""Finding files and reading their text."""

import os
from collections.abc import Iterator
from pathlib import Path

from stylotools.core.errors import RecordError

_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_NO_LABELS = ("unknown-8bit", "x-unknown", "unknown", "default", "default_charset")


def decode(data: bytes, encoding: str | None = None) -> str:
    from charset_normalizer import from_bytes

    if encoding:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise RecordError(f"its charset '{encoding}' is not known", "name its --encoding") from None
        except UnicodeError as error:
            raise RecordError(f"the file is not {encoding}: {error}", "name another --encoding") from None
    # The usual threshold takes a short text's curly quotes for noise. Other text is seldom valid UTF-8 by chance.
    elif matches := from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1):
        text = str(min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset))
    else:
        raise RecordError("the file is not UTF-8, UTF-16 or cp1252 text", "name its --encoding")
    if "\0" in text:
        raise RecordError("the file holds NUL bytes, so it is not plain text", "convert it or name its --encoding")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def labelled_encoding(label: str | None) -> str | None:
    """The codec that a charset label means on the web and in mail. Western labels are too often false to be heeded."""
    import webencodings

    if (found := webencodings.lookup(label or "ascii")) is None or found.name == "replacement":
        return None if not label or label.lower() in _NO_LABELS else label
    return {"windows-1252": None, "gbk": "gb18030"}.get(found.name, found.codec_info.name)


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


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
        if is_litter(name):
            continue
        if (child := Path(folder, name)).is_dir():
            yield from ((name, *parts) for parts in walk(str(child), (*above, real)))
        else:
            yield (name,)


def printable(path: str) -> str:
    """A path that JSON can hold: bytes that are not UTF-8 are written as escapes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
