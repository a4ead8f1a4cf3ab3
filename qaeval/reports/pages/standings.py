"""What the pages of a comparison and of a leaderboard share: templates/standings.html draws it."""

from statistics import fmean
from typing import TYPE_CHECKING, Any

from qaeval.analysis.comparison import tables
from qaeval.display.blocks import counted, percent
from qaeval.metrics.naming import metric_label
from qaeval.reports.pages.charts import Bar, axis_over
from qaeval.scoring.misses import KINDS

if TYPE_CHECKING:
    from qaeval.analysis.comparison.leaderboard import Leaderboard, System

ERROR_HINTS = {
    "too_long": "holds a whole reference, and more",
    "too_short": "is only part of a reference",
    "partly_overlapping": "shares some tokens with a reference",
    "unrelated": "earns nothing from any reference",
    "wrongly_abstained": "gives no answer, though there is one",
    "wrongly_answered": "answers an unanswerable question",
    "missing": "is not in the predictions",
}


def standings(board: "Leaderboard") -> dict[str, Any]:
    """Totals only: nothing here tells of a single question."""
    losses = {system.name: _losses(system) for system in board.systems}
    return {
        "board": board,
        "labels": {metric: tables.label_of(board, metric) for metric in board.systems[0].intervals},
        "axis": axis_over(bound for system in board.systems for bound in system.intervals[board.metric]),
        "pairs": {(pair.a, pair.b): pair for pair in board.pairs},
        "losses": losses,
        "kinds": sorted({(bar.tone, bar.label) for bars in losses.values() for bar in bars}),
        "verdict": _verdict(board),
        "tables": tables,
        "method": tables.method_facts(board),
    }


def _losses(system: "System") -> list[Bar]:
    errors = [result.errors() for result in system.results.values()]
    lost = {kind: fmean(each[kind]["f1_lost"] for each in errors) for kind in KINDS}
    return [Bar(metric_label(kind), lost[kind], tone) for tone, kind in enumerate(KINDS) if lost[kind]]


def _verdict(board: "Leaderboard") -> str:
    first, *others = board.systems
    score = f"{tables.label_of(board, board.metric)} {percent(first.scores[board.metric])}"
    if not others:
        return f"{first.name} has {score}."
    tied = [pair.b for pair in board.pairs if pair.a == first.name and not pair.is_significant]
    if not tied:
        return f"{first.name} leads with {score}, ahead of {others[0].name} by more than chance explains."
    rivals = " or ".join(tied) if len(tied) < 3 else counted(len(tied), "other system")
    return f"{first.name} has the best score, {score}, but the test cannot tell it from {rivals}."
