"""The page of an ExtractionResult."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from qaeval.extraction.counts import METRICS, MODES, Counts
from qaeval.extraction.result import ExtractionResult
from qaeval.metrics.naming import metric_label
from qaeval.reports.extraction import (
    document_groups,
    documents_line,
    extraction_facts,
    fates_line,
    headline_label,
    totals_grid,
)
from qaeval.reports.pages.charts import MOST_SLICES, DotRow, Dots, Estimate, largest
from qaeval.reports.pages.documents import FATES, document_explorer
from qaeval.reports.pages.explorer import column_label
from qaeval.reports.pages.rendering import render


def extraction_page(result: ExtractionResult, title: str, by: Sequence[str]) -> str:
    data, by = result.to_dict(), list(dict.fromkeys(by))
    layers = [(result, data), *([(result.relations, data["relations"])] if result.relations else [])]
    shown = [("strict", "f1"), *(("strict", metric) for metric in METRICS[:2]), ("lenient", "f1")]
    shown += [("strict", "f_beta")] * (result.beta != 1)
    return render(
        "extraction.html",
        title=title or "Results",
        profile=result.profile,
        counts=documents_line(result),
        headline=[Estimate(headline_label(name), value) for name, value in data.get("headline", {}).items()],
        figures=[
            Estimate(
                f"{metric_label(metric, result.beta)}, {mode}",
                data[mode][metric],
                data["intervals"][f"{mode}_{metric}"],
            )
            for mode, metric in shown
        ],
        notes=result.notes,
        totals=[
            (totals_grid(layer.scheme, own, result.beta), fates_line(layer.scheme, own))
            for layer, own in layers
        ],
        part=result.scheme.part,
        parts=[_part_chart(layer) for layer, _ in layers if layer.parts()],
        slices=[_slice_chart(result, column) for column in by],
        explorer=document_explorer(result, by),
        key=[(tone, label.lower()) for tone, label in FATES.items()],
        method=extraction_facts(result),
    )


def _estimates(counts: Sequence[Counts], interval: Callable[[str], Sequence[float]]) -> list[Estimate]:
    return [
        Estimate(mode.capitalize(), each.f1, interval(f"{mode}_f1"))
        for mode, each in zip(MODES, counts, strict=True)
    ]


def _chart(title: str, sizes: Mapping[str, int], estimates: Callable[[str], list[Estimate]]) -> Dots:
    rows = [DotRow(name, sizes[name], estimates(name)) for name in largest(sizes)]
    return Dots(title, rows, f"The {MOST_SLICES} largest." if len(rows) < len(sizes) else "")


def _part_chart(result: ExtractionResult) -> Dots:
    return _chart(
        f"{result.scheme.noun.capitalize()} {result.scheme.part}",
        {name: round(counts.tp + counts.fn) for name, counts in result.parts().items()},
        lambda name: _estimates(
            [result.parts(mode)[name] for mode in MODES], partial(result.interval, part=name)
        ),
    )


def _slice_chart(result: ExtractionResult, column: str) -> Dots:
    groups = document_groups(result, column)
    return _chart(
        column_label(column),
        {name: group.count for name, group in groups.items()},
        lambda name: _estimates([groups[name].strict, groups[name].lenient], groups[name].interval),
    )
