"""Metrics for attributions. Declining counts as wrong, unless the true author is none of the candidates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from stylotools.core.records import Record, document_id, is_list_of, plain_name, ratio, rounded, wrong_field
from stylotools.evaluation.figures import middle, resamples, widened

RANKS = (1, 5, 10, 20, 50)


def check_attribution(record: Record) -> Record:
    if type(record["predicted"]) in (int, str):
        record = record | {"predicted": plain_name(str(record["predicted"]))}
    if not isinstance(record["predicted"], str | None):
        raise wrong_field("predicted", "an author's name or null")
    ranking = record.get("ranking", [])
    if not is_list_of(ranking, dict) or not all(
        isinstance(entry.get("author"), str) and type(entry.get("probability")) in (int, float) for entry in ranking
    ):
        raise wrong_field("ranking", "a list of objects with author and probability")
    votes = record.get("votes", {})
    if not isinstance(votes, dict) or not is_list_of(list(votes.values()), int):
        raise wrong_field("votes", "an object that counts segments by author")
    return record


def is_right(attribution: Record) -> bool:
    return bool(attribution["predicted"] == attribution["author"] and not attribution.get("missing_answer"))


def has_unlisted_author(attribution: Record) -> bool:
    candidates = [entry["author"] for entry in attribution.get("ranking", ())]
    return bool(candidates) and attribution.get("author") not in (None, *candidates)


def _rank(attribution: Record) -> float:
    if is_right(attribution):
        return 1
    authors = [entry["author"] for entry in attribution.get("ranking", ())]
    if attribution["predicted"] is None or attribution["author"] not in authors:
        return float("inf")
    return max(2, authors.index(attribution["author"]) + 1)


def _macro_f1(attributions: list[Record]) -> float | None:
    """Over every author who is true or predicted at least once."""
    right = Counter(each["author"] for each in attributions if is_right(each))
    named = Counter(each[field] for each in attributions for field in ("author", "predicted"))
    scores = [2 * right[author] / count for author, count in named.items() if author is not None]
    return ratio(sum(scores), len(scores))


def _interval(attributions: list[Record], right: Sequence[int], tried: Sequence[int]) -> list[float] | None:
    """A document's segments stand or fall together, so documents are what is resampled."""
    _, documents = np.unique(list(map(document_id, attributions)), return_inverse=True)
    sums = np.bincount(documents, right), np.bincount(documents, tried)
    count = len(sums[0])
    return widened(middle(float(draws @ sums[0] / (draws @ sums[1])) for draws in resamples(count)), count)


def reliability(said: Iterable[tuple[float, bool]]) -> list[tuple[int, float, float]]:
    """For each tenth of the probability scale that is used: answers, their mean probability, and their accuracy."""
    bins = defaultdict(list)
    for probability, right in said:
        bins[min(9, int(probability * 10))].append((probability, right))
    return [(len(found), fmean(p for p, _ in found), fmean(r for _, r in found)) for _, found in sorted(bins.items())]


def _calibration(attributions: list[Record]) -> Record:
    stated = (each for each in attributions if each["predicted"] and each.get("ranking") and not each.get("voted"))
    bins = reliability((each["ranking"][0]["probability"], is_right(each)) for each in stated)
    return {"ece": ratio(sum(n * abs(said - true) for n, said, true in bins), sum(n for n, _, _ in bins))}


def _open_set(attributions: list[Record]) -> Record:
    outsiders = [is_right(each) for each in attributions if each["author"] is None]
    insiders = [each["predicted"] is None for each in attributions if each["author"] is not None]
    if not outsiders:
        return {}
    caught, declined = rounded(fmean(outsiders)), ratio(sum(insiders), len(insiders))
    return {"open_set": {"outsiders": len(outsiders), "outsiders_caught": caught, "candidates_declined": declined}}


def _per_author(attributions: list[Record]) -> list[Record]:
    true, named = (Counter(each[field] for each in attributions) for field in ("author", "predicted"))
    right = Counter(each["author"] for each in attributions if is_right(each))
    return [
        {
            "author": author,
            "n": true[author],
            "right": right[author],
            "recall": ratio(right[author], true[author]),
            "precision": ratio(right[author], named[author]),
        }
        for author in sorted(true, key=str)
    ]


def _confusion(attributions: list[Record]) -> list[Record]:
    """The cells that are not empty, which for many authors is far fewer than all."""
    cells = Counter((each["author"], each["predicted"]) for each in attributions)
    return [{"author": cell[0], "predicted": cell[1], "n": cells[cell]} for cell in sorted(cells, key=str)]


def _figures(attributions: list[Record]) -> Record:
    total = len(attributions)
    answered = [each for each in attributions if each["predicted"] is not None]
    ranks = [_rank(each) for each in attributions]
    return {
        "n": total,
        "right": ranks.count(1),
        "accuracy": ratio(ranks.count(1), total),
        "interval": _interval(attributions, [rank == 1 for rank in ranks], [1] * total),
        "answered": ratio(len(answered), total),
        "accuracy_when_answered": ratio(sum(map(is_right, answered)), len(answered)),
        "macro_f1": _macro_f1(attributions),
        "rank_accuracy": {str(top): ratio(sum(rank <= top for rank in ranks), total) for top in RANKS},
        **_calibration(attributions),
        **_open_set(attributions),
        **({"truth_not_a_candidate": unlisted} if (unlisted := sum(map(has_unlisted_author, attributions))) else {}),
    }


def _vote(chunks: list[Record]) -> Record:
    """A document's attribution by the majority of its chunks; their probabilities break ties."""
    if len(chunks) == 1:
        return chunks[0]
    votes = Counter(chunk["predicted"] for chunk in chunks)
    mean: dict[str, float] = {author: 0.0 for author in votes if author is not None}
    for entry in (entry for chunk in chunks for entry in chunk.get("ranking", ())):
        mean[entry["author"]] = mean.get(entry["author"], 0) + entry["probability"] / len(chunks)
    order = sorted(mean, key=lambda author: (-votes[author], -mean[author], author))
    return {
        "id": document_id(chunks[0]),
        "voted": True,
        "author": Counter(chunk["author"] for chunk in chunks).most_common(1)[0][0],
        "predicted": order[0] if order and votes[order[0]] >= votes[None] else None,
        "ranking": [{"author": author, "probability": mean[author]} for author in order],
    }


def _segments_from_votes(documents: list[Record]) -> Record | None:
    """What can be known of segments when only their documents' attributions are at hand."""
    if not any("votes" in each for each in documents):
        return None
    tried = [sum(each.get("votes", {}).values()) or 1 for each in documents]
    answered = [count * (each["predicted"] is not None) for each, count in zip(documents, tried, strict=True)]
    right = [
        count * is_right(each) if each["predicted"] is None else each.get("votes", {}).get(each["author"], 0)
        for each, count in zip(documents, tried, strict=True)
    ]
    return {
        "n": sum(tried),
        "right": sum(right),
        "accuracy": ratio(sum(right), sum(tried)),
        "interval": _interval(documents, right, tried),
        "answered": ratio(sum(answered), sum(tried)),
    }


def score_attributions(attributions: list[Record]) -> Record:
    groups: dict[str, list[Record]] = defaultdict(list)
    for attribution in attributions:
        groups[document_id(attribution)].append(attribution)
    chunked = any("chunk" in attribution for attribution in attributions)
    return {
        "task": "attribution",
        "segments": _figures(attributions) if chunked else _segments_from_votes(attributions),
        "documents": _figures([_vote(chunks) for chunks in groups.values()]),
        "per_author": _per_author(attributions),
        "confusion": _confusion(attributions),
    }
