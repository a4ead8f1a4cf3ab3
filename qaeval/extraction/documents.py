"""An input as documents, each with an id and a cell that holds its items."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from qaeval import limits
from qaeval.errors import InputError, option, quoted
from qaeval.extraction import columns
from qaeval.extraction.columns import DOCUMENT_ID, DOCUMENT_IDS, first_named
from qaeval.extraction.replies import OPENING
from qaeval.readers import cells, names
from qaeval.readers.brat import read_brat
from qaeval.readers.gather import column_at
from qaeval.readers.sources import FILE_COLUMN, WHOLE, open_source
from qaeval.readers.table import BARE, SAMPLE_ROWS, Absent, Column, Source, Table, is_record, table_of
from qaeval.readers.values import convert, read_ids
from qaeval.runtime import with_progress
from qaeval.scoring.inputs import Reading, swapped

_ITEMS = "<items>"
# A column without a header, such as the index that pandas writes.
_UNNAMED = re.compile(r"column \d+|Unnamed: \d+")


class Documents(NamedTuple):
    table: Table
    ids: Column | None
    cells: Column
    is_gold: bool


def open_documents(data: Any, reading: Reading, *, is_gold: bool) -> Source:
    if (table := read_brat(data)) is not None:
        return Source(table)
    given = [reading.prediction_column, reading.reference_column, *_listed(reading.id_column)]
    known = {name for role in (DOCUMENT_ID, *columns.PREDICTED_ITEMS) for name in role.names}
    known |= {names.canonical(name) for name in given if name}
    name, part = ("references", reading.part) if is_gold else ("predictions", WHOLE)
    return open_source(data, name, known, part)


def read_documents(source: Source, reading: Reading, *, is_gold: bool) -> Documents:
    table = _whole(source)
    if not table.size:
        raise InputError(f"{table.name} has no rows, so there is nothing to score.")
    given = reading.reference_column if is_gold else reading.prediction_column
    if BARE in table.columns:
        path = f"{BARE}.{given}" if given else BARE
        return Documents(table, read_ids(table, ["id"] * source.has("id")), column_at(table, path), is_gold)
    if (items := _items_path(table, given, is_gold)) is not None:
        ids = read_ids(table, _id_paths(table, reading, DOCUMENT_ID.names))
        return Documents(table, ids, _filled(table, column_at(table, items), ids), is_gold)
    if len(source.content) == 1 and not first_named(table.columns, DOCUMENT_IDS) and not reading.id_column:
        # What looked like a wrapper around rows is one document's items under its id.
        ((key, value),) = source.content.items()
        if cells.is_list(value):
            return Documents(Table(table.name, {}, 1), [str(key)], [value], is_gold)
    return _grouped(table, reading, is_gold)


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


def _items_path(table: Table, given: str | Sequence[str] | None, is_gold: bool) -> str | None:
    """The column that holds each document's items; None if each row is one item."""
    roles = columns.GOLD_ITEMS if is_gold else columns.PREDICTED_ITEMS
    for role in roles:
        if paths := names.find(table.name, table.columns, role, given):
            if len(paths) > 1:
                raise InputError(f"{table.name}: name the one column of items with {option(role.option)}.")
            # In a table of one row for each drug, `drugs` or `answer` is a field.
            if given or not _is_one_row_each(table, paths[0]):
                return paths[0]
    if is_gold and names.candidates(table.columns, names.PREDICTION):
        raise swapped(table.name, "predictions but no references")
    if first_named(table.columns, (*columns.KEY_FIELDS[:-1], *columns.START_KEYS)):
        return None
    others = [
        name for name in table.columns if names.canonical(name) not in ("relations", *columns.TEXT_NAMES)
    ]
    holding = [name for name in others if any(map(_holds_list, table.columns[name][:SAMPLE_ROWS]))]
    if len(holding) > 1:
        raise names.not_found(table.name, table.columns, roles[0])
    return holding[0] if holding else None


