"""Whole columns as ids, answers, references or numbers, checked in every row.

Each function first asks, at C speed, whether the column is clean already.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from qaeval import limits
from qaeval.errors import InputError, option, quoted
from qaeval.readers import cells
from qaeval.readers.columns import field, first_repeat, in_arrow
from qaeval.readers.gather import column_at
from qaeval.readers.table import Absent, Column, Table
from qaeval.readers.written import written_list

_CHECKED_ROWS = 512


def convert(table: Table, column: Column, read: Callable[[Any], Any], ids: Column | None = None) -> list[Any]:
    """Read each cell, and name the place of the first that cannot be read."""
    converted: list[Any] = []
    try:
        for cell in column:
            converted.append(read(cell))
    except cells.BadCell as problem:
        raise table.error(len(converted), str(problem), ids) from None
    return converted


def _are_texts(column: Column, flatten: Callable[[Column], Iterable[Any]] = iter) -> bool:
    """Whether all are strings within the limit. `join` checks types faster than anything else."""
    try:
        for start in range(0, len(column), _CHECKED_ROWS):
            rows = column[start : start + _CHECKED_ROWS]
            if len("".join(flatten(rows))) > limits.ANSWER_CHARACTERS < max(map(len, flatten(rows))):
                return False
    except TypeError:
        return False
    return True


def read_ids(table: Table, paths: Sequence[str]) -> Column | None:
    """The ids, which must be distinct. A key of several columns is their texts joined by slashes."""
    parts = [_id_texts(table, column_at(table, path)) for path in paths]
    if not parts:
        return None
    ids = parts[0] if len(parts) == 1 else list(map("/".join, zip(*parts, strict=True)))
    if repeat := first_repeat(ids):
        first, second = map(table.position, repeat)
        raise InputError(
            f"{table.name}: the id {quoted(ids[repeat[0]])} is repeated, in {first} and {second}. "
            f"Remove one, or make a key of several columns by repeating {option('id_column')}."
        )
    return ids


def _id_texts(table: Table, column: Column) -> Column:
    if in_arrow(column):
        texts = column.as_texts(allow_nulls=False)
        return convert(table, column, cells.identifier) if texts is None else texts
    if _are_texts(column):
        # A space beside an id is a slip in a file that people type, and data anywhere else.
        column = list(map(str.strip, column)) if table.is_sheet else column
        if all(column):
            return column
    elif set(map(type, column)) == {int}:
        return list(map(str, column))
    return convert(table, column, cells.identifier)


def read_texts(
    table: Table, column: Column, ids: Column | None, read: Callable[[Any], Any] = cells.text
) -> Column:
    """A column of answers. `read` deals with whatever is not a plain string."""
    if in_arrow(column):
        texts = column.as_texts(allow_nulls=True)
        return convert(table, column, read, ids) if texts is None else texts
    return column if _are_texts(column) else convert(table, column, read, ids)


def read_numbers(table: Table, column: Column, noun: str, ids: Column | None = None) -> list[float]:
    # A spreadsheet may write decimal commas. 1,234 alone could be a thousand, and is refused.
    if table.is_sheet and _are_texts(column) and "." not in (texts := "\n".join(column)):
        has_decimal_commas = re.search(r"(?<![0-9])0,[0-9]|,(?:[0-9]{1,2}|[0-9]{4,})(?![0-9])", texts)
        column = [cell.replace(",", ".") for cell in column] if has_decimal_commas else column
    return convert(table, column, partial(cells.number, noun=noun), ids)


def read_references(
    table: Table, paths: Sequence[str], ids: Column | None, *, multi_span: bool, keep_blank: bool
) -> Column:
    """Each row's alternatives, from one column or several. A blank cell holds none, unless `keep_blank`."""
    keep_blank = keep_blank and len(paths) == 1

    def unpack(cell: Any) -> Any:
        if not isinstance(cell, str):
            return [] if cell is Absent and len(paths) > 1 else cell
        if (written := written_list(cell)) is not None:
            return written
        return [cell] if keep_blank or cell.strip() else []

    parts = []
    for path in paths:
        if path in table.coded:
            raise InputError(
                f"{table.name}: {quoted(path)} holds class numbers, not text. "
                "Turn them into names with its `int2str`, or score them with `qaeval labels` (label_report)."
            )
        column = column_at(table, path)
        if (clean := _text_lists(column)) is None:
            clean = _text_lists(column := convert(table, column, unpack, ids))
        if clean is None:
            clean = convert(table, column, partial(cells.references, multi_span=multi_span), ids)
        parts.append(clean)
    if len(parts) == 1:
        return parts[0]
    return [list(chain.from_iterable(row)) for row in zip(*parts, strict=True)]


def _keys(objects: Column) -> set[Any]:
    if in_arrow(objects):
        return set(objects[0])
    return set().union(*objects) if set(map(type, objects)) == {dict} else {None}


def _text_lists(column: Column) -> Column | None:
    """The column as lists of strings, if it is that, or SQuAD's objects of such lists, or plain strings."""
    first = column[0] if len(column) else None
    if type(first) is dict and _keys(column) <= {"text", "answer_start", "answer_end"}:
        column = field(column, "text")
    if in_arrow(column):
        return column if column.is_text_lists() else None
    if type(first) is str:
        if not _are_texts(column) or not {"", "[", "{"}.isdisjoint(cell.lstrip()[:1] for cell in column):
            return None
        return [[cell] for cell in column]
    return (
        column
        if set(map(type, column)) <= {list, tuple} and _are_texts(column, chain.from_iterable)
        else None
    )
