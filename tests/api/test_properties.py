"""What must hold for any input."""

import json

from hypothesis import example, given
from hypothesis import strategies as st

from stylotools import api
from stylotools.core.records import without
from stylotools.runtime.filters import Filter
from stylotools.runtime.items import Item

TAG, ELIDE = api.Tagger(), api.Elider(text=api.TextSettings(keep=50))
NAMES = "id text tokens offsets pos elided pair chunk stylo stages author work same curve Text of index count"
NAME = st.sampled_from(NAMES.split())
SCALARS = st.none() | st.booleans() | st.integers(-2, 2**70) | st.floats() | st.text(max_size=9) | NAME
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAME, inner, max_size=3))
TEXTS = st.lists(st.sampled_from(["The", "cat", "can't", "—", "“so”", ".", "\n\n", "é", "3.5"]), min_size=1).map(
    " ".join
)


@given(TEXTS, st.integers(1, 9))
@example("I can't", 2)
def test_eliding_and_chunking_commute(text, size):
    chunk, tagged = api.Chunker(size=size), TAG(text)
    assert [without(ELIDE(each), ["stylo"]) for each in chunk(tagged)] == [
        without(each, ["stylo"]) for each in chunk(ELIDE(tagged))
    ]
    assert "".join(each["text"] for each in chunk(tagged)) == text


def test_any_json_line_gives_a_result_or_a_reject(tmp_path, ngram_model, verify_model):
    judges = [api.Attributor(ngram_model, explain=True), api.Verifier(verify_model), api.Unmasker()]
    stages = [TAG, ELIDE, lambda record: api.Chunker()(record)[0], *judges]
    run = Filter(lambda _: None, str(tmp_path / "out"), str(tmp_path / "rejects")).run
    usable = st.sampled_from([{}, {"text": "A word."}, {"pair": ["A word.", "Another."]}])
    records = st.builds(dict.__or__, usable, st.dictionaries(NAME, VALUES, max_size=2))

    @given(st.lists(records | VALUES, min_size=5, max_size=10))
    def holds(values):
        items = [Item("test", number, json.dumps(value).encode()) for number, value in enumerate(values)]
        for stage in stages:
            run(lambda record, stage=stage: [stage(record)], items)
            assert sum((tmp_path / name).read_bytes().count(b"\n") for name in ("out", "rejects")) == len(values)

    holds()
