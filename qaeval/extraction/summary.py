"""An ExtractionResult as plain data: its totals, and its rows."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from qaeval.extraction.counts import METRICS, MODES, Counts
from qaeval.readers.table import Column
from qaeval.scoring.row_columns import MISSING

if TYPE_CHECKING:
    from qaeval.extraction.result import ExtractionResult

# The column that marks a reply that could not be read.
INVALID = "<invalid>"
PART_KEYS = {"type": "by_type", "field": "fields"}


def summary(result: "ExtractionResult") -> dict[str, Any]:
    about = {
        "kind": result.kind,
        "profile": result.profile,
        "reason": result.reason,
        "signature": result.signature,
    }
    return (
        about
        | totals(result)
        | {"unknown": result.unknown, "beta": result.beta, "macro_over": result.scheme.macro_over}
        | {"bootstrap": {"unit": "document", "resamples": result.resamples, "seed": result.seed}}
        | result.scheme.findings
        | {"is_official": result.why_unofficial is None, "notes": list(result.notes)}
    )


def totals(result: "ExtractionResult") -> dict[str, Any]:
    data = {"count": result.count, "missing": result.missing, "invalid": result.invalid} | _scores(result)
    if result.relations:
        data["relations"] = _scores(result.relations)
    if headline := result.scheme.headline(result):
        data["headline"] = headline
    return data


def _scores(result: "ExtractionResult") -> dict[str, Any]:
    data: dict[str, Any] = {
        mode: getattr(result, mode)._asdict() | {"macro": result.macro(mode)} for mode in MODES
    }
    names = [f"{mode}_{metric}" for mode in MODES for metric in METRICS]
    data["intervals"] = {name: list(result.interval(name)) for name in names}
    data |= zip(("matched", "missed", "invented"), result.scheme.fates(result), strict=True)
    if result.scheme.part:
        data[PART_KEYS[result.scheme.part]] = {
            name: {mode: result.parts(mode)[name]._asdict() for mode in MODES} for name in result.parts()
        }
    return data


def document_columns(result: "ExtractionResult", others: Sequence[str]) -> dict[str, Column]:
    own = result.table.columns
    columns = {
        "id": own["id"],
        "missing": list(map(bool, own[MISSING])),
        "invalid": list(map(bool, own[INVALID])),
    }
    columns |= _item_columns(result)
    if result.relations:
        columns |= {f"relations_{name}": column for name, column in _item_columns(result.relations).items()}
    return columns | {name: result.column(name) for name in others if name not in columns}


def _item_columns(result: "ExtractionResult") -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for mode in MODES:
        values = zip(*result.documents(mode), strict=True)
        columns |= {
            f"{mode}_{name}": list(column) for name, column in zip(Counts._fields, values, strict=True)
        }
    outcomes = list(map(result.outcome, result.table.columns["id"]))
    return columns | dict(zip(outcomes[0]._fields, map(list, zip(*outcomes, strict=True)), strict=True))
