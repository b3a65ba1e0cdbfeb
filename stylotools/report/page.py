"""One self-contained HTML page, or its main figure alone."""

import base64
from pathlib import Path

import jinja2

from stylotools.core.errors import MisuseError, StyloError
from stylotools.report import figures, wording
from stylotools.report.batch import ROUTINE, Batch, Rolling, urgency

_KINDS = {"": "html", ".html": "html", ".htm": "html", ".svg": "svg", ".png": "png", ".pdf": "pdf"}
# Figures are what make a page slow to build and to open.
_CASES_IN_DETAIL = 12
_ROWS_IN_A_TABLE = 250


def kind_of(path: str) -> str:
    if (suffix := Path(path).suffix.lower()) not in _KINDS:
        raise MisuseError(f"cannot write a report as {suffix}", "name a file that ends in .html, .svg, .png or .pdf")
    return _KINDS[suffix]


def main_figure(batch: Batch, kind: str) -> bytes:
    judged = batch.judged
    if len(judged) > 1:
        plots = figures.of_truth(batch.labelled) if batch.metrics else [figures.overview(batch)]
    else:
        plots = figures.of_case(judged[0]) if judged else []
    if not plots:
        raise StyloError("the results have no figures to draw", "write an HTML report, which gives the reason")
    return plots[0].saved_as(kind)


def _as_address(plot: figures.Plot) -> str:
    """As an image, a figure can run nothing, whatever its labels hold."""
    return "data:image/svg+xml;base64," + base64.b64encode(plot.saved_as("svg")).decode()


def html(batch: Batch, title: str | None) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"address": _as_address, "plots": figures.of_case, "urgency": urgency}
    environment.tests["rolling"] = lambda case: isinstance(case, Rolling)
    environment.filters |= {"finding": wording.finding, "outcome": wording.outcome, "note": wording.note}
    judged = batch.judged
    return environment.get_template("page.html").render(
        title=title or (batch.cases[0].id if len(batch.cases) == 1 else "Authorship report"),
        batch=batch,
        headline=wording.headline(batch),
        error_rates=wording.error_rates(batch),
        limits=wording.limits(batch),
        detailed=judged[:_CASES_IN_DETAIL],
        undetailed=max(0, len(judged) - _CASES_IN_DETAIL),
        truth_plots=figures.of_truth(batch.labelled) if batch.metrics else [],
        rows=_ROWS_IN_A_TABLE,
        routine=ROUTINE,
    )
