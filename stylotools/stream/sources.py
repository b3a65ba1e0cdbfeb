"""Turning a command's operands into a stream of inputs."""

import codecs
import gzip
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

import orjson

from stylotools.errors import RecordError, StyloError
from stylotools.stream import files
from stylotools.stream.records import Record, check_labels

STDIN = "-"
_RECORD_SUFFIXES = (".jsonl", ".jsonl.gz")


@dataclass(frozen=True)
class Item:
    """One input and where it came from. Lines stay unparsed so that workers share the parsing."""

    source: str
    line: int | None
    content: bytes | Record
    error: RecordError | None = None

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    def record(self) -> Record:
        if self.error:
            raise self.error
        record = _parse(self.content) if isinstance(self.content, bytes) else self.content
        if record.get("id") is None:
            record = {**record, "id": self.place}
        return check_labels(record)

    def failing(self, error: RecordError) -> "Item":
        return replace(self, error=error)

    def original(self) -> Record | None:
        """The record as it came, if it can be parsed at all."""
        try:
            return _parse(self.content) if isinstance(self.content, bytes) else self.content or None
        except RecordError:
            return None


def _parse(line: bytes) -> Record:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise RecordError(
            f"not valid JSON ({error.msg}, column {error.colno})",
            "give one JSON object a line in UTF-8, or use --format text for plain text",
        ) from None
    if not isinstance(record, dict):
        raise RecordError("the line is not a JSON object", "give one object a line (jq -c '.[]' unpacks a list)")
    return record


@dataclass(frozen=True)
class Reader:
    """Reads operands. `folder_field` is the field that a file's first sub-folder fills."""

    format: str | None = None
    encoding: str | None = None
    folder_field: str = "author"

    def items(self, operands: Sequence[str]) -> Iterator[Item]:
        operands = operands or [STDIN]
        if not any(operand == STDIN or Path(operand).exists() for operand in operands):
            raise StyloError(f"{files.printable(operands[0])}: no such file or folder")
        for operand in operands:
            if operand != STDIN and Path(operand).is_dir():
                yield from self._folder(operand)
            else:
                yield from self._file(operand, {})

    def holds_records(self, operand: str) -> bool:
        path = Path(operand)
        if self.format:
            return self.format == "jsonl"
        return (
            operand == STDIN
            or operand.lower().endswith(_RECORD_SUFFIXES)
            or operand == "/dev/stdin"
            or (path.exists() and not path.is_file() and not path.is_dir())
        )

    def _folder(self, folder: str) -> Iterator[Item]:
        empty = True
        for parts in files.walk(folder):
            empty = False
            # macOS stores names decomposed; the author must be the same wherever the folder was made.
            label = unicodedata.normalize("NFC", files.printable(parts[0])) if len(parts) > 1 else None
            path = "/".join([folder.rstrip("/"), *parts])
            yield from self._file(path, {self.folder_field: label} if label else {})
        if empty and self.folder_field == "author":  # an empty inbox is only a quiet night
            yield Item(files.printable(folder), None, {}, RecordError("the folder holds no files"))

    def _file(self, path: str, labels: Record) -> Iterator[Item]:
        source = "stdin" if path == STDIN else files.printable(path)
        try:
            with _open(path) as stream:
                if self.holds_records(path):
                    yield from _lines(source, stream)
                    return
                if not self.format:
                    files.check_is_text(Path(path))
                text = files.decode(stream.read(), self.encoding)
            yield Item(source, None, {"id": source, **labels, "text": text})
        except RecordError as error:
            yield Item(source, None, {}, error)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            # How many records were lost cannot be known, so this is no mere reject.
            raise StyloError(f"{source}: damaged gzip file ({error})", "fetch or write it again") from None
        except OSError as error:
            yield Item(source, None, {}, RecordError(f"cannot read it: {error.strerror}"))


def _open(path: str) -> AbstractContextManager[BinaryIO | BufferedIOBase]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return gzip.open(path) if path.lower().endswith(".gz") else Path(path).open("rb")


def _lines(source: str, stream: Iterable[bytes]) -> Iterator[Item]:
    for number, line in enumerate(stream, 1):
        if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise RecordError("the records are in UTF-16", "convert them with iconv -f UTF-16 -t UTF-8")
        if (content := line.removeprefix(codecs.BOM_UTF8)) and not content.isspace():
            yield Item(source, number, content)
