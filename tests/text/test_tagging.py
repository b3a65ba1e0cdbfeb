import gzip
import io

import numpy as np
import pytest
from arrays import ENGLISH
from support import CORPORA, EXAMPLES, example, needs_corpora, stylo, voice

from stylotools import api
from stylotools.core.models import Model
from stylotools.runtime.onnx_session import Graph
from stylotools.text import runs, word_types
from stylotools.text.tagging import cnn
from stylotools.text.word_types import Strings


def tags_of(*tokens):
    return cnn.CnnTagger(Model.bundled("tagger"))(Strings.of(tokens)).tolist()


def test_tagging_keeps_given_tokens_and_works_on_both_sides_of_a_pair():
    own, pair = stylo(
        "tag", stdin=[{"tokens": ["She", "visited", "New York", "."]}, {"pair": ["Dogs bark.", ["We ran."]]}]
    ).records
    assert own["tokens"] == ["She", "visited", "New York", "."] and own["pos"] == tags_of(*own["tokens"])
    assert pair["pair"][0]["tokens"] == ["Dogs", "bark", "."] and pair["pair"][1][0]["pos"] == tags_of("We", "ran", ".")


def test_a_three_million_character_novel():
    story = example("long.txt")
    text = story * (3_000_000 // len(story) + 1)
    record = stylo("tag", stdin=[{"text": text}]).record
    assert record["text"] == text and len(record["pos"]) == len(record["tokens"]) > 500_000
    assert text[record["offsets"][-1] :].strip() == record["tokens"][-1]


def test_windows_do_not_change_the_tags(monkeypatch):
    tagger, tokens = cnn.CnnTagger(Model.bundled("tagger")), ENGLISH(example("long.txt"))[0]
    windowed = tagger(tokens).tolist()
    monkeypatch.setitem(cnn._WINDOWS, "cpu", len(tokens))
    assert tagger(tokens).tolist() == windowed


@needs_corpora
def test_the_bundled_tagger_on_gold_tags():
    tagger, right = cnn.CnnTagger(Model.bundled("tagger")), []
    for block in gzip.decompress((CORPORA / "ud-ewt/dev.conllu.gz").read_bytes()).decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
        right += [tag == row[4] for tag, row in zip(tagger(Strings.of([row[1] for row in rows])), rows, strict=True)]
    assert sum(right) / len(right) > 0.91


def test_a_student_learns_its_teachers_tags(rule_pipeline, tmp_path):
    stylo("train", "tagger", "--spacy", rule_pipeline, "--epochs", 25, EXAMPLES / "known", "-o", tmp_path / "student")
    text = [{"text": "Then the man walked to the river."}]
    expected = ["OTHER", "THE", "OTHER", "PAST", "OTHER", "THE", "OTHER", "OTHER"]
    assert api.Tagger(text=api.TextSettings(spacy=str(rule_pipeline)))(text[0])["pos"] == expected
    assert stylo("tag", "--tagger", tmp_path / "student", stdin=text).record["pos"] == expected


def test_the_exported_tagger_equals_the_network():
    import torch

    from stylotools.text.tagging.network import CONTEXT, TaggerNetwork

    torch.manual_seed(0)
    network = TaggerNetwork(features=50, tags=7)
    network.embedding.weight.data = network.embedding.weight.data.half().float()
    types = torch.randint(51, (40, len(cnn.token_features("word"))), dtype=torch.int32)
    tokens, files = torch.randint(40, (300 + 2 * CONTEXT,)), network.export()
    vectors = np.load(io.BytesIO(files["embeddings.npy"])).astype(np.float32)[types.numpy()].sum(axis=1)
    asked = np.flatnonzero(np.arange(300) % 7 != 3)
    found = Graph(files["tagger.onnx"])(vectors=vectors, tokens=tokens.numpy(), asked=asked)
    assert found.tolist() == network(types[tokens][None])[0].argmax(1)[asked].tolist()


@pytest.mark.parametrize(
    ("module", "limit"),
    [(word_types, "MOST_TYPES"), (runs, "_MOST_RUNS"), (runs, "_SLOT_BITS"), (runs, "_RUNS_AT_ONCE")],
)
def test_full_caches_change_no_tag(monkeypatch, module, limit):
    texts = [voice(name) for name in ("plain", "ornate", "plain")]
    expected = list(map(api.Tagger(), texts))
    monkeypatch.setattr(module, limit, 5)
    assert list(map(api.Tagger(), texts)) == expected


def test_a_shuffled_bag_is_not_tagged():
    (bag,) = api.Chunker(bootstrap=1, size=5)("These words were once in order.")
    assert "tag the text before drawing bags" in stylo("tag", stdin=[bag], status=3).stderr
