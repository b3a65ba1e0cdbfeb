"""Findings, error rates and limits in plain words."""

from collections import Counter

import numpy as np

from stylotools.core.records import Record
from stylotools.evaluation.figures import highest_share
from stylotools.report.batch import FLAGGED, OPEN, REJECTED, Batch, Case, held_out
from stylotools.report.rows import known_name

_STRENGTHS = ((3, "very strongly"), (2, "strongly"), (1, "moderately"), (0, "weakly"))
_FEW_PASSAGES = 100
_LIMITS = [
    "This is evidence, not proof. Do not act against anyone on this page alone.",
    "Editing, translation, quotation, collaboration, imitation and writing aids all change a style.",
    "Error rates hold for texts like those that the model was trained on, in period, genre and length.",
]
_CLOSED_SET = "Only the listed candidates were considered. The probabilities assume that one of them wrote the text."


def _sentence(text: object) -> str:
    return f"{str(text)[:1].upper()}{str(text)[1:]}."


def _chance(result: Record) -> str:
    """Rounding must not make a probability look like certainty."""
    probability = result["ranking"][0]["probability"]
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def outcome(case: Case) -> str:
    """A word or a name, for a table."""
    if case.kind == "reject":
        return "rejected"
    if "predicted" in case.first:
        return ", ".join(name or "declined" for name, _ in Counter(e["predicted"] for e in case.entries).most_common(3))
    return str(case.first["verdict"])


def note(case: Case) -> str:
    result = case.first
    if case.kind == "reject":
        return "; ".join(filter(None, [result["cause"], result["remedy"]]))
    if case.kind == "rolling":
        return f"{len(case.entries)} passages"
    if result.get("reason"):
        return str(result["reason"])
    if result.get("ranking"):
        claim = f"; claimed by {result['claimed_author']}" if case.urgency == FLAGGED else ""
        return f"probability {_chance(result)}{claim}"
    figure = (
        f"log₁₀ LR {result['log10_lr']:+.2f}" if result.get("log10_lr") is not None else f"value {result.get('value')}"
    )
    among = f", of {case.candidates} tried" if case.candidates != 1 else ""
    return f"{figure}, compared with {name}{among}" if (name := known_name(result)) else figure


def finding(case: Case) -> str:
    result = case.first
    if case.kind == "reject":
        return f"It could not be judged: {note(case)}."
    if case.kind == "rolling":
        votes = Counter(each["predicted"] for each in case.entries).most_common(4)
        shares = (f"{count} {f'are most like {name}' if name else 'were declined'}" for name, count in votes)
        return f"Of its {len(case.entries)} passages, {', '.join(shares)}."
    if case.kind == "attribute":
        if result["predicted"] is None:
            return f"No author is named. {_sentence(result.get('reason', 'the model declined'))}"
        odds = f", with a probability of {_chance(result)}" if result["ranking"] else ""
        untested = f" The model has only one work by {result['predicted']}, so its errors on them were not measured."
        caveat = untested if held_out(result).get("author_validated") is False else ""
        return f"Of the candidates, {result['predicted']} is the likeliest author{odds}.{caveat}"
    return _verdict(result)


def _verdict(answer: Record) -> str:
    other = known_name(answer) or "the known text"
    if answer["verdict"] == "undecided":
        return f"The comparison with {other} is undecided. {_sentence(answer.get('reason', 'no answer was given'))}"
    claim, rival = ("one author", "two") if answer["verdict"] == "same" else ("two authors", "one")
    if answer.get("log10_lr") is None:
        return f"The comparison with {other} suggests {claim}."
    size = min(12, abs(answer["log10_lr"]))
    strength = next(word for least, word in _STRENGTHS if size >= least)
    times = float(f"{10**size:.2g}")
    return (
        f"The comparison with {other} points {strength} to {claim}. "
        f"What was found is about {times:,g} times as likely with {claim} as with {rival}."
    )


def headline(batch: Batch) -> str:
    if not batch.cases:
        return "There were no results."
    if len(batch.cases) == 1:
        return finding(batch.cases[0])
    tally = Counter(outcome(case) if case.kind != "rolling" else outcome(case).split(", ")[0] for case in batch.cases)
    listed = ", ".join(f"{name} ({count:,})" for name, count in tally.most_common(6))
    waiting = sum(case.urgency in (REJECTED, FLAGGED, OPEN) for case in batch.cases)
    people = f"{waiting:,} {'needs' if waiting == 1 else 'need'} a person's attention" if waiting else "none is flagged"
    return f"Of {len(batch.cases):,} cases, {people}. The results: {listed}{', and others' if len(tally) > 6 else ''}."


def _settings(result: Record) -> dict[str, str]:
    parts = str(result.get("stylo", {}).get("signature", "")).split("|")
    return {name: value for name, _, value in (part.partition(":") for part in parts)}


def error_rates(batch: Batch) -> list[str]:
    said = []
    if batch.metrics and batch.metrics["task"] == "attribution":
        level = batch.metrics["segments"] if "chunk" in batch.labelled[0] else batch.metrics["documents"]
        said.append(
            f"Where the truth is known here, it erred or declined in {level['n'] - level['right']} of {level['n']}."
        )
    elif batch.metrics:
        wrong = sum(each["verdict"] == ("different" if each["same"] else "same") for each in batch.labelled)
        decided = sum(each["verdict"] != "undecided" for each in batch.labelled)
        said.append(f"Here, where the truth is known, {wrong:,} of its {decided:,} verdicts were wrong.")
    result = next((each for each in batch.results if held_out(each)), batch.results[0] if batch.results else {})
    record, settings = held_out(result), _settings(result)
    if "false_same" in settings:
        same, different = (100 * np.float64(settings[name]) for name in ("false_same", "false_different"))
        said.append(
            f"The thresholds are set so that at most about {same:g} in 100 texts by someone else are called “same”, "
            f"and {different:g} in 100 texts by the true author “different”. Where nearly every claim is true, most "
            "“different” verdicts can therefore be false alarms."
        )
        if record.get("adapted"):
            said.append("The model was adapted to unlabelled texts, so its errors may be two or three times as many.")
    elif record.get("accuracy") is not None:
        wrong = 1 - record["accuracy"]
        said.append(
            f"In its validation, the model was wrong on {round(wrong * record['n']):,} of {record['n']:,} passages."
            if "n" in record
            else f"In its validation, the model was wrong on {wrong:.0%} of pairs when it had to decide."
        )
        if 0 < record.get("n", 0) < _FEW_PASSAGES:
            said.append(f"So few cannot rule out an error rate of {highest_share(wrong, record['n']):.0%}.")
        if record.get("new_works") is False:
            said.append("Those came from the works it learnt from, so expect many more errors on new works.")
    return said or ["These results do not say how often their model is wrong."]


def limits(batch: Batch) -> list[str]:
    return [*_LIMITS, _CLOSED_SET] if batch.results and "predicted" in batch.results[0] else _LIMITS
