"""The file formats that can be read. A format's module is imported only when a file needs it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from stylotools.core.errors import RecordError
from stylotools.core.records import Record
from stylotools.reading.fields import Fields

# A row's line or number, and its record or what is wrong with it.
Row = tuple[int, Record | RecordError]


@dataclass(frozen=True)
class Source:
    data: bytes
    encoding: str | None
    fields: Fields
    most_bytes: int


# The module that holds each format's read_NAME, which returns a file's one text, or its rows.
_MODULES = {
    "text": "plain",
    "markdown": "plain",
    "html": "markup",
    "tei": "markup",
    "epub": "packages",
    "docx": "packages",
    "pdf": "pages",
    "eml": "mail",
    "mbox": "mail",
    "csv": "tables",
    "tsv": "tables",
    "xlsx": "tables",
    "json": "tables",
}
NAMES = tuple(_MODULES)
_SUFFIXES = {name: name for name in _MODULES} | {
    "": "text",
    "txt": "text",
    "md": "markdown",
    "htm": "html",
    "xhtml": "html",
    "xml": "tei",
    "tab": "tsv",
}


def format_of(path: str) -> str:
    suffix = PurePath(path.lower().removesuffix(".gz")).suffix[1:]
    # A number is no file type: federalist.10 is as much a text as federalist-10.
    if suffix not in _SUFFIXES and not suffix.isdigit():
        raise RecordError(
            f"cannot read files of type .{suffix}", "save it as .txt or .docx, or name its format with --format"
        )
    return _SUFFIXES.get(suffix, "text")


def read(name: str, source: Source) -> str | list[Row]:
    reader: Callable[[Source], str | Iterable[Row]] = getattr(
        import_module(f"{__name__}.{_MODULES[name]}"), f"read_{name}"
    )
    try:
        found = reader(source)
        if found == "" and _MODULES[name] != "plain":
            raise RecordError("the document has no text", "if it holds pictures of pages, run OCR on them first")
        return found if isinstance(found, str) else list(found)
    except (RecordError, MemoryError, ImportError):
        raise
    except Exception as error:  # the parsers' errors share no base, and one odd file must not end a night's run
        raise RecordError(f"not a readable {name} file ({error})", "open it and save it again") from None
