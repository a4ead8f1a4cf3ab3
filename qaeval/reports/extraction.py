"""The summary of an ExtractionResult."""

from collections.abc import Mapping, Sequence
from typing import Any

from qaeval.display.blocks import Block, Facts, Grid, Heading, Paragraph, counted, percent, percent_range
from qaeval.errors import InputError, quoted
from qaeval.extraction.counts import METRICS, MODES
from qaeval.extraction.result import ExtractionResult
from qaeval.extraction.scheme import Scheme
from qaeval.extraction.summary import PART_KEYS, totals
from qaeval.metrics.naming import metric_label
from qaeval.metrics.ratios import ratio_method
from qaeval.reports.summary import slice_name

Data = Mapping[str, Any]

_INTERVAL = "F1 95% interval"


def extraction_data(result: ExtractionResult, by: Sequence[str] = ()) -> dict[str, Any]:
    """`ExtractionResult.to_dict`, and the totals of each slice."""
    data = result.to_dict()
    for column in by:
        groups = document_groups(result, column)
        data.setdefault("by", {})[column] = {name: totals(group) for name, group in groups.items()}
    return data


def document_groups(result: ExtractionResult, column: str) -> dict[str, ExtractionResult]:
    groups = result.by(column)
    named = {slice_name(key): group for key, group in groups.items()}
    if len(named) < len(groups):
        raise InputError(f"Write the values of {quoted(column)} all as text, or all as numbers.")
    return named


def gate_values(data: Data) -> dict[str, float]:
    """The figures that a gate can name. A bare metric is the strict one."""
    values = {metric: data["strict"][metric] for metric in METRICS}
    values |= data.get("headline", {})
    layers = {"": data} | ({"relations_": data["relations"]} if "relations" in data else {})
    for prefix, layer in layers.items():
        values |= {f"{prefix}{mode}_{metric}": layer[mode][metric] for mode in MODES for metric in METRICS}
    values |= {f"{mode}_macro_{metric}": data[mode]["macro"][metric] for mode in MODES for metric in METRICS}
    for name, part in (data.get("fields") or data.get("by_type") or {}).items():
        spelled = name.lower().replace("-", "_").replace(".", "_")
        values |= {f"{spelled}_{mode}_{metric}": part[mode][metric] for mode in MODES for metric in METRICS}
    return values


def extraction_blocks(result: ExtractionResult, data: Data) -> list[Block]:
    blocks: list[Block] = [Heading(documents_line(result))]
    if headline := data.get("headline"):
        rows = [[headline_label(name), percent(value)] for name, value in headline.items()]
        blocks.append(Grid(["", "Score"], rows))
    blocks += _layer(result.scheme, data, result.beta)
    if result.relations:
        blocks += _layer(result.relations.scheme, data["relations"], result.beta)
    for column, slices in data.get("by", {}).items():
        sizes = [f"{each['count']:,}" for each in slices.values()]
        blocks.append(_breakdown([column, "Documents"], slices, sizes, result.beta))
    return [*blocks, Facts(extraction_facts(result))]


def headline_label(name: str) -> str:
    return metric_label(name).replace("mrr", "MRR")


def extraction_facts(result: ExtractionResult) -> list[tuple[str, str]]:
    facts = [("Profile", f"{result.profile}: {result.reason}")]
    if result.scheme.profile and result.why_unofficial:
        facts.append(("Unofficial", result.why_unofficial))
    facts.append(("Macro", f"the mean over {result.scheme.macro_over}s"))
    facts.append(("Intervals", ratio_method("documents", result.resamples, result.seed)))
    return [*facts, ("Signature", result.signature)]


def documents_line(result: ExtractionResult) -> str:
    fate = "skipped" if result.skipped else "all missed"
    parts = [f"{result.kind.capitalize()} in {counted(result.count, 'document')}"]
    parts.append(f"{result.missing:,} missing a prediction ({fate})" if result.missing else "none missing")
    if result.invalid:
        parts.append(f"{counted(result.invalid, 'invalid reply', 'invalid replies')} (all missed)")
    if result.unknown:
        parts.append(f"{counted(result.unknown, 'prediction')} for unknown ids (ignored)")
    return ", ".join(parts)


def _metrics(beta: float) -> Sequence[str]:
    return METRICS if beta != 1 else METRICS[:-1]


def _amount(count: float) -> str:
    return f"{count:,.2f}".removesuffix(".00")


def totals_grid(scheme: Scheme, data: Data, beta: float) -> Grid:
    metrics, nouns = _metrics(beta), f"{scheme.noun.capitalize()}s"
    header = [
        nouns,
        "TP",
        "FP",
        "FN",
        *(metric_label(metric, beta) for metric in metrics),
        _INTERVAL,
        "Macro F1",
    ]
    rows = [
        [
            mode.capitalize(),
            *(_amount(data[mode][count]) for count in ("tp", "fp", "fn")),
            *(percent(data[mode][metric]) for metric in metrics),
            percent_range(data["intervals"][f"{mode}_f1"]),
            percent(data[mode]["macro"]["f1"]),
        ]
        for mode in MODES
    ]
    return Grid(header, rows)


def fates_line(scheme: Scheme, data: Data) -> str:
    fates = ", ".join(f"{data[fate]:,} {fate}" for fate in ("matched", "missed", "invented"))
    return f"{scheme.noun.capitalize()}s, paired leniently: {fates}."


def _layer(scheme: Scheme, data: Data, beta: float) -> list[Block]:
    blocks: list[Block] = [totals_grid(scheme, data, beta), Paragraph(fates_line(scheme, data))]
    if parts := data.get(PART_KEYS.get(scheme.part, "")):
        sizes = [_amount(part["strict"]["tp"] + part["strict"]["fn"]) for part in parts.values()]
        blocks.append(_breakdown([scheme.part.capitalize(), "In gold"], parts, sizes, beta))
    return blocks


def _breakdown(titles: Sequence[str], groups: Mapping[str, Data], sizes: Sequence[str], beta: float) -> Grid:
    shown = [("strict", metric) for metric in _metrics(beta)] + [
        ("lenient", metric) for metric in _metrics(beta)[2:]
    ]
    labels = [
        ("Lenient " if mode == "lenient" else "") + metric_label(metric, beta) for mode, metric in shown
    ]
    rows = [
        [name, size, *(percent(group[mode][metric]) for mode, metric in shown)]
        for (name, group), size in zip(groups.items(), sizes, strict=True)
    ]
    if all("intervals" in group for group in groups.values()):
        place = -len(_metrics(beta)[2:])
        labels.insert(place, _INTERVAL)
        for row, group in zip(rows, groups.values(), strict=True):
            row.insert(place, percent_range(group["intervals"]["strict_f1"]))
    return Grid([*titles, *labels], rows)
