"""The default model and Delta: validation, calibration, declining, and the graph against its definition."""

import json
from collections import Counter

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge as SklearnRidge
from sklearn.model_selection import cross_val_predict
from stylotools.attribution.methods.ngram.selection import Recipe
from support import CORPORA, EXAMPLES, example, needs_corpora, shell, stylo, voice

from stylotools import api
from stylotools.attribution.methods.delta import Delta
from stylotools.attribution.methods.ngram import ridge
from stylotools.attribution.methods.ngram.fitting import NgramLearner
from stylotools.core.models import Model
from stylotools.features.folds import NEVER, assign_folds
from stylotools.runtime.onnx_session import Graph

TRUTH = {each["id"]: each["author"] for each in map(json.loads, example("truth.jsonl").splitlines())}
GERMAN = "Der Hund lief über die Straße, weil er seinen Herrn auf der anderen Seite gesehen hatte. " * 12


@pytest.fixture(scope="module")
def known():
    return stylo("elide", "--keep", 50000, "examples/known").records


def test_it_names_the_authors_by_either_route_and_is_never_certain(ngram_model):
    short = stylo("attribute", "-m", ngram_model, "examples/disputed")
    assert {each["id"]: each["predicted"] for each in short.records} == TRUTH
    stages = "stylo-tag -m $M | stylo-elide -m $M | stylo-chunk -m $M | stylo-attribute -m $M --by-document"
    assert shell(f"stylo-read examples/disputed | {stages}", env={"M": str(ngram_model)}).stdout == short.stdout
    book = stylo("attribute", "-m", ngram_model, stdin=[{"text": voice("ornate") * 30}]).record
    assert book["predicted"] == "ornate" and book["ranking"][0]["probability"] <= 1 - 0.5 / 19 + 1e-6
    assert sum(entry["probability"] for entry in book["ranking"]) == pytest.approx(1, abs=1e-5)


def test_empty_short_and_foreign_texts_are_declined(ngram_model):
    records = [{"text": text} for text in ("...", "I was there, and so was she.", GERMAN)]
    results = stylo("attribute", "-m", ngram_model, stdin=records).records
    assert [each["predicted"] for each in results] == [None] * 3
    for each, words in zip(results, ["no words", "too short", "another language"], strict=True):
        assert words in each["reason"]


def test_open_set_declines_an_outsider_and_score_counts_it(tmp_path, known, paper_model):
    stylo("train", "attribute", "-o", tmp_path, stdin=[each for each in known if each["author"] != "ornate"])
    questioned = [
        {"text": (EXAMPLES.parent / name).read_text(), "author": None if author == "ornate" else author}
        for name, author in TRUTH.items()
    ]
    assert all(each["predicted"] for each in stylo("attribute", "-m", tmp_path, stdin=questioned).records)
    results = stylo("attribute", "-m", tmp_path, "--open-set", stdin=questioned).records
    rates = stylo("score", stdin=results).record["documents"]["open_set"]
    assert rates["outsiders"] == 2 and rates["outsiders_caught"] == 1 and rates["candidates_declined"] <= 0.25
    stylo("attribute", "-m", paper_model, "--open-set", "examples/long.txt", status=2)


def test_rolling_attribution_follows_a_change_of_hands(ngram_model):
    first, second = (example(name.removeprefix("examples/")) for name in list(TRUTH)[:2])
    windows = shell(
        f"stylo-chunk -m {ngram_model} --step 50 --tail drop | stylo-attribute -m {ngram_model}",
        stdin=[{"text": first + "\n\n" + second}],
    ).records
    before = {each["predicted"] for each in windows if each["chunk"]["end"] <= len(first)}
    after = {each["predicted"] for each in windows if each["chunk"]["start"] >= len(first)}
    assert [*before, *after] == list(TRUTH.values())[:2] and before != after


def test_training_names_leaks_and_authors_it_cannot_validate(tmp_path):
    records = stylo("read", "examples/known").records
    extra = {"id": "copy", "author": "Ann Marlowe", "text": "By Ann Marlowe.\n" + records[0]["text"]}
    result = stylo("train", "attribute", "-o", tmp_path, stdin=[*records, extra])
    assert "two labels: copy (Ann Marlowe) and " in result.stderr and "name is in the text of copy" in result.stderr
    assert result.record["quality"]["not_validated"] == result.record["quality"]["little_text"] == ["Ann Marlowe"]
    assert result.record["quality"]["documents"]["n"] == 18


def test_one_work_each_is_called_optimistic_and_cannot_be_cross_validated(tmp_path):
    records = [{"author": name, "text": voice(name)} for name in ("plain", "ornate")]
    assert "optimistic" in stylo("train", "attribute", "-o", tmp_path, stdin=records).stderr
    assert "two works" in stylo("train", "attribute", "--cross-validate", 2, stdin=records, status=1).stderr


def test_cross_validation_cannot_learn_labels_that_mean_nothing(known):
    real = stylo("train", "attribute", "--cross-validate", 3, stdin=known).records
    assert sorted(each["id"] for each in real) == sorted(each["id"] for each in known)
    assert stylo("score", stdin=real).record["documents"]["accuracy"] > 0.9
    shuffled = [each | {"author": "abc"[index % 3]} for index, each in enumerate(known)]
    noise = api.cross_validate(shuffled, 3)
    assert api.score(noise)["documents"]["accuracy"] < 0.6
    assert max(each["ranking"][0]["probability"] for each in noise) < 0.7


