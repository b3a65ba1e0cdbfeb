"""Findings, error rates and limits in plain words."""

from collections import Counter

import numpy as np

from stylotools.core.results import Answer, Attribution, Reject, Result
from stylotools.evaluation.uncertainty import highest_share
from stylotools.report.batch import FLAGGED, ROUTINE, Batch, Case, Rolling, urgency, windows_of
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


def _chance(result: Attribution) -> str:
    """Rounding must not make a probability look like certainty."""
    probability = result.ranking[0].probability
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def outcome(case: Case, most: int = 3) -> str:
    """A word or a few names, for a table."""
    if isinstance(case, Reject | Answer):
        return case.verdict if isinstance(case, Answer) else "rejected"
    votes = Counter(each.predicted for each in windows_of(case))
    return ", ".join(name or "declined" for name, _ in votes.most_common(most))


def note(case: Case) -> str:
    if isinstance(case, Reject):
        return "; ".join(filter(None, [case.cause, case.remedy]))
    if isinstance(case, Rolling):
        return f"{len(case.windows)} passages"
    if case.reason:
        return case.reason
    if isinstance(case, Attribution):
        claim = [f"claimed by {case.claimed_author}"] if urgency(case) == FLAGGED else []
        return "; ".join([f"probability {_chance(case)}", *claim] if case.ranking else claim)
    figure = f"value {case.value}" if case.log10_lr is None else f"log₁₀ LR {case.log10_lr:+.2f}"
    among = f", of {case.candidates} tried" if case.candidates != 1 else ""
    return f"{figure}, compared with {name}{among}" if (name := known_name(case)) else figure


def finding(case: Case) -> str:
    if isinstance(case, Reject):
        return f"It could not be judged: {note(case)}."
    if isinstance(case, Rolling):
        votes = Counter(each.predicted for each in case.windows).most_common(4)
        shares = (f"{count} {f'are most like {name}' if name else 'were declined'}" for name, count in votes)
        return f"Of its {len(case.windows)} passages, {', '.join(shares)}."
    if isinstance(case, Answer):
        return _verdict(case)
    if case.predicted is None:
        return f"No author is named. {_sentence(case.reason or 'the model declined')}"
    odds = f", with a probability of {_chance(case)}" if case.ranking else ""
    untested = f" The model has only one work by {case.predicted}, so its errors on them were not measured."
    caveat = untested if case.held_out.get("author_validated") is False else ""
    return f"Of the candidates, {case.predicted} is the likeliest author{odds}.{caveat}"


def _verdict(answer: Answer) -> str:
    other = known_name(answer) or "the known text"
    if answer.verdict == "undecided":
        return f"The comparison with {other} is undecided. {_sentence(answer.reason or 'no answer was given')}"
    claim, rival = ("one author", "two") if answer.verdict == "same" else ("two authors", "one")
    if answer.log10_lr is None:
        return f"The comparison with {other} suggests {claim}."
    size = min(12, abs(answer.log10_lr))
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
    tally = Counter(outcome(case, most=1) for case in batch.cases)
    listed = ", ".join(f"{name} ({count:,})" for name, count in tally.most_common(6))
    waiting = sum(urgency(case) != ROUTINE for case in batch.cases)
    people = f"{waiting:,} {'needs' if waiting == 1 else 'need'} a person's attention" if waiting else "none is flagged"
    return f"Of {len(batch.cases):,} cases, {people}. The results: {listed}{', and others' if len(tally) > 6 else ''}."


def _settings(result: Result) -> dict[str, str]:
    parts = (result.signature or "").split("|")
    return {name: value for name, _, value in (part.partition(":") for part in parts)}


def error_rates(batch: Batch) -> list[str]:
    said = []
    if batch.metrics and batch.metrics["task"] == "attribution":
        level = batch.metrics["segments"] if batch.labelled[0].chunk else batch.metrics["documents"]
        said.append(
            f"Where the truth is known here, it erred or declined in {level['n'] - level['right']} of {level['n']}."
        )
    elif batch.metrics:
        decided = [each for each in batch.labelled if isinstance(each, Answer) and each.verdict != "undecided"]
        wrong = sum(not each.is_right for each in decided)
        said.append(f"Here, where the truth is known, {wrong:,} of its {len(decided):,} verdicts were wrong.")
    result = next(
        (each for each in batch.results if each.held_out), batch.results[0] if batch.results else Result(id="")
    )
    record, settings = result.held_out, _settings(result)
    if "false_same" in settings:
        same, different = (100 * np.float64(settings[name]) for name in ("false_same", "false_different"))
        said.append(
            f"The thresholds are set so that at most about {same:g} in 100 texts by someone else are called “same”, "
            f"and {different:g} in 100 texts by the true author “different”. Where nearly every claim is true, most "
            "“different” verdicts can therefore be false alarms."
        )
        if record.get("adapted"):
            said.append("The model was adapted to unlabelled texts, so its errors may be two or three times as many.")
        if record.get("unlabelled"):
            said.append("The rate for “different” is the model’s own. It was not measured on the reference.")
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
    return [*_LIMITS, _CLOSED_SET] if batch.results and isinstance(batch.results[0], Attribution) else _LIMITS
