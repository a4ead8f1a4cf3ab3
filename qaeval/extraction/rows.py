"""A table that has one row for each item, gathered into documents."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import Any

from qaeval.errors import InputError, quoted
from qaeval.extraction.columns import KEY_FIELDS, START_KEYS, TEXT_NAMES, first_named
from qaeval.readers import cells
from qaeval.readers.choosing import DOCUMENT_ID, UNNAMED
from qaeval.readers.gather import column_at
from qaeval.readers.names import ID, canonical, role_name
from qaeval.readers.sources import FILE_COLUMN
from qaeval.readers.table import Absent, Record, Table, table_of
from qaeval.readers.values import convert

ITEMS = "<items>"

_LONGEST_ITEM = 200


def is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell is Absent or cells.is_null(cell)


def item_fields(table: Table, reserved: Collection[str], wanted: Collection[str]) -> list[str]:
    """The columns that describe an item, and not its document. Those that are `wanted` always do."""
    about = {*map(canonical, reserved), *ID.names, *DOCUMENT_ID.names, FILE_COLUMN}
    index = list(takewhile(lambda name: _is_index(table, name), table.columns))
    fields = []
    for name in table.columns:
        if UNNAMED.fullmatch(name):
            if name not in (*index, *reserved) and not all(map(is_blank, table.columns[name])):
                raise InputError(
                    f"{table.name}: {quoted(name)} has data but no header. Name it, or remove it."
                )
        elif canonical(name) not in about and (canonical(name) in wanted or not _is_note(table, name)):
            fields.append(name)
    return fields


def _is_index(table: Table, name: str) -> bool:
    return bool(UNNAMED.fullmatch(name)) and all(str(cell).isdecimal() for cell in table.columns[name])


def _is_note(table: Table, name: str) -> bool:
    """Whether a column is the document's text. A short `text` is the item, if no other column is."""
    if canonical(name) not in TEXT_NAMES or first_named(table.columns, START_KEYS):
        return False
    if canonical(name) not in ("text", "note") or first_named(map(_stem, table.columns), KEY_FIELDS):
        return True
    lengths = [len(cell) for cell in table.columns[name] if isinstance(cell, str) and cell]
    return sum(lengths) > _LONGEST_ITEM * len(lengths)


def _stem(name: str) -> str:
    return role_name(name).rstrip("._#")


def _side_by_side(fields: Sequence[str]) -> list[dict[str, str]]:
    """Each item of a row, as its fields' columns. There are several in drug_1, dose_1, drug_2, dose_2."""
    stems = {name: _stem(name) for name in fields}
    numbers = {name: canonical(name).removeprefix(stem).strip("._#()") for name, stem in stems.items()}
    key = first_named(stems.values(), KEY_FIELDS)
    places = [numbers[name] for name in fields if stems[name] == (key or stems[fields[0]])]
    if not any(places) or (not key and len(places) == 1):
        return [{name: name for name in fields}]
    numbered = {stems[name] for name in fields if numbers[name] and numbers[name] in places}
    return [
        {stems[name]: name for name in fields if stems[name] in numbered and numbers[name] == place}
        | {name: name for name in fields if stems[name] not in numbered}
        for place in places
    ]


def _items(record: Record, layouts: Sequence[dict[str, str]], shared: Collection[str]) -> Iterator[Record]:
    for layout in layouts:
        if not all(is_blank(record.get(name)) for name in layout.values() if name not in shared):
            yield {field: record.get(name) for field, name in layout.items()}


def grouped(
    table: Table, id_paths: Sequence[str], fields: Sequence[str], keep: Collection[str]
) -> tuple[Table, list[str]]:
    """A row for each document, and their ids. A row with only an id is a document without items."""
    parts = [convert(table, column_at(table, path), _identifier) for path in id_paths]
    about = [name for name in table.columns if name not in fields]
    sliced = [name for name in about if canonical(name) in map(canonical, keep)]
    layouts = _side_by_side(fields)
    shared = set(layouts[0].values()).intersection(layouts[-1].values()) if len(layouts) > 1 else ()
    documents: dict[str, dict[str, Any]] = {}
    numbers = []
    keys = map("/".join, zip(*parts, strict=True))
    for row, (key, record) in enumerate(zip(keys, table.records(), strict=True)):
        if key not in documents:
            documents[key] = {name: record.get(name) for name in about} | {ITEMS: []}
            numbers.append(table.numbers[row] if table.numbers else row + 1)
        document = documents[key]
        for name in sliced:
            if is_blank(document[name]):
                document[name] = record.get(name)
            elif not is_blank(record.get(name)) and record[name] != document[name]:
                problem = f"{quoted(name)} differs between the rows of one document, so it cannot slice them."
                raise table.error(row, problem)
        document[ITEMS] += _items(record, layouts, shared)
    return table_of(table.name, list(documents.values()), numbers, f"from {table.unit}"), list(documents)


def _identifier(cell: Any) -> str:
    return cells.identifier(cell.strip() if isinstance(cell, str) else cell)
