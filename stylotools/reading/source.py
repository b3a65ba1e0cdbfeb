"""What a format's reader takes and gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePath

from stylotools.core.errors import RecordError
from stylotools.core.records import Record
from stylotools.reading.fields import Fields
from stylotools.reading.formats import FORMATS

# A row's line or number, and its record or what is wrong with it.
Row = tuple[int, Record | RecordError]


@dataclass(frozen=True)
class Source:
    """A file's bytes, with the user's --encoding, names for fields and limit on size."""

    data: bytes
    encoding: str | None
    fields: Fields
    most_bytes: int


# It returns a file's one text, or its rows.
Read = Callable[[Source], str | Iterable[Row]]


def read_as(name: str, source: Source) -> str | list[Row]:
    read = FORMATS[name].load()
    try:
        found = read(source)
        if found == "" and not FORMATS[name].may_be_empty:
            raise RecordError("the document has no text", "if it holds pictures of pages, run OCR on them first")
        return found if isinstance(found, str) else list(found)
    except (RecordError, MemoryError, ImportError):
        raise
    except Exception as error:  # the parsers' errors share no base, and one odd file must not end a night's run
        raise RecordError(f"not a readable {name} file ({error})", "open it and save it again") from None


def format_of(path: str) -> str:
    suffix = PurePath(path.lower().removesuffix(".gz")).suffix
    # A number is no file type: federalist.10 is as much a text as federalist-10.
    usual = "text" if not suffix or suffix[1:].isdigit() else None
    if name := next((name for name, each in FORMATS.items() if suffix in each.suffixes), usual):
        return name
    raise RecordError(
        f"cannot read files of type {suffix}", "save it as .txt or .docx, or name its format with --format"
    )
