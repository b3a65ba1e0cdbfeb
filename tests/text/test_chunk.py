from collections import Counter

import pytest
from arrays import as_text, split
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, example, stylo

from stylotools.runtime.items import Item
from stylotools.text.chunk import Bootstrap, Paragraphs, Segments
from stylotools.text.rejoin import rejoined

TEXTS = st.text("ab .,'\n—é", max_size=80)


def document(text):
    return as_text({"id": "d", "text": text}).record()


def cut(chunker, text):
    return [chunk.record() for chunk in chunker(as_text({"id": "d", "text": text}))]


@pytest.mark.parametrize(
    ("segments", "spans"),
    [
        (Segments(4), [(0, 4), (4, 8), (8, 10)]),
        (Segments(4, keep_tail=False), [(0, 4), (4, 8)]),
        (Segments(5), [(0, 5), (5, 10)]),
        (Segments(6, step=3), [(0, 6), (3, 9), (6, 10)]),
        (Segments(11, step=2), [(0, 10)]),
    ],
)
def test_spans_of_ten_tokens(segments, spans):
    assert segments.spans(10) == spans


@given(TEXTS, st.integers(1, 9), st.sampled_from([Segments, Paragraphs]))
def test_chunks_cover_their_document(text, size, kind):
    whole = document(text)
    chunks = cut(kind(size), text)
    assert "".join(chunk["text"] for chunk in chunks) == text
    assert [token for chunk in chunks for token in chunk["tokens"]] == whole["tokens"]
    assert all(chunk["text"] == text[chunk["chunk"]["start"] : chunk["chunk"]["end"]] for chunk in chunks)


@given(TEXTS, st.integers(1, 5), st.integers(0, 5), st.randoms())
def test_overlapping_chunks_rejoin_in_any_order(text, step, overlap, draw):
    chunks = cut(Segments(step + overlap, step), text)
    draw.shuffle(chunks)
    assert [item.record() for item in rejoined(Item("in", 1, chunk) for chunk in chunks)] == [document(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b\nc\n\nd , e\n\nf\n\ng h i\n\nj", ["a b\nc\n\n", "d , e\n\nf\n\n", "g h i\n\nj"]),
        ("a b c\nd e f\n\n", ["a b c\n", "d e f\n\n"]),
        ("a b\r\nc d\r\n \r\ne f g", ["a b\r\nc d\r\n \r\n", "e f g"]),
    ],
)
def test_paragraphs_end_at_blank_lines_or_failing_those_at_line_ends(text, expected):
    assert [chunk["text"] for chunk in cut(Paragraphs(3), text)] == expected


def test_bootstrap_uses_every_token_before_it_repeats_one():
    whole = document("a b c d e f g h i j")
    chunks = cut(Bootstrap(count=5, size=6), whole["text"])
    drawn = [token for chunk in chunks for token in chunk["tokens"]]
    assert all(sorted(drawn[at : at + 10]) == whole["tokens"] for at in (0, 10, 20))
    assert "start" not in chunks[0]["chunk"] and chunks != cut(Bootstrap(count=5, size=6, seed=1), whole["text"])


def test_bootstrap_draws_evenly():
    firsts = Counter(chunk["tokens"][0] for chunk in cut(Bootstrap(count=4000, size=4), "a b c d"))
    assert all(900 < count < 1100 for count in firsts.values()) and len(firsts) == 4


def test_the_command_cuts_1500_tokens_and_never_drops_a_document_silently():
    result = stylo("chunk", "--tail", "drop", EXAMPLES / "long.txt", EXAMPLES / "disputed/1.txt", status=3)
    assert [len(chunk["tokens"]) for chunk in result.records] == [1500] * (len(split(example("long.txt"))[0]) // 1500)
    assert "1.txt: the text is shorter than one chunk" in result.stderr
