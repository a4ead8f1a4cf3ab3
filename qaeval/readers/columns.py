"""Operations on a column, whether it is a Python list or lives in Arrow."""

import sys
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import contains
from typing import TYPE_CHECKING, Any, TypeGuard

from qaeval.readers.table import BATCH_ROWS, Absent, Column, is_record

if TYPE_CHECKING:
    from qaeval.readers.arrow import ArrowColumn


def is_instance(value: object, module: str, name: str) -> bool:
    """`isinstance` without the import: a value cannot come from a module that nobody has loaded."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name, ()))


def in_arrow(column: object) -> "TypeGuard[ArrowColumn]":
    return type(column) is not list and is_instance(column, "qaeval.readers.arrow", "ArrowColumn")


def take(column: Column, rows: Sequence[Any], fill: object = None) -> Column:
    """The cells at these rows, with `fill` where a row is None."""
    if in_arrow(column):
        taken = column.take(rows)
        if fill is not None and taken.array.null_count:
            taken.array = taken.array.fill_null(fill)
        return taken
    cells = [fill if row is None else column[row] for row in rows]
    return array("d", cells) if isinstance(column, array) and None not in cells else cells


def concatenate(parts: Sequence[Column]) -> Column:
    if parts and in_arrow(first := parts[0]) and all(map(in_arrow, parts)):
        joined = first.concatenate(parts)  # type: ignore[arg-type]
        if joined is not None:
            return joined
    return list(chain.from_iterable(parts))


def field(column: Column, key: str) -> Column:
    """One key of a column of objects. In a list of objects it is taken from each; a number picks an item."""
    if in_arrow(column) and (inner := column.field(key)) is not None:
        return inner
    return [cell.get(key, Absent) if type(cell) is dict else _field(cell, key) for cell in column]


def _field(cell: Any, key: str) -> Any:
    if is_record(cell):
        return cell.get(key, Absent)
    if is_instance(cell, "numpy", "ndarray"):
        cell = cell.tolist()
    if not isinstance(cell, list | tuple):
        return None if cell is None else Absent
    if key.isdecimal():
        return cell[int(key)] if int(key) < len(cell) else None
    inner = [item.get(key, Absent) if is_record(item) else Absent for item in cell]
    return Absent if Absent in inner else inner


def first_repeat(ids: Column) -> tuple[int, int] | None:
    """The rows of the first id that occurs twice."""
    if ids.may_repeat() if in_arrow(ids) else len(set(ids)) < len(ids):
        seen: dict[str, int] = {}
        for row, key in enumerate(ids):
            if seen.setdefault(key, row) != row:
                return seen[key], row
    return None


def same_cells(ours: Column, theirs: Column) -> bool:
    if in_arrow(ours) and in_arrow(theirs):
        return ours.equals(theirs)
    return len(ours) == len(theirs) and (ours == theirs or list(ours) == list(theirs))


def positions(ids: Column, among: Column) -> Sequence[int | None]:
    """For each id, its row in the other column, or None."""
    if in_arrow(ids) and in_arrow(among) and len(among) and (rows := ids.positions_in(among)) is not None:
        return rows
    return list(map(dict(zip(among, range(len(among)), strict=True)).get, ids))


def are_filled(lists: Column) -> list[bool]:
    return lists.are_filled() if in_arrow(lists) else list(map(bool, lists))


def has_empty_cell(lists: Column) -> bool:
    return not all(lists.are_filled() if in_arrow(lists) else lists)


def hold(lists: Column, texts: Column) -> Iterable[bool]:
    """Whether each list has the text of its row among its items."""
    if in_arrow(lists) and in_arrow(texts):
        starts = range(0, len(lists), BATCH_ROWS)
        parts = (lists[at : at + BATCH_ROWS].hold(texts[at : at + BATCH_ROWS]).tolist() for at in starts)
        return chain.from_iterable(parts)
    return map(contains, lists, texts)
