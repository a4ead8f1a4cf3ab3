"""Why a question lost points: one kind for each prediction that matches no reference."""

import math
from itertools import chain, compress
from operator import not_
from typing import TYPE_CHECKING, Any

from qaeval.metrics.fscore import PRECISION, RECALL
from qaeval.profiles.scorer import Scorer
from qaeval.readers.columns import take
from qaeval.readers.table import BATCH_ROWS

if TYPE_CHECKING:
    from qaeval.scoring.result import Result

CORRECT = "correct"
KINDS = (
    "too_long",
    "too_short",
    "partly_overlapping",
    "unrelated",
    "wrongly_abstained",
    "wrongly_answered",
    "missing",
)


def misses(result: "Result") -> dict[int, str]:
    """The kind of each miss, by row. Most are read off precision and recall, without the text."""
    columns, scorer = result.table.columns, result.scorer
    rows = list(compress(range(result.count), map(not_, result.scores["exact_match"])))
    precision, recall = result.scores["precision"], result.scores["recall"]
    kinds = {row: _overlap_kind(precision[row], recall[row]) for row in rows}

    if scorer.profile.combine != "best":
        # Precision and recall are then means over several references, and the kind is of the best one.
        single = Scorer(scorer.profile.replace(combine="best"))
        for row in filter(recall.__getitem__, rows):
            scores = single.score(columns["prediction"][row], columns["references"][row])
            kinds[row] = _overlap_kind(scores[PRECISION], scores[RECALL])

    missing, abstained, answerable = result.is_missing, result.is_abstained, result.answerable
    rows = [row for row in rows if not recall[row]]
    batches = (rows[start : start + BATCH_ROWS] for start in range(0, len(rows), BATCH_ROWS))
    silences = (_are_abstentions(scorer, list(take(columns["prediction"], batch))) for batch in batches)
    for row, is_silent in zip(rows, chain.from_iterable(silences), strict=True):
        if missing[row]:
            kinds[row] = "missing"
        elif answerable[row] == bool(is_silent or (abstained and abstained[row])):
            kinds[row] = "wrongly_abstained" if answerable[row] else "wrongly_answered"
    return kinds


def _overlap_kind(precision: float, recall: float) -> str:
    if not recall:
        return "unrelated"
    if recall == 1 > precision:
        return "too_long"
    return "too_short" if precision == 1 > recall else "partly_overlapping"


def _are_abstentions(scorer: Scorer, predictions: list[Any]) -> list[bool]:
    profile = scorer.profile
    if profile.no_answer:
        return [prediction == profile.no_answer for prediction in predictions]
    if profile.compare_spans:
        return [not scorer.tokens(prediction) for prediction in predictions]
    normalized = scorer.normalize_all(predictions)
    return [not profile.tokenizer(normalized[prediction]) for prediction in predictions]


def error_kinds(result: "Result") -> list[str]:
    """Each question's kind."""
    kinds = [CORRECT] * result.count
    for row, kind in misses(result).items():
        kinds[row] = kind
    return kinds


def error_totals(result: "Result") -> dict[str, dict[str, Any]]:
    """For each kind, its count and how much of the total F1 it costs."""
    f1, weights = result.scores["f1"], result.weights
    losses: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for row, kind in misses(result).items():
        losses[kind].append((1 - f1[row]) * (weights[row] if weights else 1))
    total = math.fsum(weights) if weights else result.count
    return {kind: {"count": len(lost), "f1_lost": math.fsum(lost) / total} for kind, lost in losses.items()}
