"""stylo-contrast."""

import pytest
from scipy.stats import chi2_contingency
from support import EXAMPLES, stylo

from stylotools import api

TEXTS = [
    {"id": "a1", "author": "ann", "text": "We row upon it. We row to sea."},
    {"id": "a2", "author": "ann", "text": "Upon it we row. Upon it, upon it."},
    {"id": "b1", "author": "bo", "text": "We row on it. We go on it."},
    {"id": "b2", "author": "bo", "text": "On it we row. We row upon it."},
    {"id": "c1", "author": "cy", "text": "Upon upon upon upon upon upon upon upon."},
]


def test_zeta_is_the_difference_in_the_share_of_segments():
    found = stylo("contrast", "--focus", "ann", "--against", "bo", "--size", 4, stdin=TEXTS).records
    assert [(each["pattern"], each["score"]) for each in found[:2]] == [("on", -0.75), ("upon", 0.5)]
    assert found[1]["rates"] == {"focus": 250, "against": 62.5}
    assert found[1]["spread"] == {"focus": {"works": 2, "of": 2}, "against": {"works": 1, "of": 2}}
    assert found[1]["in_context"][1].lower() == "upon" and found[1]["example"] in TEXTS[0]["text"] + TEXTS[1]["text"]


def test_log_likelihood_equals_scipys_and_the_others_are_the_default_rival():
    upon = next(each for each in api.contrast(TEXTS, "ann", measure="log-likelihood") if each["pattern"] == "upon")
    expected = chi2_contingency([[4, 12], [9, 15]], correction=False, lambda_="log-likelihood").statistic
    assert upon["score"] == pytest.approx(-expected, abs=1e-5) and upon["against"] == ["bo", "cy"]


def test_grammar_shows_no_content_word_and_a_draft_gets_its_rates():
    known, draft = list(api.read(EXAMPLES / "known")), list(api.read(EXAMPLES / "long.txt"))
    found = api.contrast(known, "ornate", patterns="grammar", draft=draft, top=200)
    assert not {"ferry", "clock"} & {word for each in found for word in each["pattern"].split()}
    assert all(each["rates"]["draft"] > each["rates"]["against"] for each in found[:9] if each["score"] > 0)
    assert found == api.contrast(known[::-1], "ornate", patterns="grammar", draft=draft, top=200)


def test_an_unknown_focus_lists_the_authors():
    assert "the authors are ann, bo, cy" in stylo("contrast", "--focus", "Ann", stdin=TEXTS, status=1).stderr
