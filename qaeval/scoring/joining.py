"""Pairs the rows of two tables: by id where both have one, else by position."""

from collections.abc import Sequence

from qaeval.errors import InputError, listed, option, quoted
from qaeval.readers.columns import positions, same_cells
from qaeval.readers.names import canonical, role_of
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
        raise InputError(
            f"{gold.name} has {gold.size:,} rows and {other.name} has {other.size:,}. "
            "Without ids on both sides, "
            f"rows pair by position and must be equally many. Add ids, or {name_the_id}."
        )
    if (
        other_ids is not None
        and BARE in other.columns
        and list(other_ids) != list(map(str, range(other.size)))
    ):
        raise InputError(
            f"{other.name} is keyed by id, but {gold.name} has no ids. Add them, or {name_the_id}."
        )
    ours, theirs = _possible_keys(gold, gold_ids), _possible_keys(other, other_ids)
    for our_name, our_column in ours.items():
        for their_name, their_column in theirs.items():
            is_same_thing = canonical(our_name) == canonical(their_name) or "id" in (our_name, their_name)
            if is_same_thing and _is_reordered(gold, our_column, other, their_column):
                raise InputError(
                    f"{gold.name} and {other.name} would pair by position, "
                    f"but their columns {quoted(our_name)} and "
                    f"{quoted(their_name)} show that the rows are in different orders. To pair by id, "
                    f"{name_the_id}."
                )


def _possible_keys(table: Table, ids: Column | None) -> dict[str, str | Column]:
    keys: dict[str, str | Column] = {
        name: name for name in table.columns if not name.startswith("<") and role_of(name) is None
    }
    return keys if ids is None else keys | {"id": ids}


def _is_reordered(gold: Table, our_key: str | Column, other: Table, their_key: str | Column) -> bool:
    ours = gold.columns[our_key] if isinstance(our_key, str) else our_key
    theirs = other.columns[their_key] if isinstance(their_key, str) else their_key
    if not isinstance(ours[0], str | int) or not isinstance(theirs[0], str | int):
        return False
    ours, theirs = list(map(str, ours)), list(map(str, theirs))
    return ours != theirs and sorted(ours) == sorted(theirs)
