"""One metric on each slice of the questions, for one system or several."""

from collections.abc import Mapping
from typing import Any

from qaeval.analysis.comparison.ranking import check_gold_column
from qaeval.display.blocks import Grid, percent
from qaeval.metrics.naming import metric_label
from qaeval.reports.summary import named_groups
from qaeval.scoring.misses import KINDS
from qaeval.scoring.result import Result

Slices = dict[str, dict[str, Any]]


def system_slices(results: Mapping[str, Result], column: str, metric: str, most: int | None = None) -> Slices:
    """For each slice, or the `most` largest: its `count`, and each system's `score` and `interval`."""
    if len(results) > 1:
        check_gold_column(next(iter(results.values())), column)
    slices: Slices = {}
    for system, result in results.items():
        groups = named_groups(result, column)
        largest = set(sorted(groups, key=lambda name: -groups[name].count)[:most])
        for name in filter(largest.__contains__, groups):
            group = groups[name]
            scores = slices.setdefault(name, {"count": group.count, "systems": {}})["systems"]
            scores[system] = {"score": group.mean(metric), "interval": list(group.interval(metric))}
    return slices


def slice_grid(column: str, slices: Slices) -> Grid:
    def cell(score: float, interval: list[float]) -> str:
        return f"{percent(score)} ({100 * interval[0]:.1f}–{100 * interval[1]:.1f})"

    rows = [
        [name, f"{group['count']:,}", *(cell(**scores) for scores in group["systems"].values())]
        for name, group in slices.items()
    ]
    return Grid([column, "Questions", *next(iter(slices.values()))["systems"]], rows)


def loss_grid(errors: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> Grid:
    """The points of F1 that each system loses to each kind of miss."""
    kinds = [kind for kind in KINDS if any(lost[kind]["count"] for lost in errors.values())]
    rows = [[name, *(percent(lost[kind]["f1_lost"]) for kind in kinds)] for name, lost in errors.items()]
    return Grid(["F1 lost", *map(metric_label, kinds)], rows)
