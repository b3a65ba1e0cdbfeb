"""Measuring results, and showing them."""

import os

from stylotools.api.inputs import PathName, Records, as_items, labels_in
from stylotools.core.records import Record
from stylotools.core.results import parse_result
from stylotools.runtime import atomic
from stylotools.runtime.filters import map_every


def score(
    results: Records,
    truth: Records | None = None,
    *,
    allow_missing: bool = False,
    sweep: bool = False,
    against: Records | None = None,
) -> Record:
    """Metrics for attributions or answers. Without `truth`, each result's own `author` or `same` is the truth."""
    from stylotools.evaluation import score as scoring

    ours = list(map_every(parse_result, as_items(results)))
    theirs = None if against is None else list(map_every(parse_result, as_items(against)))
    return scoring.score(ours, labels_in(truth), allow_missing=allow_missing, sweep=sweep, against=theirs)


def report(results: Records, path: PathName, *, truth: Records | None = None, title: str | None = None) -> None:
    """Write results and rejects as an HTML page; or, if `path` ends in .svg, .png or .pdf, their main figure."""
    from stylotools.report import page
    from stylotools.report.batch import Batch, reportable

    name = os.fspath(path)
    kind = page.kind_of(name)
    batch = Batch.of(list(map_every(reportable, as_items(results))), labels_in(truth))
    content = page.html(batch, title).encode() if kind == "html" else page.main_figure(batch, kind)
    with atomic.output(name) as file:
        file.write(content)
