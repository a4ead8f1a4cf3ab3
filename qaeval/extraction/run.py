"""From the documents of both sides to an ExtractionResult."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import Any

from qaeval.display.blocks import counted
from qaeval.errors import InputError, listed, option, quoted
from qaeval.extraction.counts import MODES
from qaeval.extraction.documents import Documents
from qaeval.extraction.result import ExtractionResult
from qaeval.extraction.scheme import Alignment, Scheme, TooManyItems
from qaeval.extraction.summary import INVALID
from qaeval.readers.brat import ONE_FILE
from qaeval.readers.choosing import refuse_kept_gold
from qaeval.readers.columns import take
from qaeval.readers.table import Column, LazyColumns, Table
from qaeval.scoring.joining import join
from qaeval.scoring.row_columns import MISSING


class _LazyAlignments(Sequence[Alignment]):
    """Documents that are aligned only if their items are asked for."""

    def __init__(self, scheme: Scheme, gold: Sequence[Any], predicted: Sequence[Any]) -> None:
        self._scheme, self._gold, self._predicted = scheme, gold, predicted

    def __getitem__(self, row: Any) -> Any:
        return self._scheme.align(self._gold[row], self._predicted[row], row)

    def __len__(self) -> int:
        return len(self._gold)


def run(scheme: Scheme, gold: Documents, predictions: Documents) -> ExtractionResult:
    if gold.table.unit == predictions.table.unit == ONE_FILE:
        # Two .ann files are one document, whatever their names.
        predictions = predictions._replace(ids=gold.ids)
    expected, found = scheme.read_all(gold), scheme.read_all(predictions)
    partners = join(gold.table, gold.ids, predictions.table, predictions.ids) or range(gold.table.size)
    ids = gold.ids or predictions.ids or range(gold.table.size)
    scored = scheme.scored_rows(gold.table)
    absent = [row for row in scored if partners[row] is None]
    policy = scheme.rules.settings.missing
    if absent and policy == "error":
        raise InputError(
            f"{predictions.table.name} has no prediction for {len(absent):,} of {len(scored):,} documents: "
            f"{listed(take(ids, absent), 3)}. Add them, or change {option('missing')}."
        )
    rows = [row for row in scored if partners[row] is not None] if policy == "skip" else scored
    if not rows:
        raise InputError(f"{gold.table.name} has no document that can be scored against these predictions.")

    theirs = take(partners, rows)
    own: dict[str, Column] = {
        "id": take(ids, rows),
        MISSING: [row is None for row in theirs],
        INVALID: [row is not None and found[row] is None for row in theirs],
    }

    def load(name: str) -> Column:
        side, places = (gold, rows) if name in gold.table.columns else (predictions, theirs)
        return own[name] if name in own else take(side.table.columns[name], places)

    table = Table(
        "The result", LazyColumns([*own, *gold.table.columns, *predictions.table.columns], load), len(rows)
    )
    nothing = scheme.read([])
    sides = take(expected, rows), [nothing if items is None else items for items in take(found, theirs)]
    scheme.prepare(*sides, table)
    relations = scheme.relations(*sides)
    skipped = len(scored) - len(rows)
    result = replace(
        _aligned(scheme, *sides, table),
        relations=_aligned(relations, *sides, table) if relations else None,
        unknown=predictions.table.size - sum(row is not None for row in partners),
        skipped=skipped,
        notes=[*_notes(scheme, table, skipped), *scheme.notes],
    )
    if predictions.unread:
        is_copy = not result.strict.fp and (bool(absent) or not result.strict.fn)
        refuse_kept_gold(predictions.table.name, predictions.unread, gold.table.columns, is_copy=is_copy)
    return result


def _aligned(scheme: Scheme, gold: Sequence[Any], predicted: Sequence[Any], table: Table) -> ExtractionResult:
    # Aligning one by one will name the document that passes a limit.
    with suppress(TooManyItems):
        if at_once := scheme.count_all(gold, predicted):
            lazy = _LazyAlignments(scheme, gold, predicted)
            return ExtractionResult(scheme, table, lazy, at_once.documents, part_tallies=at_once.parts)
    alignments: list[Alignment] = []
    try:
        for row, (expected, found) in enumerate(zip(gold, predicted, strict=True)):
            alignments.append(scheme.align(expected, found, row))
    except TooManyItems as problem:
        name = quoted(table.columns["id"][len(alignments)])
        raise InputError(f"In the document {name}, {problem} Split the document.") from None
    failures = zip(table.columns[MISSING], table.columns[INVALID], strict=True)
    answered = [not (is_missing or is_invalid) for is_missing, is_invalid in failures]
    tallies = {
        mode: list(map(scheme.tally, alignments, [getattr(each, mode) for each in alignments], answered))
        for mode in MODES
    }
    return ExtractionResult(scheme, table, alignments, tallies)


def _notes(scheme: Scheme, table: Table, skipped: int) -> list[str]:
    notes = []
    if invalid := list(compress(table.columns["id"], table.columns[INVALID])):
        notes.append(
            f"{counted(len(invalid), 'reply', 'replies')} could not be read as a JSON list "
            f"of {scheme.noun}s, and counted as all missed: {listed(invalid, 3)}."
        )
    if skipped and scheme.missing == "skip":
        notes.append(
            f"As the official scorer does, this skips {counted(skipped, 'document')} without a prediction. "
            f"To count them as all missed, set {option('missing')} to zero."
        )
    return notes
