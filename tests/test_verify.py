"""stylo-verify and its training, on synthetic writers and, where they are at hand, on real ones."""

import json
import math
import textwrap

import numpy as np
import pyppmd
import pytest
from population import documents, pairs, written_by
from sklearn.metrics import roc_auc_score
from stylotools.verification.ratios import RATES
from support import CORPORA, example, needs_corpora, save, shell, stylo

from stylotools import api
from stylotools.features import ratio_metrics as ratios
from stylotools.verification import analysis, fusion
from stylotools.verification import trials as verify_trials
from stylotools.verification.evidence import excerpts as intrinsic

UNSEEN = pairs(range(100, 140))


def test_unseen_authors_are_told_apart_within_the_error_rates(verify_model):
    answers = stylo("verify", "-m", verify_model, stdin=UNSEEN).records
    scores = stylo("score", stdin=answers).record
    assert scores["lr_auc"] > 0.9 and scores["cllr"] < 0.5 and scores["answered"] > 0.7
    assert scores["false_same"] <= 0.1 and scores["false_different"] <= 0.1
    trials = json.loads((verify_model / "model.json").read_text())["methods"]["default"]["trials"]
    for each in answers:
        assert np.sign(each["value"] - 0.5) == {"same": 1, "undecided": 0, "different": -1}[each["verdict"]]
        assert -math.log10(trials[0] + 1) - 1e-3 <= (each["log10_lr"] or 0) <= math.log10(trials[1] + 1) + 1e-3


def test_order_jobs_wrapping_and_earlier_stages_change_nothing(verify_model):
    plain = stylo("verify", "-m", verify_model, stdin=UNSEEN).records
    wrapped = [each | {"pair": [textwrap.fill(text, 40) for text in each["pair"]]} for each in UNSEEN[::-1]]
    assert shell(f"stylo-elide -m {verify_model} | stylo-verify -j2 -m {verify_model}", wrapped).records == plain[::-1]


def test_the_prior_moves_only_the_posterior_and_strict_rates_widen_the_band(verify_model):
    usual = api.Verifier(verify_model)(UNSEEN[0])
    doubting = api.Verifier(verify_model, prior=0.01)(UNSEEN[0])
    odds = 10 ** usual["log10_lr"] / 99
    assert doubting["posterior"] == pytest.approx(odds / (1 + odds), abs=1e-6)
    assert doubting["verdict"] == usual["verdict"] == "same"
    strict = api.Verifier(verify_model, false_same=1e-9, false_different=1e-9)(UNSEEN[0])
    assert strict["verdict"] == "undecided" and strict["log10_lr"] == usual["log10_lr"]
    assert "too few writers ever to say 'same'" in strict["reason"]


def test_many_authors_share_the_false_same_rate_and_each_text_is_analysed_once(verify_model, monkeypatch):
    analysed, real = [], analysis.Analyser.of_prepared
    monkeypatch.setattr(analysis.Analyser, "of_prepared", lambda *given: analysed.append(1) or real(*given))
    verifier, known = api.Verifier(verify_model, false_same=0.001), documents(range(100, 110), works=1)
    inbox = [{"text": written_by(100, 8)}, {"text": written_by(100, 8), "claimed_author": "100"}]
    *many, claimed = map(verifier, api.pair(inbox, known=known))
    assert len(many) == 10 and len(analysed) == 11
    assert many[0]["log10_lr"] == claimed["log10_lr"]
    assert many[0]["band"][1] == pytest.approx(claimed["band"][1] + 1, abs=0.01)


def test_outside_its_experience_it_says_so(verify_model):
    text = written_by(100, 0)
    cases = {
        "too short": [text, "It was late."],
        "no words": ["", text],
        "copied": [text, text[:1500] + " " + written_by(101, 1, 200)],
        "another language": [text, "Der Hund lief über die Straße, weil er seinen Herrn gesehen hatte. " * 50],
        "--reference": [written_by(author, 0, genre=1) for author in (100, 101)],
    }
    answers = stylo("verify", "-m", verify_model, stdin=[{"pair": pair} for pair in cases.values()]).records
    for words, answer in zip(cases, answers, strict=True):
        assert words in answer["reason"]
        assert (answer["verdict"], answer["value"], answer["log10_lr"], answer["posterior"]) == (
            "undecided",
            0.5,
            None,
            None,
        )


def test_a_quotation_from_the_known_text_is_not_evidence(verify_model):
    verifier, known, stranger = api.Verifier(verify_model), written_by(100, 0), written_by(101, 1)
    alone, quoting = (verifier.compare(known, text) for text in (stranger, f"{stranger} {known[:500]}"))
    assert quoting["evidence"]["style"]["cosine"] == pytest.approx(alone["evidence"]["style"]["cosine"], abs=0.02)


def test_a_reference_makes_another_genre_answerable(verify_model, tmp_path):
    others = [{"text": each["text"]} for each in documents(range(200, 260), works=1, genre=1)]
    flags = ["-m", verify_model, "--reference"]
    answers = stylo("verify", *flags, save(tmp_path / "r.jsonl", others), stdin=pairs(range(100, 130), genre=1))
    scores = stylo("score", stdin=answers.stdout).record
    assert scores["lr_auc"] > 0.8 and scores["answered"] > 0.1 and scores["false_same"] <= 0.1
    stylo("report", "-o", tmp_path / "r.html", stdin=answers.stdout)
    assert "adapted to unlabelled texts" in (tmp_path / "r.html").read_text()
    assert "needs 20" in stylo("verify", *flags, save(tmp_path / "few.jsonl", others[:5]), status=1).stderr


