"""Metrics for attributions. Declining counts as wrong, unless the true author is none of the candidates."""

from collections import Counter, defaultdict

from stylotools.evaluation.figures import ratio
from stylotools.stream.records import Record, document_id, is_list_of, wrong_field

RANKS = (1, 5, 10, 20, 50)


def check_attribution(record: Record) -> Record:
    if type(record["predicted"]) is int:
        record = record | {"predicted": str(record["predicted"])}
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


def _figures(attributions: list[Record]) -> Record:
    total = len(attributions)
    answered = [each for each in attributions if each["predicted"] is not None]
    ranks = [_rank(each) for each in attributions]
    return {
        "n": total,
        "right": ranks.count(1),
        "accuracy": ratio(ranks.count(1), total),
        "answered": ratio(len(answered), total),
        "accuracy_when_answered": ratio(sum(map(is_right, answered)), len(answered)),
        "macro_f1": _macro_f1(attributions),
        "rank_accuracy": {str(top): ratio(sum(rank <= top for rank in ranks), total) for top in RANKS},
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
        "author": Counter(chunk["author"] for chunk in chunks).most_common(1)[0][0],
        "predicted": order[0] if order and votes[order[0]] >= votes[None] else None,
        "ranking": [{"author": author, "probability": mean[author]} for author in order],
    }


def _segments_from_votes(documents: list[Record]) -> Record | None:
    """What can be known of segments when only their documents' attributions are at hand."""
    if not any("votes" in each for each in documents):
        return None
    total = sum(sum(each.get("votes", {}).values()) or 1 for each in documents)
    answered = [each for each in documents if each["predicted"] is not None]
    right = sum(each.get("votes", {}).get(each["author"], 0) for each in answered)
    voted = sum(sum(each.get("votes", {}).values()) for each in answered)
    return {"n": total, "right": right, "accuracy": ratio(right, total), "answered": ratio(voted, total)}


def score_attributions(attributions: list[Record]) -> Record:
    groups: dict[str, list[Record]] = defaultdict(list)
    for attribution in attributions:
        groups[document_id(attribution)].append(attribution)
    chunked = any("chunk" in attribution for attribution in attributions)
    return {
        "task": "attribution",
        "segments": _figures(attributions) if chunked else _segments_from_votes(attributions),
        "documents": _figures([_vote(chunks) for chunks in groups.values()]),
    }
