"""A LabelReport as tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from qaeval.analysis.labels.confusion import ClassScores
from qaeval.analysis.labels.intervals import AVERAGES
from qaeval.display.blocks import Block, Facts, Grid, Heading, Paragraph, counted, percent, percent_range
from qaeval.display.decisions import TITLES, UNDEFINED, marked_percent
from qaeval.metrics.ratios import ratio_method

if TYPE_CHECKING:
    from qaeval.analysis.labels.report import LabelReport

# A wider matrix fits no screen, so its largest cells stand for it.
_WIDEST_MATRIX = 15
_COMMONEST = 10
_INTERVAL = "F1 95% interval"


def metric_titles(beta: float) -> dict[str, str]:
    return TITLES if beta == 1 else TITLES | {"f_beta": f"F{beta:g}"}


def score_cells(scores: ClassScores, beta: float) -> list[str]:
    return [
        marked_percent(getattr(scores, metric), metric in scores.undefined) for metric in metric_titles(beta)
    ]


def label_blocks(report: "LabelReport") -> list[Block]:
    titles = metric_titles(report.beta)
    rows = [
        [name, *score_cells(scores, report.beta), f"{scores.support:,}", f"{scores.predicted:,}"]
        for name, scores in report.classes.items()
    ]
    header = ["Class", *titles.values(), "Support", "Predicted"]
    if report.has_class_intervals:
        header.insert(-2, _INTERVAL)
        for row in rows:
            row.insert(-2, percent_range(report.interval(label=row[0])))
    method = ("Intervals", ratio_method("rows", report.resamples, report.seed))
    is_marked = any(scores.undefined for scores in report.classes.values())
    if report.accuracy is None:
        return [
            Heading("Counts without true negatives"),
            Grid(header, rows),
            *[UNDEFINED] * is_marked,
            Facts([method]),
        ]

    for row, scores in zip(rows, report.classes.values(), strict=True):
        row.insert(-1, percent(scores.support / (report.count or 1)))
    header.insert(-1, "Share")
    averages = {name.capitalize(): (getattr(report, name), f"{name}_f1") for name in AVERAGES}
    if report.positive is not None:
        averages = {f"Binary: {report.positive}": (report.binary, "f1")} | averages
        is_marked = is_marked or bool(report.binary.undefined)
    totals = [
        [name, *score_cells(scores, report.beta), percent_range(report.interval(metric))]
        for name, (scores, metric) in averages.items()
    ]
    accuracy = f"{percent(report.accuracy)} ({percent_range(report.interval('accuracy'))})"
    return [
        Heading(_counts(report)),
        Grid(header, rows),
        Grid(["Average", *titles.values(), _INTERVAL], totals),
        *[UNDEFINED] * is_marked,
        Facts([("Accuracy", accuracy), method]),
        *_confusion(report, list(report.classes)),
    ]


def _counts(report: "LabelReport") -> str:
    parts = [counted(report.count, "row"), counted(len(report.classes), "class", "classes")]
    if report.missing:
        parts.append(f"{report.missing:,} missing a prediction ({'skipped' if report.skipped else 'wrong'})")
    if report.unknown:
        parts.append(f"{counted(report.unknown, 'prediction')} for unknown ids (ignored)")
    return ", ".join(parts)


def _confusion(report: "LabelReport", names: Sequence[str]) -> list[Block]:
    matrix = report.confusion
    columns = [*names, "(none)"][: matrix.shape[1]]
    if len(names) <= _WIDEST_MATRIX:
        rows = [[name, *map("{:,}".format, row)] for name, row in zip(names, matrix.tolist(), strict=True)]
        return [Grid(["Gold ↓ predicted →", *columns], rows)]
    gold, predicted = np.nonzero(matrix)
    gold, predicted = gold[gold != predicted], predicted[gold != predicted]
    largest = np.argsort(-matrix[gold, predicted], kind="stable")[:_COMMONEST]
    cells = zip(gold[largest], predicted[largest], strict=True)
    rows = [[names[row], columns[column], f"{matrix[row, column]:,}"] for row, column in cells]
    caption = Paragraph("The commonest mistakes. The JSON output has the whole confusion matrix.")
    return [caption, Grid(["Gold", "Predicted", "Rows"], rows, "llr")] if rows else []
