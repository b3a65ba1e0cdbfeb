"""Tokenising, tagging and eliding."""

import gzip
import io
import textwrap
import unicodedata

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from support import CORPORA, EXAMPLES, example, needs_corpora, stylo

from stylotools.core.errors import StyloError
from stylotools.core.models import Model
from stylotools.runtime.onnx_session import Graph
from stylotools.text import taggers
from stylotools.text.elide import Elider, read_word_list
from stylotools.text.tokenise import Tokeniser

TOKENISE = Tokeniser()


def test_tokens_are_spacys():
    text = "Mr. Hale didn't pay $4.50 (or so he said); \"I can't,\" he'd told the U.S. clerk at 5pm."
    expected = spacy.blank("en")(text)
    assert TOKENISE(text) == ([token.text for token in expected], [token.idx for token in expected])


def test_typesetting_does_not_change_the_tokens():
    plain = "\"It's the café's well-known fault--not mine,\" she said... 'Fine.'"
    typeset = "“It’s the café’s well-\r\nknown fault — not\u00a0mine,”\tshe said… ‘Fine.’"
    assert TOKENISE(unicodedata.normalize("NFD", typeset))[0] == TOKENISE(plain)[0]
    story = example("long.txt")
    assert TOKENISE(textwrap.fill(story, 40))[0] == TOKENISE(story)[0]


@given(st.text())
def test_offsets_rise_within_any_text(text):
    tokens, offsets = TOKENISE(text)
    assert len(tokens) == len(offsets) and all(tokens) and offsets == sorted(offsets)
    assert all(not text[offset].isspace() for offset in offsets)


def test_tagging_keeps_given_tokens_and_works_on_both_sides_of_a_pair():
    own, pair = stylo(
        "tag", stdin=[{"tokens": ["She", "visited", "New York", "."]}, {"pair": ["Dogs bark.", ["We ran."]]}]
    ).records
    assert own["tokens"] == ["She", "visited", "New York", "."] and own["pos"][:2] == ["PRP", "VBD"]
    assert pair["pair"][0]["tokens"] == ["Dogs", "bark", "."] and pair["pair"][1][0]["pos"] == ["PRP", "VBD", "."]


def test_a_three_million_character_novel():
    story = example("long.txt")
    text = story * (3_000_000 // len(story) + 1)
    record = stylo("tag", stdin=[{"text": text}]).record
    assert record["text"] == text and len(record["pos"]) == len(record["tokens"]) > 500_000
    assert text[record["offsets"][-1] :].strip() == record["tokens"][-1]


def test_windows_do_not_change_the_tags(monkeypatch):
    tagger, tokens = taggers.CnnTagger(Model.bundled("tagger")), TOKENISE(example("long.txt"))[0]
    windowed = tagger(tokens)
    monkeypatch.setitem(taggers._WINDOWS, "cpu", len(tokens))
    assert tagger(tokens) == windowed


@needs_corpora
def test_the_bundled_tagger_on_gold_tags():
    tagger, right = taggers.CnnTagger(Model.bundled("tagger")), []
    for block in gzip.decompress((CORPORA / "ud-ewt/dev.conllu.gz").read_bytes()).decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
        right += [tag == row[4] for tag, row in zip(tagger([row[1] for row in rows]), rows, strict=True)]
    assert sum(right) / len(right) > 0.91


def test_a_student_learns_its_teachers_tags(rule_pipeline, tmp_path):
    stylo("train", "tagger", "--spacy", rule_pipeline, "--epochs", 25, EXAMPLES / "known", "-o", tmp_path / "student")
    text = [{"text": "Then the man walked to the river."}]
    expected = ["OTHER", "THE", "OTHER", "PAST", "OTHER", "THE", "OTHER", "OTHER"]
    assert stylo("tag", "--spacy", rule_pipeline, stdin=text).record["pos"] == expected
    assert stylo("tag", "--tagger", tmp_path / "student", stdin=text).record["pos"] == expected


def test_the_exported_tagger_equals_the_network():
    import torch
    from stylotools.text.tagger_network import TaggerNetwork

    torch.manual_seed(0)
    network = TaggerNetwork(features=50, tags=7)
    network.embedding.weight.data = network.embedding.weight.data.half().float()
    features = torch.randint(51, (1, 300, len(taggers.token_features("word"))), dtype=torch.int32)
    files = network.export()
    vectors = np.load(io.BytesIO(files["embeddings.npy"])).astype(np.float32)[features[0].numpy()].sum(axis=1)
    assert Graph(files["tagger.onnx"])(vectors=vectors).tolist() == network(features)[0].argmax(1).tolist()


def test_eliding_keeps_common_words_punctuation_and_clitics():
    text = [{"text": "The walrus won't eat 12 oysters; it's the carpenter's."}]
    elided = stylo("elide", "--keep", 20, stdin=text).record["elided"]
    assert " ".join(elided) == "The <NN> wo n't <VB> <CD> <NNS> ; it 's the <NN> 's ."
    distorted = stylo("elide", "--keep", 20, "--mask", "asterisk", "--plain", stdin=text).stdout
    assert distorted == b"The ****** wo n't *** ## ******* ; it 's the ********* 's .\n"


def test_keeping_all_none_or_ones_own_words():
    tokens, tags = ["The", "Straße", "1984", "!"], ["DT", "NN", "CD", "."]
    assert Elider([], None)(tokens, tags) == tokens
    assert Elider(["the"], 0)(tokens, tags) == ["<DT>", "<NN>", "<CD>", "!"]
    assert Elider(["STRASSE", "the"], 1)(tokens, tags) == ["<DT>", "Straße", "<CD>", "!"]
    assert Elider(["the"], 1, "single-asterisk")(tokens) == ["The", "*", "#", "!"]


@pytest.mark.parametrize(
    "content",
    ["the\nof\n", "\ufeffthe\r\n\r\nof", "word,count\nof,5\nthe,9\n", "# mine\n9 the\n5 of\n", '"of";5\n"the";9'],
)
def test_word_lists_as_people_save_them(tmp_path, content):
    (tmp_path / "list").write_bytes(content.encode())
    assert read_word_list(str(tmp_path / "list")) == ["the", "of"]


def test_prose_is_not_a_word_list():
    with pytest.raises(StyloError, match="not a word list"):
        read_word_list(str(EXAMPLES / "long.txt"))


def test_the_english_rules_split_as_spacy_does():
    import random

    import spacy

    from stylotools.text.tokenise import Tokeniser

    draw = random.Random(0)
    parts = [
        *".,;:!?\"'()[]_*“’—-/$%<=8D@",
        "word",
        "Word",
        "Mr",
        "e.g",
        "n't",
        "can",
        "not",
        "'s",
        "km",
        "www",
        ".com",
    ]
    runs = ["".join(draw.choices(parts, k=draw.randint(1, 6))) for _ in range(20_000)]
    text = " ".join([*runs, *spacy.blank("en").tokenizer.rules])
    assert Tokeniser()(text) == Tokeniser("en", spacy.blank("en"))(text)


def test_full_caches_change_no_tag(monkeypatch):
    from support import voice

    from stylotools import api
    from stylotools.text import taggers, tokenise

    texts = [voice(name) for name in ("plain", "ornate", "plain")]
    expected = list(map(api.Tagger(), texts))
    monkeypatch.setattr(taggers, "_MOST_TYPES", 10)
    monkeypatch.setattr(tokenise, "_MOST_RUNS", 10)
    assert list(map(api.Tagger(), texts)) == expected
