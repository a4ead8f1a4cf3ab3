"""Scores for labels, and thresholds that turn scores into labels."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any, TypedDict, Unpack

from qaeval.analysis.labels.inputs import PREDICTED, SCORE, LabelReading, read_pair
from qaeval.analysis.labels.report import LabelReport, report_on_counts, report_on_labels
from qaeval.analysis.thresholds.report import Goal, ThresholdReport, report_on_scores
from qaeval.errors import InputError, listed, option, quoted
from qaeval.metrics.fscore import check_beta
from qaeval.profiles.profile import check_choice
from qaeval.readers.sources import Part
from qaeval.runtime import collection_paused
from qaeval.scoring.settings import Missing


class LabelOptions(TypedDict, total=False):
    """Where the labels are, if not under the usual names."""

    id_column: str | Sequence[str] | None
    label_column: str | None
    config: str | None
    split: str | None
    streaming: bool


def label_report(
    table: Any = None,
    *,
    references: Any = None,
    predictions: Any = None,
    positive: str | float | None = None,
    beta: float = 1.0,
    missing: Missing | None = None,
    tp: int | None = None,
    fp: int | None = None,
    fn: int | None = None,
    tn: int | None = None,
    prediction_column: str | None = None,
    **options: Unpack[LabelOptions],
) -> LabelReport:
    """Precision, recall, F1 and F-beta of each class, their averages, accuracy and the confusion matrix.

    Give `references` and `predictions`, one `table` with the columns `label` and `prediction`,
    or the counts `tp`, `fp`, `fn` and optionally `tn`. docs/labels.md describes the options.
    """
    beta, reading = check_beta(beta), _reading(options, prediction_column)
    if missing is not None:
        check_choice("missing", missing, Missing)
    counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    if any(count is not None for count in counts.values()):
        if any(given is not None for given in (table, references, predictions, positive)):
            raise InputError("Counts stand alone. Give either them, or labels and their positive class.")
        return report_on_counts(counts, beta)
    with collection_paused():
        return report_on_labels(
            read_pair(table, references, predictions, PREDICTED, reading), beta, positive, missing
        )


def best_threshold(
    table: Any = None,
    *,
    references: Any = None,
    scores: Any = None,
    positive: str | float | None = None,
    beta: float = 1.0,
    min_precision: float | None = None,
    min_recall: float | None = None,
    threshold: float | None = None,
    seed: int = 0,
    score_column: str | None = None,
    **options: Unpack[LabelOptions],
) -> ThresholdReport:
    """The threshold with the best F-beta, or the best that meets `min_precision` or `min_recall`.

    A score at or above it is positive. Give `references` and `scores`, or one `table` with the columns
    `label` and `score`. A `threshold` from another split is applied instead of tuning one.
    """
    floors = check_floors(threshold, min_precision=min_precision, min_recall=min_recall)
    goal = Goal(check_beta(beta), floors["min_precision"], floors["min_recall"], check_threshold(threshold))
    seed, reading = check_seed(seed), _reading(options, score_column)
    with collection_paused():
        return report_on_scores(read_pair(table, references, scores, SCORE, reading), goal, positive, seed)


def _reading(options: LabelOptions, other_column: str | None) -> LabelReading:
    if unknown := options.keys() - LabelOptions.__annotations__.keys():
        raise TypeError(f"Unknown option {listed(unknown)}.")
    part = Part(options.get("config"), options.get("split"), options.get("streaming", False))
    return LabelReading(options.get("id_column"), options.get("label_column"), other_column, part)


def check_threshold(threshold: Any) -> float | None:
    if threshold is not None and not (hasattr(threshold, "__float__") and math.isfinite(threshold)):
        raise InputError(f"{option('threshold')} must be a finite number, not {quoted(threshold)}.")
    return None if threshold is None else float(threshold)


def check_floors(threshold: Any, **floors: Any) -> dict[str, float | None]:
    """Check the requirements by which a threshold is tuned, which a given one leaves no room for."""
    for name, floor in floors.items():
        if floor is not None and not (hasattr(floor, "__float__") and 0 < floor <= 1):
            raise InputError(f"{option(name)} must be above 0 and at most 1, as in 0.9, not {quoted(floor)}.")
        if floor is not None and threshold is not None:
            raise InputError(
                f"{option(name)} tunes a threshold, and {option('threshold')} gives one. Choose."
            )
    return {name: None if floor is None else float(floor) for name, floor in floors.items()}


def check_seed(seed: Any) -> int:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"{option('seed')} must be a whole number from 0, not {quoted(seed)}.")
    return int(seed)
