"""Reading pre-trained word vectors: word2vec files, binary or text, and spaCy pipelines."""

import gzip
from collections.abc import Iterator, Set
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stylotools.core.errors import StyloError
from stylotools.text.tagging.taggers import load_pipeline

Vector = NDArray[np.float32]


def read_vectors(source: str, wanted: Set[str]) -> dict[str, Vector]:
    """Vectors for the wanted lower-case words. Failing the word itself, its first cased form serves."""
    found: dict[str, Vector] = {}
    try:
        for word, vector in _word2vec(source, wanted) if Path(source).is_file() else _spacy(source, wanted):
            if word in wanted or word.lower() not in found:
                found[word.lower()] = vector
    except (ValueError, EOFError, gzip.BadGzipFile) as error:
        raise StyloError(f"{source}: not a whole word2vec file ({error})", "give its binary or text form") from None
    if not found:
        raise StyloError(f"{source} has a vector for none of the kept words")
    if not all(np.isfinite(vector).all() for vector in found.values()):
        raise StyloError(f"{source} holds vectors that are not numbers")
    return found


def _spacy(name: str, wanted: Set[str]) -> Iterator[tuple[str, Vector]]:
    vocabulary = load_pipeline(name, exclude=["tagger", "parser", "ner", "lemmatizer"]).vocab
    for word in sorted(wanted):
        for form in (word, word.capitalize()):
            if vocabulary.has_vector(form):
                yield form, np.asarray(vocabulary.get_vector(form), np.float32)


def _word2vec(path: str, wanted: Set[str]) -> Iterator[tuple[str, Vector]]:
    with gzip.open(path) if path.lower().endswith(".gz") else Path(path).open("rb") as stream:
        first = stream.readline().removeprefix(b"\xef\xbb\xbf")
        header = first.split()
        if len(header) == 2 and all(field.isdigit() for field in header):
            count, width = map(int, header)
            start = stream.tell()
            binary = not _is_text_row(stream.readline(), width)
            stream.seek(start)
            rows = _binary_rows(stream, count, width) if binary else _text_rows(iter(stream))
        else:  # GloVe's files are the text form without its header
            width, binary, rows = len(header) - 1, False, _text_rows(chain([first], stream))
        for name, data in rows:
            if (word := name.decode(errors="replace")).lower() in wanted:
                vector = np.frombuffer(data, "<f4") if binary else np.array(data.split(), np.float32)
                if len(vector) != width or not width:
                    raise ValueError(f"'{word}' has {len(vector)} numbers, not {width}")
                yield word, vector


def _is_text_row(line: bytes, width: int) -> bool:
    try:
        return len([float(field) for field in line.split()[1:]]) == width
    except ValueError:
        return False


def _text_rows(lines: Iterator[bytes]) -> Iterator[tuple[bytes, bytes]]:
    for line in lines:
        word, _, numbers = line.replace(b"\t", b" ", 1).partition(b" ")
        yield word, numbers


def _binary_rows(stream: BufferedIOBase, count: int, width: int) -> Iterator[tuple[bytes, bytes]]:
    for _ in range(count):
        word = bytearray()
        while (byte := stream.read(1)) not in (b" ", b""):
            word += byte
        if len(data := stream.read(4 * width)) < 4 * width:
            raise EOFError("it ends early")
        yield bytes(word).lstrip(b"\n"), data
