import pytest

from stylotools.core.errors import RecordError
from stylotools.core.results import Reject, parse_entry, parse_result


def test_unknown_fields_ride_along_and_the_bulk_does_not():
    result = parse_result({"id": "a", "value": 0.2, "same": False, "mine": [1], "pair": ["long", "texts"]})
    assert (result.verdict, result.is_right, result.fields["mine"]) == ("different", True, [1])
    assert "pair" not in result.fields and not result.with_truth({}).has_truth


@pytest.mark.parametrize(
    "fields",
    [
        {"predicted": ["a"]},
        {"predicted": "a", "ranking": [{"author": "a"}]},
        {"predicted": "a", "votes": {"a": "many"}},
        {"value": 2},
        {"value": True},
        {"value": 1, "distance": "far"},
        {"value": 1, "log10_lr": []},
        {"value": 1, "curve": ["steep"]},
        {"value": 1, "explanation": "a hunch"},
    ],
    ids=str,
)
def test_one_of_our_names_with_another_meaning_is_refused(fields):
    with pytest.raises(RecordError, match=f"'{list(fields)[-1]}' must be"):
        parse_entry({"id": "a", **fields})


def test_a_reject_is_an_entry_but_no_result():
    record = {"id": "a", "source": "in", "cause": "bad", "remedy": None}
    assert parse_entry(record) == Reject("a", "bad", "")
    with pytest.raises(RecordError, match="neither 'predicted' nor 'value'"):
        parse_result(record)
