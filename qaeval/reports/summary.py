"""The summary of a Result."""

from collections.abc import Mapping, Sequence
from typing import Any

from qaeval.display.blocks import Block, Facts, Grid, Heading, Paragraph, counted, percent, percent_range
from qaeval.display.decisions import decision_blocks
from qaeval.errors import InputError, quoted
from qaeval.reports.mismatches import mismatch_blocks
from qaeval.scoring.mismatches import ANY_MISMATCH, MISMATCHES
from qaeval.scoring.result import Result

_WORDS = {"f1": "F1", "heq": "HEQ", "sp": "supporting-fact", "yesno": "yes/no", "followup": "follow-up"}


def metric_label(metric: str, beta: float = 1.0) -> str:
    if metric == "f_beta":
        return f"F{beta:g}"
    label = " ".join(_WORDS.get(word, word) for word in metric.split("_"))
    return label[0].upper() + label[1:]


def summary_data(result: Result, by: Sequence[str] = ()) -> dict[str, Any]:
    """`Result.to_dict`, and the totals of each slice."""
    slices = {}
    for column in by:
        groups = result.by(column)
        slices[column] = {
            "(none)" if key is None else str(key): group.totals() for key, group in groups.items()
        }
        if len(slices[column]) < len(groups):
            raise InputError(
                f"The column {quoted(column)} holds a value both as text and as a number. Make them alike."
            )
    return result.to_dict() | ({"by": slices} if slices else {})


def summary_blocks(result: Result, data: Mapping[str, Any]) -> list[Block]:
    headline = data["headline"]
    others = [
        metric
        for metric in result.scores
        if metric not in (*headline, *MISMATCHES) and (metric != "f_beta" or data["beta"] != 1)
    ]
    marked = others if data["is_official"] else []
    blocks: list[Block] = [Heading(_counts(result)), _score_grid(data, headline, others, marked)]
    if marked:
        blocks.append(Paragraph(f"* Not among {result.profile}'s official metrics."))
    blocks += mismatch_blocks(data)
    sliced = [*result.settings.benchmark.metrics[:2], "contains", ANY_MISMATCH]
    metrics = [metric for metric in sliced if metric in result.scores]
    for title, groups in [("Group", data.get("breakdown")), *data.get("by", {}).items()]:
        blocks += [_slice_grid(title, groups, metrics)] if groups else []
    blocks += decision_blocks(result.decisions)
    clusters = data["clusters"]
    grouping = f"clustered by {clusters['unit']} ({clusters['count']:,})"
    facts = [("Profile", f"{result.profile}: {result.reason}")]
    if result.settings.benchmark.has_official_scorer and result.why_unofficial:
        facts.append(("Unofficial", result.why_unofficial))
    facts.append(
        ("Intervals", "questions taken as independent" if clusters["unit"] == "question" else grouping)
    )
    return [*blocks, Facts([*facts, ("Signature", result.signature)])]


def _counts(result: Result) -> str:
    fate = "skipped" if result.skipped else "scored 0"
    parts = [counted(result.count, "question")]
    parts.append(f"{result.missing:,} missing a prediction ({fate})" if result.missing else "none missing")
    parts += [f"{counted(result.unknown, 'prediction')} for unknown ids (ignored)"] if result.unknown else []
    return ", ".join(parts)


def _score_grid(
    data: Mapping[str, Any], headline: Mapping[str, float], others: Sequence[str], marked: Sequence[str]
) -> Grid:
    answered = data.get("answered")
    header = ["", "Score", "95% interval", *([f"On the {answered['count']:,} answered"] if answered else [])]
    rows = []
    for metric in [*headline, *others]:
        row = [metric_label(metric, data["beta"]) + (" *" if metric in marked else "")]
        row.append(percent(headline[metric] if metric in headline else data[metric]))
        row.append(percent_range(data["intervals"][metric]) if metric in data["intervals"] else "")
        row += [percent(answered[metric]) if metric in answered else ""] if answered else []
        rows.append(row)
    return Grid(header, rows)


def _slice_grid(title: str, groups: Mapping[str, Mapping[str, Any]], metrics: Sequence[str]) -> Grid:
    ranked = "f1" if "f1" in metrics else metrics[0]
    has_missing = any(group["missing"] for group in groups.values())
    counts = {"Questions": "count"} | ({"Missing": "missing"} if has_missing else {})
    header = [title, *counts, *map(metric_label, metrics), f"{metric_label(ranked)} 95% interval"]
    rows = [
        [
            name,
            *(f"{group[key]:,}" for key in counts.values()),
            *(percent(group[metric]) for metric in metrics),
            percent_range(group["intervals"][ranked]),
        ]
        for name, group in groups.items()
    ]
    return Grid(header, rows)
