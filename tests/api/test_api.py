"""The Python interface gives what the commands give, in silence."""

import pytest
from support import EXAMPLES, stylo

from stylotools import api


def test_training_attributing_and_scoring_match_the_commands(tmp_path, ngram_model, capfd):
    summary = api.train_attribute(api.read(EXAMPLES / "known"), tmp_path, size=250)
    assert summary["trained_on"]["authors"] == 3
    results = list(map(api.Attributor(ngram_model), api.read(EXAMPLES / "disputed")))
    assert results == stylo("attribute", "-m", ngram_model, EXAMPLES / "disputed").records
    ours = list(map(api.Attributor(tmp_path), api.read(EXAMPLES / "disputed")))
    assert api.score(ours, [each | {"author": each["predicted"]} for each in results])["documents"]["accuracy"] == 1
    assert capfd.readouterr() == ("", "")


def test_errors_are_raised_or_handed_over(tmp_path):
    (tmp_path / "a.jpg").write_text("")
    (tmp_path / "b.txt").write_text("Words.")
    with pytest.raises(api.RecordError, match=r"a\.jpg"):
        list(api.read(tmp_path))
    errors = []
    assert [each["text"] for each in api.read(tmp_path, on_error=errors.append)] == ["Words."] and len(errors) == 1
    with pytest.raises(api.MisuseError):
        api.Verifier(prior=1)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: api.score("results.jsonl"),
        lambda: api.pair([], known=EXAMPLES),
        lambda: api.Tagger()(EXAMPLES),
        lambda: api.Unmasker().compare(EXAMPLES, EXAMPLES),
        lambda: api.Chunker(size=0),
        lambda: api.cross_validate([], 1),
        lambda: list(api.read(EXAMPLES, labels="name")),
        lambda: list(api.read(EXAMPLES, format="doc")),
    ],
)
def test_natural_mistakes_are_our_errors(mistake):
    with pytest.raises(api.StyloError):
        mistake()
