"""The LabelReport, and how labels or counts become one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qaeval.analysis.labels.blocks import label_blocks
from qaeval.analysis.labels.classes import BLANK, Classes, Codes, class_key, is_number, read_classes, tally
from qaeval.analysis.labels.confusion import METRICS, ClassScores, figures_of
from qaeval.analysis.labels.inputs import Pair
from qaeval.analysis.labels.intervals import (
    AVERAGES,
    MOST_RESCORED,
    Intervals,
    average_intervals,
    class_intervals,
)
from qaeval.display.blocks import Block
from qaeval.display.printed import Printed
from qaeval.errors import InputError, listed, option, quoted
from qaeval.metrics.intervals import RESAMPLES, check_resampling
from qaeval.scoring.settings import Missing

NO_LABEL = "the label is empty. Give the row one, or remove it."

_MOST_COUNTED = 10**15


class _ByClass(dict[str, ClassScores]):
    """Scores by class name, which any spelling of the class finds: 1, 1.0 or "1"."""

    def __missing__(self, label: Any) -> ClassScores:
        key = class_key(label)
        for name, scores in self.items():
            if class_key(name) == key:
                return scores
        raise KeyError(label)


@dataclass(frozen=True, repr=False, eq=False)
class LabelReport(Printed):
    """Scores from 0 to 1 for each class, and their averages.

    `confusion` has a row for each gold class and a column for each predicted one, in the order of
    `classes`. Where rows without a prediction count as wrong, a last column holds them.
    """

    classes: Mapping[str, ClassScores]
    macro: ClassScores
    weighted: ClassScores
    micro: ClassScores
    # None where counts came without true negatives.
    accuracy: float | None
    confusion: NDArray[np.int64]
    beta: float
    positive: str | None
    skipped: int = 0
    unknown: int = 0
    notes: Sequence[str] = ()
    resamples: int = RESAMPLES
    seed: int = 0

    @property
    def count(self) -> int:
        return int(self.confusion.sum())

    @property
    def missing(self) -> int:
        """How many gold rows had no prediction, whether they counted as wrong or were skipped."""
        return self.skipped + int(self.confusion[:, len(self.confusion) :].sum())

    @property
    def binary(self) -> ClassScores:
        """The scores of the positive class."""
        if self.positive is None:
            raise InputError(
                f"No class is the positive one. Name it with {option('positive')}, "
                "or read an average, such as macro.f1."
            )
        return self.classes.get(self.positive) or ClassScores.counted(0, 0, 0, self.beta)

    @property
    def precision(self) -> float:
        return self.binary.precision

    @property
    def recall(self) -> float:
        return self.binary.recall

    @property
    def f1(self) -> float:
        return self.binary.f1

    @property
    def f_beta(self) -> float:
        return self.binary.f_beta

    def with_intervals(self, *, resamples: int = RESAMPLES, seed: int = 0) -> "LabelReport":
        """The same scores, with intervals from other resamples."""
        check_resampling(resamples, seed)
        return replace(self, resamples=int(resamples), seed=int(seed))

    def interval(self, metric: str = "f1", *, label: Any = None) -> tuple[float, float]:
        """The 95% interval of `accuracy` or of an average such as `macro_f1`.

        A bare metric is that of the class `label`, or else of the positive class.
        """
        if label is None and metric not in METRICS:
            found = self._average_intervals
        else:
            try:
                found = self._class_intervals(self.binary if label is None else self.classes[label])
            except KeyError:
                raise InputError(f"No class is {quoted(label)}. They are {listed(self.classes)}.") from None
        if metric not in found:
            raise InputError(f"There is no interval of {quoted(metric)}. Choose from {listed(found, 20)}.")
        return found[metric]

    @cached_property
    def _average_intervals(self) -> Intervals:
        if self.accuracy is None:
            # The one class is its own average.
            own = self._class_intervals(self.binary)
            return {f"{average}_{metric}": own[metric] for average in AVERAGES for metric in METRICS}
        return average_intervals(self.confusion, self.beta, self.resamples, self.seed)

    @cached_property
    def _class_intervals(self) -> Callable[[ClassScores], Intervals]:
        return cache(partial(class_intervals, self.count, self.beta, self.resamples, self.seed))

    @property
    def has_class_intervals(self) -> bool:
        """Whether the classes are few enough for the tables and the JSON to give each one's."""
        return len(self.classes) <= MOST_RESCORED

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"count": self.count, "missing": self.missing, "unknown": self.unknown}
        data |= {"beta": self.beta, "positive": self.positive}
        if self.positive is not None:
            data |= {metric: getattr(self.binary, metric) for metric in METRICS}
            data["undefined"] = list(self.binary.undefined)
        data["accuracy"] = self.accuracy
        data["classes"] = {name: scores.to_dict() for name, scores in self.classes.items()}
        data |= {average: getattr(self, average).to_dict() for average in AVERAGES}
        own = {} if self.positive is None else self._class_intervals(self.binary)
        data["intervals"] = _plain(own | self._average_intervals)
        data["bootstrap"] = {"unit": "row", "resamples": self.resamples, "seed": self.seed}
        for name, scores in self.classes.items() if self.has_class_intervals else ():
            data["classes"][name]["intervals"] = _plain(self._class_intervals(scores))
        matrix = None if self.accuracy is None else self.confusion.tolist()
        return data | {"confusion": matrix, "notes": list(self.notes)}

    def blocks(self) -> list[Block]:
        return label_blocks(self)


