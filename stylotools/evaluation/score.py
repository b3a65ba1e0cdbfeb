"""Results and truth to one object of metrics."""

from stylotools.core.errors import MisuseError, RecordError, StyloError
from stylotools.core.records import BULKY, Record, without
from stylotools.evaluation import answers, attributions
from stylotools.evaluation.figures import mcnemar
from stylotools.evaluation.truth import by_id, unanswered, with_truth


def check_result(record: Record) -> Record:
    if "predicted" in record:
        return attributions.check_attribution(without(record, BULKY))
    if "value" in record:
        return answers.check_answer(without(record, BULKY))
    raise RecordError("the record has neither 'predicted' nor 'value'", "score attributions or same-author answers")


def score(
    results: list[Record],
    truth: list[Record] | None = None,
    *,
    allow_missing: bool = False,
    sweep: bool = False,
    against: list[Record] | None = None,
) -> Record:
    if not results:
        raise StyloError("there are no results to score", "check the command that should have made them")
    kinds = {"predicted" in result for result in [*results, *(against or ())]}
    if len(kinds) > 1:
        raise StyloError("attributions and same-author answers are mixed", "score each kind apart")
    attributing = kinds.pop()
    if attributing and sweep:
        raise MisuseError("--sweep is for same-author answers, and these are attributions")
    labels = None if truth is None else by_id(truth, "truth")
    ours = _labelled(results, labels, attributing, allow_missing)
    metrics = attributions.score_attributions(ours) if attributing else answers.score_answers(ours)
    if sweep:
        metrics["sweep"] = answers.sweep(ours)
    if against is not None:
        theirs = _labelled(against, labels or by_id(ours, "results"), attributing, allow_missing)
        is_right = attributions.is_right if attributing else answers.is_right
        metrics["mcnemar"] = mcnemar(*({each["id"]: is_right(each) for each in side} for side in (ours, theirs)))
    return metrics


def _labelled(
    results: list[Record], truth: dict[str, Record] | None, attributing: bool, allow_missing: bool
) -> list[Record]:
    by_id(results, "results")
    blank: Record = {"predicted": None, "missing_answer": True} if attributing else {"value": 0.5}
    missing = [{"id": record["id"], **blank} for record in unanswered(results, truth or {}, allow_missing)]
    return with_truth(results + missing, truth, "author" if attributing else "same")
