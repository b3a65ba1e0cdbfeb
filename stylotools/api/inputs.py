"""Files, records and settings as the interface takes them."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from stylotools.core.errors import MisuseError, RecordError
from stylotools.core.models import Model
from stylotools.core.records import Record, check_labels, map_documents
from stylotools.reading import formats
from stylotools.reading.fields import Fields
from stylotools.reading.operands import Reader
from stylotools.runtime.items import Item
from stylotools.text.elide import Elider, read_word_list
from stylotools.text.preparation import Preparation
from stylotools.text.taggers import CnnTagger, ShapeTagger, SpacyTagger, Tagger

PathName = str | os.PathLike[str]
# The commands pass items, which know their file and line.
Records = Iterable[Record | Item]
Advise = Callable[[str], None]


def read(
    *paths: PathName,
    format: str | None = None,
    encoding: str | None = None,
    text_field: str = "text",
    id_field: str = "id",
    author_field: str = "author",
    labels: str = "folders",
    metadata: PathName | None = None,
    scrub: int | None = None,
    part: str | None = None,
    max_mb: int = 100,
    on_error: Callable[[RecordError], None] | None = None,
) -> Iterator[Record]:
    """The records in files and folders. A bad one raises RecordError, unless `on_error` takes it."""
    if not paths:
        raise MisuseError("name at least one file or folder")
    if labels not in ("folders", "names") or part not in (None, "known", "questioned"):
        raise MisuseError("labels must be folders or names, and part known or questioned")
    if format not in (None, "jsonl", *formats.NAMES):
        raise MisuseError(f"there is no format '{format}'", f"use jsonl, {', '.join(formats.NAMES)}")
    fields, table = Fields(text_field, id_field, author_field), metadata and os.fspath(metadata)
    reader = Reader(format, encoding, "author", fields, labels, table or None, scrub, part, max_mb)
    for item in reader.items([os.fspath(path) for path in paths]):
        try:
            record = item.record()
            yield map_documents(dict, record) if record.keys() & {"text", "tokens", "pair"} else record
        except RecordError as error:
            placed = RecordError(f"{item.place}: {error.cause}", error.remedy)
            if on_error is None:
                raise placed from None
            on_error(placed)


def as_record(given: Record | str, name: str = "text") -> Record:
    record = {"text": given} if isinstance(given, str) else given
    if not isinstance(record, dict):
        raise MisuseError(f"a {type(given).__name__} is not a record or a text", "give one of those that read() yields")
    return check_labels(record if record.get("id") is not None else {**record, "id": name})


def as_items(records: Records) -> Iterator[Item]:
    if isinstance(records, str | os.PathLike | dict):
        raise MisuseError("records are needed here, not a path or one record", "use read(path), or a list")
    return (
        each if isinstance(each, Item) else Item("input", number, as_record(each, f"input:{number}"))
        for number, each in enumerate(records, 1)
    )


def load(folder: PathName | None, kind: str, device: str = "cpu") -> Model:
    """The model in a folder, or the bundled one."""
    return (Model.bundled(kind) if folder is None else Model.load(os.fspath(folder), kind)).on(device)


@dataclass(frozen=True)
class TextSettings:
    """How text is tagged and elided. Each field is the flag of that name."""

    lang: str | None = None
    spacy: str | None = None
    tagger: PathName | None = None
    keep: int | str | None = None
    words: PathName | None = None
    device: str = "cpu"


def chosen_tagger(text: TextSettings, advise: Advise | None) -> Tagger:
    tagger: Tagger
    if text.spacy and text.tagger:
        raise MisuseError("--tagger cannot be used with --spacy")
    if text.spacy:
        tagger = SpacyTagger(text.spacy)
    elif text.tagger or text.lang in (None, "en"):
        tagger = CnnTagger(load(text.tagger, "tagger", text.device))
    else:
        tagger = ShapeTagger(str(text.lang))
        tagger.tokeniser("an unknown language fails here")
        if advise:
            advise(f"no tagger for '{text.lang}', so word shapes stand in for tags; name one with --spacy")
    if text.lang not in (None, tagger.tokeniser.lang):
        raise MisuseError(f"the tagger is for '{tagger.tokeniser.lang}', not for --lang {text.lang}")
    return tagger


def chosen_preparation(
    text: TextSettings, usual_keep: int | str, advise: Advise | None, mask: str = "tag"
) -> Preparation:
    tagger = chosen_tagger(text, advise)
    words = read_word_list(os.fspath(text.words)) if text.words else None
    keep = text.keep if text.keep is not None else len(words) if words else usual_keep
    if keep != "all" and not (isinstance(keep, int) and keep >= 0):
        raise MisuseError(f"keep is '{keep}', which is not a count or 'all'")
    count = keep if isinstance(keep, int) else None
    elider = Elider(words, count, mask) if words else Elider.by_frequency(tagger.tokeniser.lang, count, mask)
    return Preparation(tagger, elider)