def test_a_work_stays_in_one_fold():
    documents = [{"author": "a", "work": str(n // 2), "tokens": ["w", str(n)]} for n in range(20)]
    folds = assign_folds([*documents, {"author": "b", "work": "0", "tokens": ["w"]}], 3)
    assert (folds[:-1:2] == folds[1::2]).all() and set(folds[:-1]) == {0, 1, 2} and folds[-1] == NEVER


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("el", "Ο άνθρωπος είπε ότι θα έρθει στις {} και δεν ήρθε.", "Όμως η θάλασσα ήταν ήσυχη για {} μέρες!"),
        ("ru", "Он сказал, что придёт в {} и не пришёл.", "Однако море было тихим уже {} дней!"),
    ],
)
def test_other_scripts_are_elided_by_shape(tmp_path, lang, one, other):
    records = [
        {"author": author, "text": " ".join(sentence.format(n * 50 + k) for k in range(20))}
        for author, sentence in (("α", one), ("б", other))
        for n in range(4)
    ]
    assert "word shapes" in stylo("train", "attribute", "--lang", lang, "-o", tmp_path, stdin=records[1:]).stderr
    assert api.Attributor(tmp_path)(records[0])["predicted"] == "α"


def test_the_graph_computes_what_training_did(known):
    labels = np.unique([each["author"] for each in known], return_inverse=True)[1]
    learner = NgramLearner(
        [each | {"work": each["id"]} for each in known[1:]], labels[1:], np.zeros(17, int), 300, Recipe()
    )
    words, tags = rows = learner.features.views.vocabulary.rows(known[0])
    expected = learner.features.matrix([rows]) @ learner.ridge.weights()[0]
    assert Graph(learner.contents()["model.onnx"])(words=words, tags=tags) == pytest.approx(expected, abs=2e-3)


def test_the_dual_solution_is_scikit_learns_ridge():
    rows, labels = np.random.default_rng(0).random((30, 50), np.float32), np.repeat([0, 1, 2], [5, 10, 15])
    works = np.arange(30) // 5
    weights, mean = ridge.Ridge(sparse.csr_array(rows), np.stack([labels, 0 * labels, works]), 0.1, 0).weights()
    assert mean == pytest.approx(np.mean([rows[labels == each].mean(axis=0) for each in range(3)], axis=0), abs=1e-5)
    targets, shares = np.eye(3)[labels] - 1 / 3, 10 / np.bincount(labels)[labels]
    reference = SklearnRidge(0.1 * np.average(((rows - mean) ** 2).sum(axis=1), weights=shares), fit_intercept=False)
    left_out = cross_val_predict(reference, rows, targets, cv=6, params={"sample_weight": shares})
    offsets = np.average(left_out, axis=0, weights=shares[:, None] * (targets < 0))
    expected = reference.fit(rows, targets, shares).coef_.T - np.outer(mean, offsets) / (mean @ mean)
    assert weights == pytest.approx(expected, abs=1e-4)


@needs_corpora
def test_an_author_with_much_text_does_not_swallow_the_others():
    scores = shell(f"stylo-train attribute -q --cross-validate 3 {CORPORA}/federalist/known | stylo-score").record
    assert min(each["recall"] for each in scores["per_author"]) >= 0.8


def test_pooling_a_large_corpus_keeps_folds_apart(monkeypatch):
    monkeypatch.setattr(ridge, "_MOST_ROWS", 10)
    labels, folds = np.repeat([0, 1], 20), np.tile([0, 1], 20)
    rows = np.random.default_rng(0).random((40, 9), np.float32)
    spoiled = np.where(folds[:, None] == 1, 7 * rows[::-1], rows)
    first, second = (
        ridge.Ridge(sparse.csr_array(each), np.stack([labels, folds, np.arange(40)]), 0.1, 0).weights(1)[0]
        for each in (rows, spoiled)
    )
    assert first == pytest.approx(second, abs=1e-5)


@pytest.mark.parametrize(("distance", "metric", "scale"), [("cosine", "cosine", 1), ("burrows", "cityblock", 40)])
def test_delta_matches_the_textbook_formula(tmp_path, known, distance, metric, scale):
    flags = ["--arch", "delta", "--distance", distance, "--mfw", 40]
    trained = stylo("train", "attribute", *flags, "-o", tmp_path, stdin=known, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "torch._C" not in trained.stderr
    delta = Delta.of(Model.load(tmp_path))
    counts = [Counter(token.lower() for token in each["elided"] if any(map(str.isalpha, token))) for each in known]
    rates = np.array([[count[word] / count.total() for word in delta.rates.words] for count in counts])
    z_scores = (rates - rates.mean(axis=0)) / rates.std(axis=0, ddof=1)
    expected = cdist(z_scores[:1], z_scores.reshape(3, 6, -1).mean(axis=1), metric) / scale
    assert delta.distances(delta.z_scores(known[0], [(0, 10**6)])) == pytest.approx(expected, abs=1e-4)
    assert stylo("attribute", "-m", tmp_path, stdin=known[:1]).record["predicted"] == known[0]["author"]


def test_score_gives_calibration_error_confusion_and_an_interval():
    def result(author, probability):
        return {"author": author, "predicted": "a", "ranking": [{"author": "a", "probability": probability}]}

    scores = stylo("score", stdin=[result("a", 0.95), result("b", 0.91), result("a", 0.6), result("a", 0.6)]).record
    assert scores["documents"]["ece"] == pytest.approx((0.43 + 0.4) / 2)
    assert scores["documents"]["interval"] == [0.25, 1]
    assert scores["confusion"] == [{"author": "a", "predicted": "a", "n": 3}, {"author": "b", "predicted": "a", "n": 1}]
    assert scores["per_author"][0] == {"author": "a", "n": 3, "right": 3, "recall": 1, "precision": 0.75}
