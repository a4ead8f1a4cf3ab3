"""Precision-recall and ROC curves, and the threshold at which a score becomes a positive label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from qaeval.analysis.labels.classes import BLANK, describe_classes, read_classes
from qaeval.analysis.labels.confusion import ClassScores, Floats
from qaeval.analysis.labels.inputs import Pair, read_scores
from qaeval.analysis.labels.report import NO_LABEL, merge_notes
from qaeval.analysis.thresholds.blocks import threshold_blocks
from qaeval.analysis.thresholds.cross_validation import Flags, deal, held_out
from qaeval.display.blocks import Block
from qaeval.display.printed import Printed
from qaeval.errors import InputError, option
from qaeval.metrics.fscore import f_beta
from qaeval.metrics.sweep import ROUNDING, first_best, sweep


class Curve(NamedTuple):
    """A point for each distinct score, from the highest down. Recall is ROC's true positive rate."""

    threshold: Floats
    precision: Floats
    recall: Floats
    false_positive_rate: Floats

    @classmethod
    def of(cls, scores: Floats, is_positive: Flags) -> "Curve":
        negated, flagged, (found,) = sweep(-scores, [is_positive])
        alarms = flagged - found
        return cls(0.0 - negated, found / flagged, found / (found[-1] or 1), alarms / (alarms[-1] or 1))

    def rises(self) -> Any:
        """The points that find another positive. No other adds to an area, or can be the best."""
        return np.flatnonzero(np.append(self.recall[0] > 0, self.recall[1:] != self.recall[:-1]))


class Goal(NamedTuple):
    """How the threshold is chosen. A `threshold` that is given is applied as it is."""

    beta: float = 1.0
    min_precision: float | None = None
    min_recall: float | None = None
    threshold: float | None = None

    def choose(self, curve: Curve, rises: Any) -> float | None:
        """The highest of the best thresholds, or None if none will do."""
        precision, recall = curve.precision[rises], curve.recall[rises]
        allowed = (precision >= (self.min_precision or 0) - ROUNDING) & (
            recall >= (self.min_recall or 0) - ROUNDING
        )
        if not allowed.any():
            return None
        if (self.min_precision is None) == (self.min_recall is None):
            merit = f_beta(precision, recall, self.beta)
        else:
            merit = precision if self.min_precision is None else recall
        return float(curve.threshold[rises[first_best(merit * allowed)]])

    def __str__(self) -> str:
        floors = {"precision": self.min_precision, "recall": self.min_recall}
        needs = {name: f"{name} ≥ {100 * floor:g}%" for name, floor in floors.items() if floor is not None}
        best = next(iter(floors.keys() - needs)) if len(needs) == 1 else f"F{self.beta:g}"
        return f"the best {best}" + (f" with {' and '.join(needs.values())}" if needs else "")


