"""SQuAD 2.0: unanswerable questions, and a threshold on no-answer scores."""

from operator import or_
from typing import Any

from qaeval.benchmarks.parts import (
    answerability,
    no_answer_ranking,
    official_threshold_search,
    own_abstentions,
    percentage,
    raw_scores,
)
from qaeval.benchmarks.squad import SQUAD, SQUAD_LAYOUTS, has_spaced_words, version
from qaeval.readers.columns import has_empty_cell
from qaeval.scoring.benchmark import Benchmark
from qaeval.scoring.inputs import Gold
from qaeval.scoring.result import Result
from qaeval.scoring.row_columns import ABSTAINED, NO_ANSWER_SCORE

_KEYS = {"exact": "exact_match", "f1": "f1"}


def group_totals(result: Result) -> dict[str, Any]:
    groups = result.group(["HasAns_" if has_answer else "NoAns_" for has_answer in result.answerable])
    output: dict[str, Any] = {}
    for prefix, group in [("", result), *sorted(groups.items())]:
        output |= {prefix + key: percentage(group.scores[metric]) for key, metric in _KEYS.items()}
        output[prefix + "total"] = group.count
    return output


def best_totals(result: Result) -> dict[str, float]:
    output = {}
    for key, metric in _KEYS.items():
        output[f"best_{key}"], output[f"best_{key}_thresh"] = official_threshold_search(result, metric)
    return output


def _average_precisions(result: Result) -> dict[str, float]:
    import numpy as np

    from qaeval.metrics.sweep import sweep

    rows, no_answer = no_answer_ranking(result)
    answerable = np.array(result.answerable)
    earned = {key: raw_scores(result, metric) * answerable for key, metric in _KEYS.items()} | {
        "oracle": answerable
    }
    _, visited, totals = sweep(no_answer, [values[rows] for values in earned.values()])
    return {
        f"pr_{key}_ap": float(100 * np.sum(total / visited * np.diff(total, prepend=0)) / answerable.sum())
        for key, total in zip(earned, totals, strict=True)
    }


class SquadV2(Benchmark):
    profile = SQUAD.replace(name="squad-v2", empty_f1=1, drop_empty_references=True, unanswerable="empty")
    description = "SQuAD 2.0: unanswerable questions, no-answer scores."
    gold_layouts = SQUAD_LAYOUTS
    no_answer_threshold = 1.0
    indent = 2

    def claims(self, gold: Gold) -> str | None:
        if gold.layout not in SQUAD_LAYOUTS:
            return None
        if version(gold).lstrip("v").partition(".")[0] == "2":
            reason = "the gold is in SQuAD's layout, and its version is 2"
        elif has_empty_cell(gold.references):
            reason = "the gold is in SQuAD's layout, and has unanswerable questions"
        else:
            return None
        return reason if has_spaced_words(gold) else None

    def decisions(self, result: Result) -> dict[str, dict[str, Any]]:
        by_threshold = result.table.columns.get(ABSTAINED, [False] * result.count)
        return answerability(result, map(or_, own_abstentions(result), by_threshold))

    def official(self, result: Result, *, average_precision: bool = False) -> dict[str, Any]:
        """`average_precision` adds the `pr_` keys, which the script prints only when it draws its plots."""
        output = group_totals(result)
        if NO_ANSWER_SCORE in result.table.columns:
            output |= best_totals(result)
            output |= _average_precisions(result) if average_precision and any(result.answerable) else {}
        return output
