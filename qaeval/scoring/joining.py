"""Pairs the rows of two tables: by id where both have one, else by position."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from qaeval.errors import InputError, listed, option, quoted
from qaeval.readers.columns import positions, same_cells
from qaeval.readers.names import canonical, question_column, role_of
from qaeval.readers.table import BARE, Column, Table

Rows = Sequence[int | None]


def join(gold: Table, gold_ids: Column | None, other: Table, other_ids: Column | None) -> Rows | None:
    """For each gold row, its row in the other table, or None. None for all means that they are in step."""
    if gold is other:
        return None
    if gold_ids is None or other_ids is None:
        _check_positions(gold, gold_ids, other, other_ids)
        return None
    if same_cells(gold_ids, other_ids):
        return None
    rows = positions(gold_ids, other_ids)
    if other.size and all(row is None for row in rows):
        raise InputError(
            f"{gold.name} and {other.name} have no id in common. The first has {listed(gold_ids, 3)}; "
            f"the second has {listed(other_ids, 3)}. Check that both are of the same split, "
            f"or name the id with {option('id_column')}."
        )
    return rows


def _check_positions(gold: Table, gold_ids: Column | None, other: Table, other_ids: Column | None) -> None:
    """Refuse to pair by position where anything says that the rows are not in step."""
    name_the_id = f"name the column that identifies a question with {option('id_column')}"
    if gold.size != other.size:
        blanks = ' Blank rows do not count: an empty answer is "".' if gold.is_sheet or other.is_sheet else ""
        raise InputError(
            f"{gold.name} has {gold.size:,} rows and {other.name} has {other.size:,}. Without ids on both "
            f"sides, rows pair by position and must be equally many.{blanks} Add ids, or {name_the_id}."
        )
    if other_ids is not None and _points_at_other_rows(other, other_ids):
        raise InputError(
            f"{other.name} is keyed by id, but {gold.name} has no ids. Add them, or {name_the_id}."
        )
    if gold.index is not None and other.index is not None and _is_reindexed(gold.index, other.index):
        raise InputError(
            f"{gold.name} and {other.name} would pair by position, but their pandas indexes are in different "
            "orders. Sort both by index, or drop the indexes if the rows are in step."
        )
    if _ask_other_questions(gold, other):
        raise InputError(
            f"{gold.name} and {other.name} would pair by position, but most rows have different questions: "
            f"they are in different orders, or of different splits. To pair by id, {name_the_id}."
        )
    for our_name, their_name in product(_possible_keys(gold, gold_ids), _possible_keys(other, other_ids)):
        is_same_name = canonical(our_name) == canonical(their_name)
        if not is_same_name and "id" not in (our_name, their_name):
            continue
        ours = gold_ids if our_name == "id" and gold_ids is not None else gold.columns[our_name]
        theirs = other_ids if their_name == "id" and other_ids is not None else other.columns[their_name]
        are_keys = isinstance(ours[0], str | int) and isinstance(theirs[0], str | int)
        if are_keys and (_is_permuted(ours, theirs) or (is_same_name and _has_mostly_moved(ours, theirs))):
            raise InputError(
                f"{gold.name} and {other.name} would pair by position, "
                f"but their columns {quoted(our_name)} and "
                f"{quoted(their_name)} show that the rows are in different orders. To pair by id, "
                f"{name_the_id}."
            )


def _ask_other_questions(gold: Table, other: Table) -> bool:
    ours, theirs = question_column(gold.columns), question_column(other.columns)
    if ours is None or theirs is None:
        return False
    pairs = zip(gold.columns[ours], other.columns[theirs], strict=True)
    # One side may have added a question mark, or wrapped the question in a prompt.
    letters = (sorted(map(_letters, pair), key=len) for pair in pairs if pair[0] != pair[1])
    return 2 * sum(shorter not in longer for shorter, longer in letters) > gold.size


def _letters(question: object) -> str:
    return "".join(filter(str.isalnum, str(question).casefold()))


def _points_at_other_rows(table: Table, ids: Column) -> bool:
    numbers = list(map(str, range(table.size)))
    return list(ids) != numbers and (BARE in table.columns or _is_permuted(ids, numbers))


def _possible_keys(table: Table, ids: Column | None) -> list[str]:
    others = [name for name in table.columns if not name.startswith("<") and role_of(name) is None]
    return others if ids is None else [*others, "id"]


def _is_reindexed(ours: Any, theirs: Any) -> bool:
    return not ours.equals(theirs) and bool(ours.isin(theirs).all() and theirs.isin(ours).all())


def _is_permuted(ours: Column, theirs: Column) -> bool:
    ours, theirs = list(map(str, ours)), list(map(str, theirs))
    return ours != theirs and sorted(ours) == sorted(theirs)


def _has_mostly_moved(ours: Column, theirs: Column) -> bool:
    """Whether most of one side's distinct texts stand in other rows of the other side."""
    rows = {cell: row for row, cell in enumerate(ours) if isinstance(cell, str)}
    moved = sum(isinstance(cell, str) and rows.get(cell, row) != row for row, cell in enumerate(theirs))
    return len(rows) == len(ours) and 2 * moved > len(ours)
