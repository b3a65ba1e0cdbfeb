"""stylo-segment, and stylo-attribute's warning of a mixture."""

import json
from itertools import pairwise, product

import numpy as np
import pytest
from support import ROOT, example, stylo, voice

from stylotools import api
from stylotools.attribution.hands import best_path
from stylotools.exploration.cohesion import cohesion

ORNATE, CHATTY = example("long.txt")[:9000].rpartition(". ")[0] + ".", voice("chatty")[:7000].rpartition(". ")[0] + "."
SPLICE = f"{ORNATE} {CHATTY}"


def starts(result, text=SPLICE):
    spans = result["segments"]
    assert spans[0]["start"] == 0 and spans[-1]["end"] == len(text)
    assert all(one["end"] == other["start"] for one, other in pairwise(spans))
    assert all(" ".join(text[each["start"] :].split()).startswith(each["opening"]) for each in spans)
    return [each["start"] for each in spans[1:]]


@pytest.mark.parametrize("flags", [[], ["--changes", 1], ["--changes", 1, "--lang", "de"]], ids=str)
def test_a_change_is_found_at_a_sentence_end_from_style_alone(flags):
    (start,) = starts(stylo("segment", *flags, stdin=[{"text": SPLICE}]).record)
    assert abs(start - len(ORNATE)) < 700 and SPLICE[:start].rstrip()[-1] in '.?!"”'


def test_one_hand_is_left_whole_and_a_short_text_is_not_searched():
    segmenter = api.Segmenter()
    assert starts(whole := segmenter(example("long.txt")), example("long.txt")) == [] and "reason" not in whole
    assert "too short" in segmenter(ORNATE[:1500])["reason"] and segmenter("")["segments"][0]["end"] == 0
    with pytest.raises(api.RecordError, match="room for only"):
        api.Segmenter(changes=90)(ORNATE[:900])


@pytest.mark.parametrize("arch", ["ngram", "delta", "paper"])
def test_a_model_names_each_span_and_gives_the_shares(model_by, arch):
    result = api.Segmenter(model_by(arch), false_alarm=1e-9)(SPLICE)
    assert [each["predicted"] for each in result["segments"]] == ["ornate", "chatty"]
    assert abs(starts(result)[0] - len(ORNATE)) < 400
    assert result["shares"]["chatty"] == pytest.approx(len(CHATTY.split()) / len(SPLICE.split()), abs=0.04)


def test_a_span_that_fits_no_candidate_goes_to_nobody(ngram_model):
    other = " ".join(f"Der Hund lief {n} Mal über die Straße, weil er {n + 1} Herren sah." for n in range(90))
    result = api.Segmenter(ngram_model)(f"{ORNATE}\n\n{other}\n\n{CHATTY}")
    assert None in [each["predicted"] for each in result["segments"]] and result["unattributed"] > 0.15


def test_attribution_warns_of_a_mixture(ngram_model):
    result = stylo("attribute", "-m", ngram_model, stdin=[{"text": SPLICE}, {"text": ORNATE}])
    mixed, whole = result.records
    assert mixed["mixture"] == pytest.approx({"ornate": 0.5, "chatty": 0.5}, abs=0.1) and "mixture" not in whole
    assert result.stderr.count("looks like a mixture") == 1


def test_the_best_path_is_the_best_of_all():
    gains = np.random.default_rng(0).normal(size=(7, 3))
    paths = product(range(3), repeat=7)
    best = max(paths, key=lambda path: gains[range(7), path].sum() - 0.8 * np.count_nonzero(np.diff(path)))
    assert tuple(best_path(gains, 0.8)) == best


def test_cohesion_is_scipys_dirichlet_multinomial_and_peaks_at_the_break():
    from scipy.special import gammaln
    from scipy.stats import dirichlet_multinomial

    draw = np.random.default_rng(0)
    words = np.append(draw.integers(0, 20, 200), draw.integers(15, 35, 300))
    prior, found = np.bincount(words).astype(float), cohesion(words)
    for cut in (1, 200, 431):
        expected = 0
        for side in np.split(words, [cut]):
            counts = np.bincount(side, minlength=35)
            orders = gammaln(len(side) + 1) - gammaln(counts + 1).sum()
            expected += dirichlet_multinomial.logpmf(counts, prior, len(side)) - orders
        assert found[cut] == pytest.approx(expected)
    assert abs(found.argmax() - 200) <= 2


def test_the_thresholds_were_set_in_the_bundled_space():
    segment, verify = (json.loads((ROOT / f"models/{kind}/model.json").read_text()) for kind in ("segment", "verify"))
    assert verify["checksum"].startswith(segment["space"])
