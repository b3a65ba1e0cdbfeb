"""Results and truth to one object of metrics."""

from collections.abc import Sequence

from stylotools.core.errors import MisuseError, StyloError
from stylotools.core.records import Record
from stylotools.core.results import Answer, Attribution, Result
from stylotools.evaluation.answers import score_answers, sweep_thresholds
from stylotools.evaluation.attributions import score_attributions
from stylotools.evaluation.truth import by_id, unanswered, with_truth
from stylotools.evaluation.uncertainty import mcnemar, numbered


def score(
    results: Sequence[Result],
    truth: list[Record] | None = None,
    *,
    allow_missing: bool = False,
    sweep: bool = False,
    against: Sequence[Result] | None = None,
) -> Record:
    if not results:
        raise StyloError("there are no results to score", "check the command that should have made them")
    if len(kinds := set(map(type, [*results, *(against or ())]))) > 1:
        raise StyloError("attributions and same-author answers are mixed", "score each kind apart")
    attributing = Attribution in kinds
    if attributing and sweep:
        raise MisuseError("--sweep is for same-author answers, and these are attributions")
    labels = None if truth is None else by_id(truth, "truth")
    ours = _labelled(results, labels, attributing, allow_missing)
    if attributing:
        metrics = score_attributions([each for each in ours if isinstance(each, Attribution)])
    else:
        answers = [each for each in ours if isinstance(each, Answer)]
        metrics = score_answers(answers) | ({"sweep": sweep_thresholds(answers)} if sweep else {})
    if against is not None:
        theirs = _labelled(against, labels or {each.id: each.fields for each in ours}, attributing, allow_missing)
        right = {each.id: each.is_right for each in theirs}
        if odd := sorted(right.keys() ^ {each.id for each in ours}):
            raise StyloError(f"id {odd[0]} is in only one of the two sets of results", "run both on the same input")
        both = [each.is_right for each in ours], [right[each.id] for each in ours]
        metrics["mcnemar"] = mcnemar(*both, numbered(each.group for each in ours))
    return metrics


def _labelled(
    results: Sequence[Result], truth: dict[str, Record] | None, attributing: bool, allow_missing: bool
) -> list[Result]:
    by_id(({"id": each.id} for each in results), "results")
    missing = (
        Attribution(id=name, predicted=None, missing=True) if attributing else Answer(id=name, value=0.5)
        for name in unanswered(results, truth or {}, allow_missing)
    )
    return with_truth([*results, *missing], truth)
