import json
import sys

import numpy as np
import pytest
from support import CORPORA, EXAMPLES, ROOT, example, needs_corpora, save, shell, stylo, voice

from stylotools.core.models import Model
from stylotools.text.tokenise import Tokeniser
from stylotools.verification.unmasking.unmasker import Unmasker, curve_features

LONG = example("long.txt")
PAIR = {"id": "x", "pair": [voice("plain"), LONG]}
VALID = json.loads((ROOT / "models/unmask/model.json").read_text())["valid_for"]


def unmask(known, questioned, given=None, **options):
    return Unmasker(Model.bundled("unmask"), given, **options)({"id": "x", "pair": [known, questioned]})


def test_two_operands_are_the_known_side_and_the_questioned_text():
    answer = stylo("unmask", "examples/known/chatty", "examples/long.txt").record
    assert answer["verdict"] == "different" and answer["value"] < 0.5 and answer["distance"] < -0.1
    assert len(answer["known"]["ids"]) == 6 and answer["questioned"]["ids"] == ["examples/long.txt"]
    assert len(answer["curve"]) == 25 and answer["curve"][0] == 1


def test_one_voice_is_unmasked_sooner_than_two():
    assert unmask(voice("ornate"), LONG)["distance"] > unmask(voice("plain"), LONG)["distance"] + 0.5


def test_the_curve_depends_on_the_seed_and_not_on_the_order_of_known_texts():
    texts = [path.read_text() for path in (EXAMPLES / "known/ornate").iterdir()]
    assert unmask(texts, LONG)["curve"] == unmask(texts[::-1], LONG)["curve"] != unmask(texts, LONG, seed=1)["curve"]


@pytest.mark.parametrize(
    ("known", "given", "options", "words"),
    [
        (example("disputed/1.txt"), {}, {}, f"needs {VALID['shortest']}"),
        (voice("plain"), {"chunk_size": 500}, {}, "chunk_size=500, but the classifier was fitted with chunk_size=700"),
        (voice("plain"), {"classic": True, "chunk_size": 100}, {}, "classic=True"),
        (voice("plain") * 2, {}, {"length": 9000}, f"knows up to {VALID['longest']}"),
        (voice("plain"), {}, {"threshold": 50}, "within 50"),
    ],
    ids=["short", "settings", "classic", "long", "threshold"],
)
def test_outside_its_experience_the_curve_comes_without_a_verdict(known, given, options, words):
    answer = unmask(known, LONG, given, **options)
    assert (answer["verdict"], answer["value"]) == ("undecided", 0.5) and words in answer["reason"]
    assert answer["curve"][0] > 0.9


def test_too_little_text_gives_no_curve():
    assert "empty" in unmask("", LONG)["reason"]
    assert "needs 10 chunks" in unmask(LONG, LONG, {"classic": True})["reason"]


def test_long_texts_are_sampled_down_from_start_to_end():
    answer = unmask(voice("plain") + voice("ornate") * 3, LONG)
    assert answer["stylo"]["stages"]["unmask"]["tokens"][0] == VALID["longest"] < answer["known"]["tokens"]
    assert answer["distance"] > unmask(voice("plain") * 4, LONG)["distance"]


def test_curve_features_are_the_curve_its_gradients_and_those_sorted():
    first, second = [0, -0.25, -0.3, -0.1], [-0.25, -0.15, 0.075, 0.2]
    expected = [1, 1, 0.5, 0.4, *first, *second, -0.3, -0.25, -0.1, 0, -0.25, 0.2, -0.15, 0.075]
    np.testing.assert_allclose(curve_features(np.array([1, 1, 0.5, 0.4])), expected, atol=1e-12)


def test_training_on_pairs_or_on_their_stored_curves_gives_the_same_classifier(tmp_path):
    pairs = save(tmp_path / "pairs.jsonl", stylo("pair", EXAMPLES / "known", "--count", 30).records)
    flags = ["--chunk-size", 150, "--features", 60, "--runs", 3, "--length", 750]
    stylo("train", "unmask", *flags, pairs, "-o", tmp_path / "from-pairs")
    curves = stylo("unmask", *flags, pairs).records
    stylo("train", "unmask", "-o", tmp_path / "from-curves", stdin=curves)
    assert Model.load(tmp_path / "from-pairs").hash == Model.load(tmp_path / "from-curves").hash
    fresh = stylo("unmask", "-m", tmp_path / "from-pairs", pairs, "-j", 2).records
    assert fresh == stylo("unmask", "-m", tmp_path / "from-pairs", stdin=curves).records
    assert stylo("score", stdin=fresh).record["auc"] > 0.8


def test_length_is_in_the_signature():
    flags = [[], ["--length", 4300], ["--length", 4400]]
    answers = [stylo("unmask", *each, "--runs", 1, stdin=[PAIR]).record for each in flags]
    assert len({answer["stylo"]["signature"] for answer in answers}) == 3
    assert len({Unmasker(Model.bundled("unmask"), length=n).signature for n in (None, 4300, 4400)}) == 3


def test_only_classic_unmasking_refuses_shuffled_bags():
    pair = {"id": "x", "pair": [stylo("chunk", "--bootstrap", 2, EXAMPLES / "long.txt").records, LONG]}
    refused = stylo("unmask", "--classic", stdin=[pair], status=3)
    assert not refused.stdout and "shuffled --bootstrap bag, and classic unmasking reads word order" in refused.stderr
    assert len(stylo("unmask", stdin=[pair]).record["curve"]) == 25


def test_a_trained_classifier_splits_text_by_the_rules_that_it_stores(tmp_path):
    pairs = stylo("pair", EXAMPLES / "known", "--count", 8).records
    stylo("train", "unmask", "--features", 20, "--runs", 1, "-o", tmp_path, stdin=pairs)
    model = Model.load(tmp_path)
    assert model.files["tokeniser.json"] == (ROOT / "models/english-rules.json").read_bytes()
    german = Model(model.manifest, Tokeniser.for_language("de").contents())
    pair = {"id": "x", "pair": ["I don't", "I do"]}
    assert [Unmasker(each)(pair)["known"]["tokens"] for each in (model, german)] == [3, 2]


def test_compiling_is_announced_once_and_only_by_the_command(tmp_path):
    env = {"NUMBA_CACHE_DIR": str(tmp_path)}
    (notice,) = stylo("unmask", "--runs", 1, "-j", 2, stdin=[PAIR] * 10, env=env).stderr.splitlines()
    assert "compiling" in notice and "happens only once" in notice
    assert stylo("unmask", "--classic", "--chunk-size", 100, "--runs", 1, stdin=[PAIR], env=env).stderr == ""

    api = "from stylotools import api; api.Unmasker(runs=1).compare('a', 'b')"
    for quiet in ("stylo-unmask -q --runs 1", f'{sys.executable} -c "{api}"'):
        (index,) = tmp_path.rglob("bootstrap.*.nbi")
        index.unlink()  # the quickest kernel to compile again
        assert shell(quiet, stdin=[PAIR], env=env).stderr == "" and index.exists()


@needs_corpora
def test_the_papers_own_curves(tmp_path):
    folder = CORPORA / "unmasking-curves"
    stylo("train", "unmask", folder / "train.jsonl", "-o", tmp_path)
    scores = shell(f"stylo-unmask -m {tmp_path} {folder}/test.jsonl | stylo-score").record
    assert scores["precision"] >= 0.78 and scores["f_05_u"] >= 0.70 and scores["c@1"] >= 0.72
