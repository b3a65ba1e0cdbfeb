"""The plots. Colours are Okabe and Ito's, which colour-blind readers can tell apart."""

import io
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from stylotools.core.records import Record
from stylotools.core.results import Answer, Attribution
from stylotools.evaluation.attributions import reliability
from stylotools.report.batch import Batch, Case, Rolling
from stylotools.report.rows import shown
from stylotools.report.wording import outcome
from stylotools.verification.answers import SHOWN_RATES

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#8a8a8a"
_SERIES = list(zip([BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00"], cycle(["-", "--", "-.", ":"]), strict=False))
_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "stylotools",
    "pdf.fonttype": 42,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_NO_DATE: dict[str, Record] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_MOST_NAMES = 16


@dataclass(frozen=True)
class Plot:
    caption: str
    draw: Callable[[Axes], None]
    height: float = 3.0

    def saved_as(self, kind: str) -> bytes:
        with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
            if kind == "svg":  # its text stays text, which the viewer draws in its own fonts
                warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
            figure = Figure((7, self.height), layout="constrained")
            self.draw(figure.subplots())
            figure.savefig(file := io.BytesIO(), format=kind, dpi=200, metadata=_NO_DATE[kind])
        return file.getvalue()


def _label(name: object) -> str:
    text = "(none)" if name is None else shown(name)
    return text if len(text) <= 32 else text[:31] + "…"


def _legend(axes: Axes, labels: list[str]) -> None:
    # Given outright, because matplotlib would hide a name that starts with an underscore.
    handles = [*axes.lines, *axes.collections][: len(labels)]
    axes.legend(handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=3)


def _bars(caption: str, values: Sequence[tuple[object, float]], unit: str, style: str) -> Plot:
    def draw(axes: Axes) -> None:
        colours = [BLUE] + [GREY] * (len(values) - 1)
        bars = axes.barh(range(len(values)), [value for _, value in values], 0.65, color=colours)
        axes.bar_label(bars, [format(value, style) for _, value in values], padding=4)
        axes.set_yticks(range(len(values)), [_label(name) for name, _ in values])
        axes.invert_yaxis()
        axes.set(xlabel=unit, xlim=(0, 1.1 * max(1, *(value for _, value in values))))
        if "%" in style:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        else:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))

    return Plot(caption, draw, 0.8 + 0.32 * len(values))


def _rolling(case: Rolling) -> Plot:
    windows = sorted((w.chunk.start or 0, w.chunk.end or 0, w.ranking) for w in case.windows if w.chunk)
    chances = [dict(ranking) for _, _, ranking in windows]
    totals: dict[str, float] = {}
    for author, chance in (entry for each in chances for entry in each.items()):
        totals[author] = totals.get(author, 0) + chance
    authors = sorted(totals, key=lambda author: -totals[author])[: len(_SERIES)]

    def draw(axes: Axes) -> None:
        middles = [(start + end) / 2 for start, end, _ in windows]
        for author, (colour, dashes) in zip(authors, _SERIES, strict=False):
            series = [each.get(author, 0) if each else np.nan for each in chances]
            axes.plot(middles, series, dashes, color=colour, marker="o" if len(windows) < 40 else "", markersize=3)
        axes.set(xlabel="Characters into the text", ylabel="Probability", ylim=(-0.02, 1.02))
        axes.set_xlim(0, max(1, windows[-1][1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        _legend(axes, list(map(_label, authors)))

    return Plot("Each candidate's probability along the text, at the middle of each passage.", draw)


def _curve(curve: list[float], bands: Record) -> Plot:
    bands = {name: band for name, band in bands.items() if len(band[0]) == len(curve)}

    def draw(axes: Axes) -> None:
        rounds = range(1, len(curve) + 1)
        axes.plot(rounds, curve, "k", marker="o", markersize=3)
        for name, (low, high) in bands.items():
            colour, dashes = (BLUE, "-") if name == "same" else (ORANGE, "--")
            axes.fill_between(rounds, low, high, facecolor=colour + "22", edgecolor=colour, linestyle=dashes, lw=0.7)
        axes.set(xlabel="Round of removing the most telling words", ylabel="Ease of telling apart", ylim=(-0.02, 1.02))
        _legend(axes, ["this pair", *("one author" if name == "same" else "two authors" for name in bands)])

    held = " Each band holds eight in ten of the training pairs of its kind." if bands else ""
    return Plot(f"The unmasking curve. One author's texts usually become alike sooner.{held}", draw)


def _ratio(answer: Answer, log10_lr: float) -> Plot:
    def draw(axes: Axes) -> None:
        labels = []
        for name, colour, dashes in (("same", BLUE, "-"), ("different", ORANGE, "--")):
            if quantiles := answer.held_out.get(name):
                axes.plot(quantiles, SHOWN_RATES, dashes, color=colour, marker="o", markersize=3)
                labels.append("one author, as low" if name == "same" else "two authors, as high")
        axes.axvline(log10_lr, color="k", lw=2)
        if band := answer.fields.get("band"):
            axes.axvspan(*band, color="#00000012", lw=0)
        axes.set(xlabel="log₁₀ likelihood ratio (higher favours one author)", ylabel="Share of held-out pairs")
        axes.set_ylim(0, 1)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        _legend(axes, [*labels, "this pair"])

    return Plot("How often held-out pairs of like length scored as low or as high. Grey is undecided.", draw)


def of_case(case: Case) -> list[Plot]:
    """The main figure comes first."""
    if isinstance(case, Rolling):
        return [_rolling(case)]
    if isinstance(case, Attribution) and case.ranking:
        return [_bars("The likeliest candidates.", case.ranking[:8], "Probability", ".1%")]
    if not isinstance(case, Answer):
        return []
    plots = [] if case.log10_lr is None else [_ratio(case, case.log10_lr)]
    # The bands are those of the classifier's own settings, and mislead where it is not valid.
    bands = {} if case.distance is None else case.held_out.get("curves", {})
    return [*plots, _curve(case.curve, bands)] if case.curve else plots


def _confusion(cells: list[tuple[object, object]]) -> Plot:
    counts = Counter(cells)
    muddled = Counter(name for cell in cells if cell[0] != cell[1] for name in cell)
    everyone = sorted({name for cell in cells for name in cell}, key=lambda name: (-muddled[name], str(name)))
    names = sorted(everyone[:_MOST_NAMES], key=str)
    truths = [name for name in names if any(cell[0] == name for cell in counts)] or names
    table = np.array([[counts[true, said] for said in names] for true in truths])

    def draw(axes: Axes) -> None:
        axes.pcolormesh(np.arange(len(names)), np.arange(len(truths)), table, cmap="Blues", vmin=0)
        for row, column in zip(*np.nonzero(table), strict=True):
            colour = "w" if table[row, column] > table.max() / 2 else "k"
            axes.text(column, row, str(table[row, column]), ha="center", va="center", color=colour)
        axes.set_xticks(range(len(names)), list(map(_label, names)), rotation=35, ha="right")
        axes.set_yticks(range(len(truths)), list(map(_label, truths)))
        axes.set(xlabel="Answer", ylabel="Truth")
        axes.invert_yaxis()

    cut = f" Only the {_MOST_NAMES} most confused are shown." if len(everyone) > _MOST_NAMES else ""
    return Plot(f"Answers against the truth.{cut}", draw, 1.6 + 0.28 * len(truths))


def _shares(caption: str, points: list[tuple[float, float]], labels: tuple[str, str], diagonal: bool) -> Plot:
    def draw(axes: Axes) -> None:
        if diagonal:
            axes.plot([0, 1], [0, 1], ":", color=GREY)
        axes.plot(*zip(*points, strict=True), color=BLUE, marker="o" if len(points) < 30 else "", markersize=4)
        axes.set(xlabel=labels[0], ylabel=labels[1], xlim=(0, 1.02), ylim=(0, 1.03))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1))

    return Plot(caption, draw)


def of_truth(labelled: list[Attribution | Answer]) -> list[Plot]:
    cells: list[tuple[object, object]] = []
    said = []
    for each in labelled:
        if isinstance(each, Attribution):
            cells.append((each.author, each.predicted))
            said += [(each.ranking[0].probability, each.is_right)] if each.predicted and each.ranking else []
        else:
            cells.append(("same" if each.same else "different", each.verdict))
            said += [(max(each.value, 1 - each.value), each.is_right)] if each.verdict != "undecided" else []
    if not said:
        return [_confusion(cells)]
    bins = [(stated, true) for _, stated, true in reliability(said)]
    right = np.cumsum([was_right for _, was_right in sorted(said, key=lambda each: -each[0])])
    precision = [(count / len(labelled), hits / count) for count, hits in enumerate(right.tolist(), 1)]
    return [
        _confusion(cells),
        _shares("Reliability. Honest probabilities lie on the diagonal.", bins, ("Stated probability", "Right"), True),
        _shares("Precision if only the surest answers are kept.", precision, ("Share answered", "Right"), False),
    ]


def overview(batch: Batch) -> Plot:
    names = (each.predicted or "declined" for each in batch.results if isinstance(each, Attribution))
    tally = Counter(names) or Counter(map(outcome, batch.cases))
    return _bars("How many results went each way.", list(tally.most_common(_MOST_NAMES)), "Results", ",")
