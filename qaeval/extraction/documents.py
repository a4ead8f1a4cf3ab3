"""An input as documents, each with an id and a cell that holds its items."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from qaeval import limits
from qaeval.errors import InputError, option, quoted
from qaeval.extraction import columns
from qaeval.extraction.columns import first_named
from qaeval.extraction.replies import OPENING
from qaeval.extraction.rows import ITEMS, grouped, is_blank, item_fields
from qaeval.readers import cells, names
from qaeval.readers.brat import read_brat
from qaeval.readers.choosing import BY_A_MODEL, DOCUMENT_ID, find_column, find_ids
from qaeval.readers.gather import column_at
from qaeval.readers.names import ID
from qaeval.readers.sources import WHOLE, open_source
from qaeval.readers.table import BARE, SAMPLE_ROWS, Absent, Column, Source, Table, is_record, table_of
from qaeval.readers.values import read_ids
from qaeval.runtime import with_progress
from qaeval.scoring.inputs import Reading, swapped

_SEVERAL_ITEMS = re.compile(r"[;|\n]|,(?!\d)")


class Documents(NamedTuple):
    table: Table
    ids: Column | None
    cells: Column
    is_gold: bool
    # Columns that may be the real predictions, where neither the user nor a name said which are.
    unread: Collection[str] = ()


class Expected(NamedTuple):
    """What the options or the gold say of the items: their kind, and the names of their fields."""

    kind: str | None = None
    fields: Collection[str] = ()


def open_documents(data: Any, reading: Reading, *, is_gold: bool) -> Source:
    if (table := read_brat(data)) is not None:
        return Source(table)
    given = [reading.prediction_column, reading.reference_column, *_listed(reading.id_column)]
    known = {name for role in (ID, DOCUMENT_ID, *columns.PREDICTED_ITEMS) for name in role.names}
    known |= {names.canonical(name) for name in given if name}
    name, part = ("references", reading.part) if is_gold else ("predictions", WHOLE)
    return open_source(data, name, known, part)


def read_documents(source: Source, reading: Reading, expected: Expected, *, is_gold: bool) -> Documents:
    table = _whole(source)
    if not table.size:
        raise InputError(f"{table.name} has no rows, so there is nothing to score.")
    given = reading.reference_column if is_gold else reading.prediction_column
    if BARE in table.columns:
        path = f"{BARE}.{given}" if given else BARE
        return Documents(table, read_ids(table, ["id"] * source.has("id")), column_at(table, path), is_gold)
    header = list(table.columns)
    items = _items_path(table, given, expected, is_gold)
    if items is not None and (given or not _is_field(table, items, expected, is_gold)):
        paths = find_ids(table.name, header, reading.id_column, ID, DOCUMENT_ID)
        is_named = given or any(names.candidates([items], role) for role in columns.MODEL_ITEMS)
        unread = [] if is_named else _others(header, [items, *paths, *reading.keep])
        ids = read_ids(table, paths)
        return Documents(table, ids, _filled(table, column_at(table, items), ids), is_gold, unread)
    if len(source.content) == 1 and not names.candidates(header, DOCUMENT_ID) and not reading.id_column:
        # What looked like a wrapper around rows is one document's items under its id.
        ((key, value),) = source.content.items()
        if cells.is_list(value):
            return Documents(Table(table.name, {}, 1), [str(key)], [value], is_gold)
    if not (paths := find_ids(table.name, header, reading.id_column, DOCUMENT_ID, ID)):
        raise names.not_found(table.name, header, ID)
    fields = item_fields(table, [*paths, *reading.keep], expected.fields)
    if items in fields and expected.kind == "lists":
        fields = [items]
    elif items in fields and expected.kind is None:
        _refuse_several_in_a_cell(table, items)
    if not fields:
        raise names.not_found(table.name, header, names.REFERENCES if is_gold else names.PREDICTION)
    table, keys = grouped(table, paths, fields, reading.keep)
    # Most other columns are fields that the gold lacks. A row's only field is its item, whatever its name.
    others = _others(header, [*paths, *reading.keep, *expected.fields, *(fields if len(fields) == 1 else ())])
    unread = [name for name in others if BY_A_MODEL.search(names.canonical(name))]
    return Documents(table, keys, table.columns[ITEMS], is_gold, unread)


def _others(header: Sequence[str], read: Collection[str]) -> list[str]:
    taken = {*map(names.canonical, read), *columns.TEXT_NAMES}
    return [name for name in header if names.canonical(name) not in taken]


def _listed(given: str | Sequence[str] | None) -> Sequence[str]:
    return [given] if isinstance(given, str) else given or []


def _whole(source: Source) -> Table:
    """Every column, as one that matters, such as the relations, may first appear in a late row."""
    if source.read is None:
        return source.head
    rows, numbers = list[Any](), list[int]()
    for batch in with_progress(source.batches(), "reading"):
        rows += batch.columns[BARE] if list(batch.columns) == [BARE] else batch.records()
        numbers += batch.numbers or ()
        limits.check_rows(source.name, len(rows))
    table = table_of(source.name, rows, numbers if len(numbers) == len(rows) else None, source.head.unit)
    return replace(table, is_sheet=source.head.is_sheet)


def _items_path(table: Table, given: Any, expected: Expected, is_gold: bool) -> str | None:
    """The column that names or holds the items. One that is only a field gives way to any other."""
    roles = columns.GOLD_ITEMS if is_gold else columns.PREDICTED_ITEMS
    field = None
    for role in roles:
        if path := find_column(table.name, table.columns, given, role):
            if given or not _is_field(table, path, expected, is_gold):
                return path
            field = field or path
    if field is None and is_gold and names.candidates(table.columns, names.PREDICTION):
        raise swapped(table.name, "predictions but no references")
    if field or first_named(table.columns, (*columns.DRUG_FIELDS, *columns.START_KEYS)):
        return field
    others = [
        name for name in table.columns if names.canonical(name) not in ("relations", *columns.TEXT_NAMES)
    ]
    holding = [name for name in others if any(map(_holds_list, table.columns[name][:SAMPLE_ROWS]))]
    if len(holding) > 1:
        raise names.not_found(table.name, table.columns, roles[0])
    return holding[0] if holding else None


def _holds_list(cell: Any) -> bool:
    return bool(OPENING.search(cell)) if isinstance(cell, str) else cells.is_list(cell)


def _is_field(table: Table, path: str, expected: Expected, is_gold: bool) -> bool:
    """Whether a column of plain text is one field of a row's item, as `Medications` is beside `Dose`."""
    name = names.canonical(path)
    if name in names.PREDICTION.names or any(
        _holds_list(cell) or is_record(cell) for cell in table.columns[path]
    ):
        return False
    if name in columns.ITEM_NAMES:
        return any(names.candidates(table.columns, role) for role in (ID, DOCUMENT_ID))
    if name in expected.fields or (is_gold and expected.kind == "records"):
        return True
    return expected.kind != "lists" and bool(
        first_named(table.columns, (*columns.KEY_FIELDS, *columns.START_KEYS))
    )


def _refuse_several_in_a_cell(table: Table, name: str) -> None:
    for row, cell in enumerate(table.columns[name] if names.canonical(name) in columns.ITEM_NAMES else ()):
        if isinstance(cell, str) and _SEVERAL_ITEMS.search(cell):
            raise table.error(
                row,
                f"{quoted(name)} seems to hold several items as plain text. To score that column alone, say "
                f"what parts them with {option('separator')}. If each row is one record, "
                f"set {option('kind')} to records.",
            )


def _filled(table: Table, column: Column, ids: Column | None) -> Column:
    """The cells, with a spreadsheet's blank ones as null. A row without the key is more likely a slip."""
    filled = [None if is_blank(cell) else cell for cell in column] if table.is_sheet else list(column)
    for row, cell in enumerate(filled):
        if cell is Absent:
            raise table.error(row, "this row has no items, though others do. Write [] for none.", ids)
    return filled