def _plain(intervals: Intervals) -> dict[str, list[float]]:
    return {metric: list(bounds) for metric, bounds in intervals.items()}


def _report(
    names: Sequence[str], confusion: NDArray[np.int64], beta: float, positive: str | None, **rest: Any
) -> LabelReport:
    size, figures = len(names), figures_of(confusion, beta, len(names))
    counts = np.stack([confusion.diagonal()[:size], confusion.sum(0)[:size], confusion.sum(1)[:size]], axis=1)
    classes = _ByClass(zip(names, map(ClassScores.of, *counts.T, figures.classes), strict=True))
    correct, predicted, support = counts.sum(axis=0)
    macro, weighted, micro = (ClassScores.of(correct, predicted, support, each) for each in figures[1:4])
    accuracy = float(figures.accuracy) if size == len(confusion) else None
    return LabelReport(classes, macro, weighted, micro, accuracy, confusion, beta, positive, **rest)


def report_on_counts(counts: Mapping[str, Any], beta: float) -> LabelReport:
    """`counts` holds tp, fp, fn and tn, of which the last may be None."""
    for name, value in counts.items():
        if value is None and name != "tn":
            raise InputError(f"Counts need tp, fp and fn. Add {option(name)}.")
        is_count = hasattr(value, "__float__") and 0 <= value <= _MOST_COUNTED and not value % 1
        if value is not None and not is_count:
            raise InputError(f"{name} must be a whole number from 0 to 10^15, not {quoted(value)}.")
    confusion = np.array([[counts["tp"], counts["fn"]], [counts["fp"], counts["tn"] or 0]], np.int64)
    names = ["positive"] if counts["tn"] is None else ["positive", "negative"]
    return _report(names, confusion, beta, "positive")


def report_on_labels(pair: Pair, beta: float, positive: Any, missing: Missing | None) -> LabelReport:
    classes = read_classes([pair.gold, pair.other])
    gold, predicted = classes.codes
    pair.gold.refuse(gold == BLANK, NO_LABEL)
    if missing is None:
        pair.other.refuse(
            predicted == BLANK,
            f"the prediction is empty. Add one, or set {option('missing')} to zero, "
            "which counts such rows as wrong, or to skip.",
        )
    if pair.rows is not None:
        predicted = np.concatenate([predicted, [BLANK]])[pair.rows]
    if missing == "error":
        pair.gold.refuse(predicted == BLANK, f"it has no prediction. Add one, or change {option('missing')}.")

    size = len(classes.keys)
    cells: Codes = gold.astype(np.int16 if size < 128 else np.intp)
    cells *= size + 1
    cells += predicted + 1
    counted = tally(cells, size * (size + 1)).reshape(size, size + 1)
    unanswered, confusion = counted[:, 0], counted[:, 1:]
    if not confusion.any():
        raise InputError(
            f"{pair.other.table.name} has no prediction for any row, so there is nothing to score."
        )
    counts_as_wrong = missing != "skip" and unanswered.any()
    support = confusion.sum(axis=1) + (unanswered if counts_as_wrong else 0)
    in_gold, in_predictions = support > 0, confusion.sum(axis=0) > 0
    _refuse_unlike_sides(pair, classes, in_gold, in_predictions)

    # A class that only ignored or skipped rows have must not pull the macro average down.
    kept = np.flatnonzero(in_gold | in_predictions)
    confusion = confusion[np.ix_(kept, kept)]
    return _report(
        [classes.names[number] for number in kept],
        np.column_stack([confusion, unanswered[kept]]) if counts_as_wrong else confusion,
        beta,
        classes.positive(positive),
        skipped=0 if counts_as_wrong else int(unanswered.sum()),
        unknown=pair.unknown,
        notes=merge_notes(classes) + _stray_notes(int((in_predictions & ~in_gold).sum())),
    )


def _refuse_unlike_sides(
    pair: Pair, classes: Classes, in_gold: NDArray[np.bool_], in_predictions: NDArray[np.bool_]
) -> None:
    gold, predicted = (
        {classes.keys[number] for number in np.flatnonzero(side)} for side in (in_gold, in_predictions)
    )
    name = pair.other.table.name
    if not any(map(_is_fraction, gold)) and any(map(_is_fraction, predicted)):
        raise InputError(
            f"{name}: the predictions hold fractions, so they are scores, not labels. "
            "Turn them into labels, or give them to qaeval threshold (best_threshold in Python)."
        )
    if {frozenset(map(is_number, side)) for side in (gold, predicted)} == {
        frozenset([True]),
        frozenset([False]),
    }:
        raise InputError(
            f"{name}: one side names its classes by words and the other by numbers or booleans, "
            "so none can match. Spell them alike."
        )


def _is_fraction(key: str) -> bool:
    return "." in key and is_number(key)


def merge_notes(classes: Classes) -> list[str]:
    groups = [" = ".join(map(quoted, spellings[:4])) for spellings in classes.merged[:3]]
    more = "; ..." if len(classes.merged) > 3 else ""
    return [f"These spellings were read as one class: {'; '.join(groups)}{more}."] if groups else []


def _stray_notes(strays: int) -> list[str]:
    if not strays:
        return []
    subject = "1 predicted class is" if strays == 1 else f"{strays:,} predicted classes are"
    return [f"{subject} not in the gold. Each such class counts as 0 in the macro average."]
