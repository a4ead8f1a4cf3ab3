"""The threshold below which a QA system should not trust its own answer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from qaeval.analysis.labels.confusion import Floats
from qaeval.analysis.thresholds.blocks import abstention_blocks
from qaeval.analysis.thresholds.cross_validation import Flags, deal, held_out
from qaeval.analysis.thresholds.selective import METRICS, Outcome, Questions, RiskCoverage
from qaeval.benchmarks.parts import answerability
from qaeval.display.blocks import Block
from qaeval.display.printed import Printed
from qaeval.errors import InputError, option
from qaeval.scoring.result import Result

_TARGETS = (0.8, 0.9, 0.95, 0.99)


class AbstentionGoal(NamedTuple):
    """How the threshold is chosen. A `threshold` that is given is applied as it is."""

    metric: str = "f1"
    min_accuracy: float | None = None
    threshold: float | None = None

    def __str__(self) -> str:
        name = "F1" if self.metric == "f1" else "exact match"
        if self.min_accuracy is None:
            return f"the best {name}"
        return f"the most answers with {name} ≥ {100 * self.min_accuracy:g}%"


@dataclass(frozen=True, repr=False, eq=False)
class AbstentionReport(Printed):
    """A system answers where its no-answer score is at most the threshold, or its confidence at least."""

    # None where the scores tell no questions apart; `notes` then says so.
    threshold: float | None
    # "no-answer score" or "confidence".
    score_kind: str
    goal: AbstentionGoal
    scores: Outcome
    cross_validated: Outcome | None
    without_threshold: Outcome
    # The precision, recall and F1 of answering and of abstaining, if some question is unanswerable.
    decisions: Mapping[str, Mapping[str, Any]]
    curve: RiskCoverage
    # Every threshold, and the total of the goal's metric under it.
    totals: tuple[Floats, Floats]
    count: int
    missing: int
    unknown: int
    signature: str
    # What the folds keep together: "article", "passage" or "question".
    fold_unit: str
    seed: int
    notes: Sequence[str]

    @property
    def tuned(self) -> bool:
        """Whether the threshold was chosen on these questions, which flatters its scores."""
        return self.goal.threshold is None and self.threshold is not None

    @property
    def exact_match(self) -> float:
        return self.scores.exact_match

    @property
    def f1(self) -> float:
        return self.scores.f1

    @property
    def coverage(self) -> float:
        return self.scores.coverage

    def targets(self, metric: str) -> list[dict[str, float]]:
        """For some usual accuracies, the threshold that answers the most questions that well."""
        curve = self.curve
        return [
            {
                "accuracy": target,
                "threshold": float(curve.threshold[at]),
                "coverage": float(curve.coverage[at]),
            }
            for target in _TARGETS
            if len(curve.threshold) > 1 and (at := curve.widest(metric, target)) is not None
        ]

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain data, without the curves."""
        estimate = self.cross_validated
        return {
            "threshold": self.threshold,
            "score_kind": self.score_kind,
            "tuned": self.tuned,
            "goal": str(self.goal) if self.tuned else None,
            "metric": self.goal.metric,
            **self.scores._asdict(),
            "cross_validated": estimate and estimate._asdict() | {"unit": self.fold_unit, "seed": self.seed},
            "without_threshold": self.without_threshold._asdict(),
            **self.decisions,
            "risk_coverage": {
                metric: {"area": self.curve.area(metric), "targets": self.targets(metric)}
                for metric in METRICS
            },
            "count": self.count,
            "missing": self.missing,
            "unknown": self.unknown,
            "signature": self.signature,
            "notes": list(self.notes),
        }

    def blocks(self) -> list[Block]:
        return abstention_blocks(self)


def report_on_abstention(
    result: Result, goal: AbstentionGoal, *, are_confidences: bool, seed: int
) -> AbstentionReport:
    """Tune or apply a threshold on the result's no-answer scores, which may be confidences in truth."""
    sign, kind = (-1, "confidence") if are_confidences else (1, "no-answer score")
    questions, everything = Questions.of(result, sign), np.ones(result.count, dtype=bool)
    if not questions.is_predicted.any():
        raise InputError("No question has a prediction, so there is nothing to score.")
    curve, notes = questions.risk_coverage(everything), list(result.notes)
    estimate = None
    if goal.threshold is not None:
        limit = sign * goal.threshold
    elif np.ptp(questions.doubt[questions.is_predicted]) == 0:
        limit = math.inf
        notes.append(
            f"Every question has the same {kind}, so no threshold can tell one from another. "
            "The scores are those of the predictions as they stand."
        )
    else:
        limit = _tuned_limit(questions, goal, curve)
        estimate = questions.outcome(_held_out(questions, result, goal, seed))
        notes += _remarks(questions, goal, limit)

    threshold = None if limit == math.inf else sign * limit + 0.0
    is_let_in = questions.doubt <= limit
    is_silent = ~(is_let_in & questions.is_answer)
    limits, totals = questions.totals(goal.metric, everything)
    signature = result.settings._replace(no_answer_threshold=threshold).signature
    return AbstentionReport(
        threshold=threshold,
        score_kind=kind,
        goal=goal,
        scores=questions.outcome(is_let_in),
        cross_validated=estimate,
        without_threshold=questions.outcome(everything),
        decisions={} if all(result.answerable) else answerability(result, is_silent.tolist()),
        curve=curve._replace(threshold=sign * curve.threshold + 0.0),
        totals=(sign * limits + 0.0, totals),
        count=result.count,
        missing=result.missing,
        unknown=result.unknown,
        signature=signature.replace("|threshold:", "|confidence:") if are_confidences else signature,
        fold_unit=result.clusters.unit,
        seed=seed,
        notes=notes,
    )


def _tuned_limit(questions: Questions, goal: AbstentionGoal, curve: RiskCoverage) -> float:
    limit = questions.tune(goal.metric, goal.min_accuracy, np.ones(len(questions.doubt), dtype=bool))
    if limit is None:
        raise InputError(
            f"No threshold makes the answers' {goal.metric} reach {goal.min_accuracy:g}: the highest is "
            f"{1 - curve.risk(goal.metric).min(initial=1):.6g}. Lower {option('min_accuracy')}."
        )
    return limit


def _held_out(questions: Questions, result: Result, goal: AbstentionGoal, seed: int) -> Flags:
    # Folds are dealt in an order that the rows' own does not change, and keep a cluster together.
    keys: list[Any] = [*questions.earned.values(), questions.is_answer, questions.fallback, questions.doubt]
    labels = result.clusters.labels
    ties = [] if labels is None else [list(map(str, result.column("id")))]
    order = np.lexsort(ties + keys)
    clusters = np.arange(result.count) if labels is None else np.array(labels)
    _, first_places = np.unique(clusters[order], return_index=True)
    folds = deal(len(first_places), seed)[first_places.argsort().argsort()][clusters]

    def let_in(rows: Flags) -> Flags:
        limit = questions.tune(goal.metric, goal.min_accuracy, rows)
        return questions.doubt <= (-math.inf if limit is None else limit)

    return held_out(folds, let_in)


def _remarks(questions: Questions, goal: AbstentionGoal, limit: float) -> list[str]:
    if limit < questions.doubt.min():
        return ["Abstaining on every question scores best. Check which way the scores point."]
    if goal.min_accuracy is None and not questions.fallback.any():
        return [
            "No question is unanswerable, so abstaining cannot raise the total. "
            f"To trade coverage for better answers, set {option('min_accuracy')}."
        ]
    return []