@dataclass(frozen=True, repr=False, eq=False)
class ThresholdReport(Printed):
    """A threshold, at or above which a score is positive, with the scores that it gives and the curves."""

    # None where no row is positive.
    threshold: float | None
    scores: ClassScores
    # NaN where the rows are all of one class.
    roc_auc: float
    average_precision: float
    curve: Curve
    positive: str
    goal: Goal
    seed: int
    unknown: int
    notes: Sequence[str]
    _rows: tuple[Floats, Flags] = field(repr=False)

    @property
    def count(self) -> int:
        return len(self._rows[0])

    @property
    def tuned(self) -> bool:
        """Whether the threshold was chosen on these rows, which flatters its scores."""
        return self.goal.threshold is None and self.threshold is not None

    @property
    def precision(self) -> float:
        return self.scores.precision

    @property
    def recall(self) -> float:
        return self.scores.recall

    @property
    def f1(self) -> float:
        return self.scores.f1

    @property
    def f_beta(self) -> float:
        return self.scores.f_beta

    @property
    def false_positive_rate(self) -> float:
        return (self.scores.predicted - self.scores.correct) / (self.count - self.scores.support or 1)

    @cached_property
    def cross_validated(self) -> ClassScores | None:
        """The scores when each row is judged by a threshold tuned without it. It takes two positives."""
        if not self.tuned or self.scores.support < 2:
            return None
        given, flags = self._rows
        # Sorted, so that the rows' order changes nothing; by class, so that each fold gets its share.
        classes = [np.sort(given[flags]), np.sort(given[~flags])]
        scores, is_positive = np.concatenate(classes), np.arange(self.count) < self.scores.support

        def let_in(rows: Flags) -> Flags:
            curve = Curve.of(scores[rows], is_positive[rows])
            threshold = self.goal.choose(curve, curve.rises())
            return scores >= (math.inf if threshold is None else threshold)

        folds = np.concatenate([deal(len(each), self.seed) for each in classes])
        return _scores(held_out(folds, let_in), is_positive, self.goal.beta)

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain data, without the curves."""
        estimate = self.cross_validated
        return {
            "threshold": self.threshold,
            "tuned": self.tuned,
            "goal": str(self.goal) if self.tuned else None,
            **self.scores.to_dict(),
            "false_positive_rate": self.false_positive_rate,
            "cross_validated": estimate and estimate.to_dict() | {"seed": self.seed},
            "roc_auc": None if math.isnan(self.roc_auc) else self.roc_auc,
            "average_precision": self.average_precision,
            "count": self.count,
            "unknown": self.unknown,
            "positive": self.positive,
            "beta": self.goal.beta,
            "notes": list(self.notes),
        }

    def blocks(self) -> list[Block]:
        return threshold_blocks(self)


def _scores(is_flagged: Flags, is_positive: Flags, beta: float) -> ClassScores:
    correct, predicted, support = map(np.count_nonzero, (is_flagged & is_positive, is_flagged, is_positive))
    return ClassScores.counted(correct, predicted, support, beta)


def report_on_scores(pair: Pair, goal: Goal, positive: Any, seed: int) -> ThresholdReport:
    classes, scores = read_classes([pair.gold]), read_scores(pair.other)
    pair.gold.refuse(classes.codes[0] == BLANK, NO_LABEL)
    if pair.rows is not None:
        pair.gold.refuse(pair.rows < 0, f"{pair.other.table.name} has no score for it. Add one.")
        scores = scores[pair.rows]
    if (name := classes.positive(positive)) is None:
        raise InputError(
            f"{pair.gold.table.name}: name the class that a high score stands for with {option('positive')}. "
            f"{describe_classes(classes.names)}"
        )
    is_positive = classes.codes[0] == (classes.names.index(name) if name in classes.names else BLANK)

    curve = Curve.of(scores, is_positive)
    rises = curve.rises()
    threshold = goal.choose(curve, rises) if goal.threshold is None else goal.threshold
    if threshold is None and len(rises):
        reachable = curve.precision[curve.recall >= (goal.min_recall or 0) - ROUNDING].max()
        raise InputError(
            f"No threshold gives a precision of {goal.min_precision:g}: the highest"
            f"{' at that recall' if goal.min_recall else ''} is {reachable:.6g}. "
            f"Lower {option('min_precision')}."
        )
    at_threshold = _scores(scores >= (math.inf if threshold is None else threshold), is_positive, goal.beta)

    gained, alarms = np.diff(curve.recall[rises], prepend=0), curve.false_positive_rate
    # A positive outranks the negatives after its point, and half of those that tie with it.
    outranked = 1 - (alarms[rises] + alarms[rises - 1] * (rises > 0)) / 2
    roc_auc = float(np.sum(gained * outranked)) if 0 < at_threshold.support < len(scores) else math.nan
    notes = merge_notes(classes) + _warnings(curve, at_threshold.support, roc_auc)
    if len(classes.names) > 2:
        notes.append(
            f"The labels have {len(classes.names):,} classes. All but the positive one are negative."
        )
    return ThresholdReport(
        threshold=threshold,
        scores=at_threshold,
        roc_auc=roc_auc,
        average_precision=float(np.sum(gained * curve.precision[rises])),
        curve=curve,
        positive=name,
        goal=goal,
        seed=seed,
        unknown=pair.unknown,
        notes=notes,
        _rows=(scores, is_positive),
    )


def _warnings(curve: Curve, positives: int, roc_auc: float) -> list[str]:
    if not positives:
        return ["No row is positive, so no threshold can be tuned, and recall and ROC AUC are undefined."]
    if math.isnan(roc_auc):
        return ["Every row is positive, so ROC AUC is undefined."]
    if len(curve.threshold) == 1:
        return ["Every row has the same score, so a threshold can only call them all positive, or none."]
    if roc_auc < 0.5 - ROUNDING:
        return [f"Positive rows tend to have the lower scores. Check the scores, and {option('positive')}."]
    return []