def _holds_list(cell: Any) -> bool:
    return bool(OPENING.search(cell)) if isinstance(cell, str) else cells.is_list(cell)


def _is_one_row_each(table: Table, path: str) -> bool:
    key = first_named(table.columns, (*DOCUMENT_IDS, *DOCUMENT_ID.names))
    has_fields = first_named(table.columns, (*columns.KEY_FIELDS, *columns.START_KEYS))
    if key is None or not (has_fields or names.canonical(path) in columns.ITEM_NAMES):
        return False
    is_plain = not any(_holds_list(cell) or is_record(cell) for cell in table.columns[path])
    return is_plain and len(set(map(str, table.columns[key]))) < table.size


def _is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell is Absent or cells.is_null(cell)


def _filled(table: Table, column: Column, ids: Column | None) -> Column:
    """The cells, with a spreadsheet's blank ones as null. A row without the key is more likely a slip."""
    filled = [None if _is_blank(cell) else cell for cell in column] if table.is_sheet else list(column)
    for row, cell in enumerate(filled):
        if cell is Absent:
            raise table.error(row, "this row has no items, though others do. Write [] for none.", ids)
    return filled


def _id_paths(table: Table, reading: Reading, usual: Sequence[str]) -> list[str]:
    found = first_named(table.columns, usual)
    given = _listed(reading.id_column)
    try:
        return names.find(table.name, table.columns, DOCUMENT_ID, given or found) if given or found else []
    except InputError:
        # The two sides may call a one-column id by different names.
        if found and len(given) == 1:
            return [found]
        raise


def _grouped(table: Table, reading: Reading, is_gold: bool) -> Documents:
    """Gather rows of one item each into documents. A row with only an id is a document without items."""
    paths = _id_paths(table, reading, (*DOCUMENT_IDS, *DOCUMENT_ID.names))
    if not paths:
        raise names.not_found(table.name, table.columns, DOCUMENT_ID)
    parts = [convert(table, column_at(table, path), _identifier) for path in paths]
    is_span = first_named(table.columns, columns.START_KEYS)
    kept = {*map(names.canonical, [*paths, *reading.keep]), *(() if is_span else columns.TEXT_NAMES)}
    about = [
        name for name in table.columns if names.canonical(name) in {*kept, *DOCUMENT_ID.names, FILE_COLUMN}
    ]
    fields = [name for name in table.columns if name not in about and not _UNNAMED.fullmatch(name)]
    if not fields:
        raise names.not_found(
            table.name, table.columns, (columns.GOLD_ITEMS if is_gold else columns.PREDICTED_ITEMS)[0]
        )
    sliced = [name for name in about if names.canonical(name) in map(names.canonical, reading.keep)]
    documents: dict[str, dict[str, Any]] = {}
    numbers = []
    keys = map("/".join, zip(*parts, strict=True))
    for row, (key, record) in enumerate(zip(keys, table.records(), strict=True)):
        if key not in documents:
            documents[key] = {name: record.get(name) for name in about} | {_ITEMS: []}
            numbers.append(table.numbers[row] if table.numbers else row + 1)
        document, item = documents[key], {name: record.get(name) for name in fields}
        for name in sliced:
            if _is_blank(document[name]):
                document[name] = record.get(name)
            elif not _is_blank(record.get(name)) and record[name] != document[name]:
                problem = f"{quoted(name)} differs between the rows of one document, so it cannot slice them."
                raise table.error(row, problem)
        if not all(map(_is_blank, item.values())):
            document[_ITEMS].append(item)
    grouped = table_of(table.name, list(documents.values()), numbers, f"from {table.unit}")
    return Documents(grouped, list(documents), grouped.columns[_ITEMS], is_gold)


def _identifier(cell: Any) -> str:
    return cells.identifier(cell.strip() if isinstance(cell, str) else cell)
