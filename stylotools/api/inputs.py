"""Files, records and settings as the interface takes them."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from stylotools.api.checks import check_choice, check_counts
from stylotools.core.documents import checked
from stylotools.core.errors import MisuseError, RecordError
from stylotools.core.models import Model
from stylotools.core.records import Record, check_labels, with_usual_names
from stylotools.reading.fields import Fields
from stylotools.reading.formats import FORMATS, RECORDS
from stylotools.reading.operands import Reader
from stylotools.runtime.devices import DEVICES
from stylotools.runtime.items import Item
from stylotools.text.elide import MASKS, Elider
from stylotools.text.folding import Folding
from stylotools.text.preparation import Preparation
from stylotools.text.tagging.cnn import CnnTagger
from stylotools.text.tagging.taggers import ShapeTagger, SpacyTagger, Tagger
from stylotools.text.tokenise import Tokeniser
from stylotools.text.word_lists import read_word_list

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
    check_choice("labels", labels, ["folders", "names"])
    check_choice("part", part, ["known", "questioned"])
    check_choice("format", format, [RECORDS, *FORMATS])
    check_counts(max_mb=max_mb)
    check_counts(0, scrub=scrub)
    fields, table = Fields(text_field, id_field, author_field), metadata and os.fspath(metadata)
    reader = Reader(format, encoding, "author", fields, labels, table or None, scrub, part, max_mb)
    for item in reader.items([os.fspath(path) for path in paths]):
        try:
            record = item.record()
            yield checked(record) if record.keys() & {"text", "tokens", "pair"} else record
        except RecordError as error:
            placed = RecordError(f"{item.place}: {error.cause}", error.remedy)
            if on_error is None:
                raise placed from None
            on_error(placed)


def as_record(given: Record | str, name: str = "text") -> Record:
    record = {"text": given} if isinstance(given, str) else given
    if not isinstance(record, dict):
        raise MisuseError(f"a {type(given).__name__} is not a record or a text", "give one of those that read() yields")
    record = with_usual_names(record)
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
    check_choice("device", device, DEVICES)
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

    def __post_init__(self) -> None:
        check_choice("device", self.device, DEVICES)


def chosen_tagger(text: TextSettings, advise: Advise | None) -> Tagger:
    tagger: Tagger
    if text.spacy and text.tagger:
        raise MisuseError("--tagger cannot be used with --spacy")
    if text.spacy:
        tagger = SpacyTagger(text.spacy)
    elif text.tagger or text.lang in (None, "en"):
        tagger = CnnTagger(load(text.tagger, "tagger", text.device))
    else:
        tagger = ShapeTagger(Tokeniser.for_language(str(text.lang)))
        if advise:
            advise(f"no tagger for '{text.lang}', so word shapes stand in for tags; name one with --spacy")
    if text.lang not in (None, tagger.tokeniser.lang):
        raise MisuseError(f"the tagger is for '{tagger.tokeniser.lang}', not for --lang {text.lang}")
    return tagger


def chosen_preparation(
    text: TextSettings, usual_keep: int | str, advise: Advise | None, mask: str = "tag", fold: Folding | None = None
) -> Preparation:
    check_choice("mask", mask, MASKS)
    tagger = chosen_tagger(text, advise)
    words = read_word_list(os.fspath(text.words)) if text.words else None
    keep = text.keep if text.keep is not None else len(words) if words else usual_keep
    if keep != "all" and not (type(keep) is int and keep >= 0):
        raise MisuseError(f"keep is '{keep}', which is not a count or 'all'")
    count = keep if isinstance(keep, int) else None
    fold = fold or Folding.for_language(tagger.tokeniser.lang)
    elider = (
        Elider(words, count, mask, fold) if words else Elider.by_frequency(tagger.tokeniser.lang, count, mask, fold)
    )
    return Preparation(tagger, elider)
