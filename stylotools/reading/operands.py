"""Turning a command's operands into a stream of inputs."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from stylotools.core.errors import RecordError, StyloError
from stylotools.core.records import Record
from stylotools.reading import files, pan
from stylotools.reading.cleaning import cleaned, scrubbed
from stylotools.reading.fields import Fields
from stylotools.reading.formats import RECORDS
from stylotools.reading.metadata import Metadata
from stylotools.reading.source import Row, Source, format_of, read_as
from stylotools.runtime.items import Item

STDIN = "-"
_RECORD_SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson")
_Stream = BinaryIO | BufferedIOBase


@dataclass(frozen=True)
class Reader:
    """Reads operands. A file's first sub-folder, or with `labels="names"` its name, fills `folder_field`."""

    format: str | None = None
    encoding: str | None = None
    folder_field: str = "author"
    fields: Fields = field(default_factory=Fields)
    labels: str = "folders"
    metadata: str | None = None
    scrub: int | None = None
    part: str | None = None
    max_mb: int = 100

    def items(self, operands: Sequence[str]) -> Iterator[Item]:
        operands = operands or [STDIN]
        if not any(operand == STDIN or Path(operand).exists() for operand in operands):
            raise StyloError(f"{files.printable(operands[0])}: no such file or folder")
        adapting = self.fields != Fields() or self.metadata or self.scrub is not None
        for operand in operands:
            found = self._folder(operand) if operand != STDIN and Path(operand).is_dir() else self._file(operand, {})
            yield from map(self._adapted, found) if adapting else found

    def holds_records(self, operand: str) -> bool:
        """Whether the operand may hold pairs, where any other holds only texts."""
        if operand != STDIN and Path(operand).is_dir():
            return self.format == RECORDS or bool(pan.verification_problems(Path(operand)))
        return self._holds_lines(operand) or self.format == "json" or operand.lower().endswith(".json")

    def _holds_lines(self, operand: str) -> bool:
        if self.format:
            return self.format == RECORDS
        is_pipe = Path(operand).exists() and not Path(operand).is_file()
        return operand in (STDIN, "/dev/stdin") or operand.lower().endswith(_RECORD_SUFFIXES) or is_pipe

    @cached_property
    def _metadata(self) -> Metadata:
        reader = Reader(encoding=self.encoding, fields=replace(self.fields, text="text", lists_files=True))
        return Metadata(reader.items([str(self.metadata)]))

    def _adapted(self, item: Item) -> Item:
        if item.error or (original := item.original()) is None:
            return item
        record = self.fields.renamed(original)
        try:
            if self.metadata:
                record |= self._metadata.about(str(record.get("id", item.place)))
        except RecordError as error:
            return item.failing(error)
        if self.scrub is not None and isinstance(record.get("text"), str) and "tokens" not in record:
            record = scrubbed(record, self.scrub)
        return replace(item, content=record)

    def _folder(self, folder: str) -> Iterator[Item]:
        if problems := pan.verification_problems(Path(folder)):
            truth = pan.verification_truth(problems[0].absolute().parent)
            yield from (self._pan_pair(problem, truth) for problem in problems)
        elif problems := pan.attribution_problems(Path(folder)):
            for problem in problems:
                for path, labels in pan.attribution_files(problem, f"{problem.name}/" if len(problems) > 1 else ""):
                    yield from self._file(str(path), labels) if self.part in (None, labels["pan"]["part"]) else ()
        else:
            yield from self._plain_folder(folder)

    def _plain_folder(self, folder: str) -> Iterator[Item]:
        empty = True
        table = Path(self.metadata).resolve() if self.metadata else None
        for parts in files.walk(folder):
            empty = False
            path = "/".join([folder.rstrip("/"), *parts])
            if Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir():
                yield Item(files.printable(path), None, {}, RecordError("it is a pipe or a device, not a file"))
            elif table is None or Path(path).resolve() != table:
                yield from self._file(path, self._label(parts[0]) if parts[1:] and self.labels == "folders" else {})
        if empty and self.folder_field == "author":  # an empty inbox is only a quiet night
            yield Item(files.printable(folder), None, {}, RecordError("the folder holds no files"))

    def _label(self, name: str) -> Record:
        return {self.folder_field: files.printable(name)}

    def _label_in_name(self, path: str) -> Record:
        author, underscore, _ = Path(path).name.partition("_")
        if not (author and underscore):
            raise RecordError("the file's name gives no author", "name it like Author_Title.txt")
        return self._label(author)

    def _pan_pair(self, problem: Path, truth: dict[str, bool]) -> Item:
        texts = [item for path in pan.problem_files(problem) for item in self._file(str(path), {})]
        if bad := next((item for item in texts if item.error), None):
            return bad
        *known, questioned = (item.content for item in texts)
        name = problem.absolute().name
        same = {"same": truth[name]} if name in truth else {}
        return Item(files.printable(str(problem)), None, {"id": name, **same, "pair": [known, questioned]})

    def _file(self, path: str, labels: Record) -> Iterator[Item]:
        source = "stdin" if path == STDIN else files.printable(path)
        try:
            with _open(path) as stream:
                if self._holds_lines(path):
                    yield from self._lines(source, stream)
                    return
                found = read_as(self.format or format_of(path), self._source(path, stream))
            if isinstance(found, str) and self.labels == "names":
                labels = labels | self._label_in_name(path)
            yield from _documents(source, found, labels)
        except RecordError as error:
            yield Item(source, None, {}, error)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            if self._holds_lines(path):  # how many records were lost cannot be known, so this is no mere reject
                raise StyloError(f"{source}: damaged gzip file ({error})", "fetch or write it again") from None
            yield Item(source, None, {}, RecordError(f"damaged gzip file ({error})"))
        except OSError as error:
            yield Item(source, None, {}, RecordError(f"cannot read it: {error.strerror}"))

    def _too_large(self, what: str) -> RecordError:
        return RecordError(f"the {what} is over {self.max_mb} MB", "split it, or raise --max-mb")

    def _source(self, path: str, stream: _Stream) -> Source:
        most = self.max_mb * 10**6
        if (path != STDIN and Path(path).stat().st_size > most) or len(data := stream.read(most + 1)) > most:
            raise self._too_large("file")
        return Source(data, self.encoding, self.fields, most)

    def _lines(self, source: str, stream: _Stream) -> Iterator[Item]:
        most = self.max_mb * 10**6
        for number, line in enumerate(iter(partial(stream.readline, most + 1), b""), 1):
            if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise RecordError("the records are in UTF-16", "convert them with iconv -f UTF-16 -t UTF-8")
            if len(line) > most:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(2**20)
                yield Item(source, number, {}, self._too_large("record"))
            elif (content := line.removeprefix(codecs.BOM_UTF8)) and not content.isspace():
                yield Item(source, number, content)


def _open(path: str) -> AbstractContextManager[_Stream]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return gzip.open(path) if path.lower().endswith(".gz") else Path(path).open("rb")


def _documents(source: str, found: str | list[Row], labels: Record) -> Iterator[Item]:
    if isinstance(found, str):
        yield Item(source, None, {"id": source, **labels, "text": cleaned(found)})
        return
    if not found:
        raise RecordError("the file has no rows")
    for number, row in found:
        if isinstance(row, RecordError):
            yield Item(source, number or None, {}, row)
        else:
            text = {"text": cleaned(row["text"])} if isinstance(row.get("text"), str) and "tokens" not in row else {}
            yield Item(source, number or None, labels | row | text)
