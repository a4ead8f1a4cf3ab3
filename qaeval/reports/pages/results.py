"""The page of a Result and that of a comparison, and how any page is written."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from qaeval.display.blocks import percent
from qaeval.errors import InputError
from qaeval.extraction.result import ExtractionResult
from qaeval.metrics.naming import metric_label
from qaeval.readers.names import canonical, question_column
from qaeval.reports.files import replacing
from qaeval.reports.pages.charts import MOST_SLICES, Bar, DotRow, Dots, Estimate
from qaeval.reports.pages.explorer import column_label
from qaeval.reports.pages.questions import disagreement_explorer, question_explorer
from qaeval.reports.pages.rendering import render
from qaeval.reports.pages.standings import ERROR_HINTS, standings
from qaeval.reports.slices import system_slices
from qaeval.reports.summary import audit_facts, counts_line, found_errors, method_facts
from qaeval.runtime import collection_paused
from qaeval.scoring.audit import audit_gold
from qaeval.scoring.mismatches import ANY_MISMATCH, MISMATCH_BY_KIND
from qaeval.scoring.misses import KINDS
from qaeval.scoring.result import Result

if TYPE_CHECKING:
    from qaeval.analysis.comparison.leaderboard import Leaderboard

_MOST_SERIES = 5


def write_html(
    report: "Result | ExtractionResult | Leaderboard",
    path: str | os.PathLike[str],
    *,
    title: str = "",
    by: Sequence[str] = (),
) -> None:
    """Write one page that works offline. It holds the gold's texts and answers, and the predictions."""
    by = [by] if isinstance(by, str) else by
    with collection_paused():
        if isinstance(report, Result):
            page = score_page(report, title, by)
        elif isinstance(report, ExtractionResult):
            # Only this page needs NumPy.
            from qaeval.reports.pages.extraction import extraction_page

            page = extraction_page(report, title, by)
        else:
            page = _compare_page(report, title, by)
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8")


def score_page(result: Result, title: str, by: Sequence[str] = (), home: str = "") -> str:
    """`home` is the address of the leaderboard that the page belongs to."""
    data, columns = result.to_dict(), _slice_columns(result, by)
    figures = data["headline"] | {
        metric: data[metric]
        for metric in ("exact_match", "f1", "precision", "recall", "f_beta", "contains")
        if metric in data and (metric != "f_beta" or data["beta"] != 1)
    }
    charts = _slice_charts({"": result}, columns, "f1")
    if groups := data.get("breakdown"):
        rows = [
            DotRow(name, group["count"], [Estimate("", group["f1"], group["intervals"]["f1"])])
            for name, group in groups.items()
        ]
        charts.insert(0, Dots("Group", rows))
    errors = [
        Bar(
            metric_label(kind),
            totals["f1_lost"],
            KINDS.index(kind),
            [f"{totals['count']:,}", percent(totals["f1_lost"])],
            ERROR_HINTS[kind],
        )
        for kind, totals in found_errors(data["errors"]).items()
    ]
    return render(
        "score.html",
        title=title or "Results",
        home=home,
        profile=result.profile,
        counts=counts_line(result),
        figures=[
            Estimate(metric_label(metric, data["beta"]), value, data["intervals"].get(metric))
            for metric, value in figures.items()
        ],
        errors=errors,
        mismatches=_mismatch_chart(data) if ANY_MISMATCH in data else None,
        charts=charts,
        explorer=question_explorer(result, columns),
        audit=audit_facts(audit_gold(result)._asdict()),
        notes=result.notes,
        method=method_facts(result),
    )


def _mismatch_chart(data: Mapping[str, Any]) -> Dots:
    rows = [
        DotRow(
            kind.capitalize(),
            round(data[metric] * data["count"]),
            [Estimate("", data[metric], data["intervals"][metric])],
        )
        for kind, metric in {"any kind": ANY_MISMATCH, **MISMATCH_BY_KIND}.items()
    ]
    return Dots("Mismatch", rows)


def _compare_page(board: "Leaderboard", title: str, by: Sequence[str]) -> str:
    if not hasattr(board, "systems") or "" not in board.sets:
        raise InputError("A page is made of what evaluate, evaluate_extraction or compare returns.")
    leaders = {system.name: system.results[""] for system in board.systems[:_MOST_SERIES]}
    columns = _slice_columns(board.sets[""], by)
    return render(
        "compare.html",
        title=title or (" against ".join(leaders) if len(leaders) == 2 else "Comparison"),
        **standings(board),
        leaders=list(leaders),
        charts=_slice_charts(leaders, columns, board.metric),
        explorer=disagreement_explorer(leaders, board.metric, columns),
    )


def _slice_columns(result: Result, by: Sequence[str]) -> list[str]:
    built_in = [*(["question_word"] if question_column(result.table.columns) else []), "answer_length"]
    return list({canonical(name): name for name in [*built_in, *by]}.values())


def _slice_charts(results: Mapping[str, Result], columns: Sequence[str], metric: str) -> list[Dots]:
    charts = []
    for column in columns:
        slices = system_slices(results, column, metric, MOST_SLICES)
        rows = [
            DotRow(
                name,
                group["count"],
                [
                    Estimate(system, each["score"], each["interval"])
                    for system, each in group["systems"].items()
                ],
            )
            for name, group in slices.items()
        ]
        is_cut = sum(row.size for row in rows) < next(iter(results.values())).count
        # A single slice says nothing, as where no question has an English question word.
        if len(rows) > 1:
            charts.append(Dots(column_label(column), rows, f"The {MOST_SLICES} largest." if is_cut else ""))
    return charts