def test_with_a_reference_a_shared_subject_is_not_taken_for_a_shared_author(verify_model):
    reference = [{"text": written_by(200 + number, 0, genre=1 + number % 6)} for number in range(90)]
    verifier = api.Verifier(verify_model, reference=reference)
    answers = [verifier(each) for each in pairs(range(100, 130), genre=1) if not each["same"]]
    assert sum(each["verdict"] == "same" for each in answers) <= 2
    assert abs(np.mean([each["evidence"]["style"]["cosine"] for each in answers])) < 0.25


def test_each_method_works_alone(verify_model):
    for method, figure in (("compression", "cbc"), ("unmask", "curve"), ("style", "cosine")):
        answer = api.Verifier(verify_model, method=method)(UNSEEN[0])
        assert list(answer["evidence"]) == [method] and figure in answer["evidence"][method]
    assert len(api.Verifier(verify_model, method="all")(UNSEEN[0])["evidence"]) == 3


def test_pan_folders_train_and_score(tmp_path):
    for each in (problems := pairs(range(0, 40, 2))):
        (folder := tmp_path / "pan" / each["id"]).mkdir(parents=True)
        for name, text in zip(["known01.txt", "unknown.txt"], each["pair"], strict=True):
            (folder / name).write_text(text, encoding="utf-8-sig")
    truth = "".join(f"{each['id']} {'NY'[each['same']]}\r\n" for each in problems)
    (tmp_path / "pan/truth.txt").write_text(truth, encoding="utf-8-sig")
    read = stylo("read", "pan", cwd=tmp_path).records
    assert {each["id"]: each["same"] for each in read} == {each["id"]: each["same"] for each in problems}
    trained = stylo("train", "verify", "pan", "-o", "model", cwd=tmp_path).record
    assert trained["quality"]["whole_texts"]["eer"] < 0.3
    assert shell("stylo-verify -m model | stylo-score", UNSEEN, cwd=tmp_path).record["lr_auc"] > 0.85


def test_too_small_a_population_is_refused(tmp_path):
    assert "at least 8 authors" in stylo("train", "verify", "examples/known", "-o", tmp_path, status=1).stderr
    assert "two works" in stylo("train", "verify", "-o", tmp_path, stdin=documents(range(9), 1), status=1).stderr


def test_a_small_genre_gets_its_share_of_strangers_and_keeps_to_the_error_rate():
    draw, genres = np.random.default_rng(0), np.repeat([0, 1], [5600, 1400])
    strangers = verify_trials._strangers(np.arange(7000) // 20, genres, draw)
    own, other = genres[strangers].T
    assert (own == other).all() and own.mean() == pytest.approx(0.2, abs=0.02)
    logs = draw.normal(size=len(own)) + own
    threshold = fusion.tail_quantiles(logs, np.ones(len(own)), own)[RATES.index(0.05)]
    assert (logs[own == 1] > threshold).mean() == pytest.approx(0.05, abs=0.002)


def test_compression_follows_its_definition():
    one, other = example("disputed/1.txt").split(), example("disputed/2.txt").split()
    x, y, xy = (
        len(pyppmd.compress(t, variant="H")) for t in (" ".join(one), " ".join(other), " ".join(one) + " ".join(other))
    )
    assert intrinsic.compression(one, other) == pytest.approx(
        [1 - (x + y - xy) / (x * y) ** 0.5, 1 - (x - (xy - y)) / xy]
    )
    assert intrinsic.compression(one, one)[0] < 0.5 < intrinsic.compression(one, other)[0]


def test_ratio_metrics_against_their_definitions():
    draw = np.random.default_rng(0)
    same, weights = draw.random(200) < 0.4, draw.integers(0, 3, 200).astype(float)
    logs = (draw.normal(size=200) + same).round(1)
    assert ratios.auc(logs, same, weights) == pytest.approx(roc_auc_score(same, logs, sample_weight=weights), abs=1e-6)
    cases = [(True, 1, 0.9), (True, -1, 0.1), (False, None, 0.5), (False, -2, 0.01)]
    scores = stylo("score", stdin=[{"same": s, "log10_lr": lr, "value": v} for s, lr, v in cases]).record
    assert scores["cllr"] == pytest.approx((math.log2(1.1) + math.log2(11) + 1 + math.log2(1.01)) / 4, abs=1e-6)
    assert (scores["eer"], scores["false_same"], scores["false_different"]) == (0.5, 0, 0.5)


@needs_corpora
def test_the_bundled_model_judges_novels_and_declines_news():
    scores = shell(f"stylo-pair {CORPORA}/gutenberg/*.gz --count 40 | stylo-verify | stylo-score")
    assert scores.record["c@1"] > 0.8
    news = shell(f"stylo-pair {CORPORA}/c50/train.jsonl.gz --count 40 | stylo-verify").records
    assert {each["verdict"] for each in news} == {"undecided"}
