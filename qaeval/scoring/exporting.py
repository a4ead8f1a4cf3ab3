"""A Result as plain data: its summary, and its rows."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from qaeval.profiles.scorer import spans_of
from qaeval.readers.table import Absent, Column
from qaeval.scoring.mismatches import count_unsafe_matches
from qaeval.scoring.row_columns import NO_ANSWER_SCORE

if TYPE_CHECKING:
    from qaeval.scoring.result import Result


def summary_of(result: "Result") -> dict[str, Any]:
    benchmark, sampling = result.settings.benchmark, result.sampling
    summary: dict[str, Any] = {
        "profile": result.profile,
        "reason": result.reason,
        "signature": result.signature,
    }
    summary |= result.totals() | {"unknown": result.unknown, "beta": result.settings.beta}
    summary |= {"headline": benchmark.headline(result), "is_official": result.why_unofficial is None}
    if benchmark.has_official_scorer:
        summary["unsafe_exact_matches"] = count_unsafe_matches(result)
    summary["errors"] = result.errors()
    if sampling.bootstrap:
        summary["bootstrap"] = {"resamples": sampling.resamples, "seed": sampling.seed}
    if 0 < result.missing - result.skipped < result.count:
        summary["answered"] = result.answered().totals()
    if groups := benchmark.breakdown(result):
        summary["breakdown"] = {str(name): group.totals() for name, group in groups.items()}
    return summary | {**result.decisions, "notes": list(result.notes)}


def columns_of(result: "Result", others: Iterable[str]) -> dict[str, Column]:
    own = result.table.columns
    columns = {"id": own["id"], **result.scores, "missing": list(map(bool, result.is_missing))}
    columns |= {"prediction": own["prediction"], "references": own["references"]}
    if result.settings.profile.compare_spans:
        columns["prediction"] = [list(spans_of(answer)) for answer in own["prediction"]]
        columns["references"] = [[list(spans_of(answer)) for answer in each] for each in own["references"]]
    if NO_ANSWER_SCORE in own:
        columns["no_answer_score"] = own[NO_ANSWER_SCORE]
    for name in others:
        if name not in columns:
            columns[name] = _with_nulls(result.column(name))
    return columns


def _with_nulls(column: Column) -> Column:
    return [None if cell is Absent else cell for cell in column] if type(column) is list else column
