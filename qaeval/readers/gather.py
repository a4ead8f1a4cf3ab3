"""From a source's batches to one table that holds only the columns needed."""

import zlib
from array import array
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from qaeval import limits
from qaeval.errors import InputError, quoted
from qaeval.readers.columns import concatenate, field
from qaeval.readers.names import canonical, role_of, split_path
from qaeval.readers.table import BARE, Absent, Column, Source, Table
from qaeval.runtime import with_progress

# Stands for a passage that was not kept, so that its questions can still be grouped.
PASSAGE_KEY = "<passage>"

_SHORT_CHARACTERS = 200


def passage_column(names: Iterable[str]) -> str | None:
    return next((name for name in names if canonical(name) in ("context", "passage", "story")), None)


def short_columns(source: Source) -> list[str]:
    """The columns that are cheap to keep for slicing, judged by the first rows."""
    if source.read is None:
        return []
    samples = {name: list(column[:16]) for name, column in source.columns.items()}
    return [
        name for name, cells in samples.items() if sum(map(_length, cells)) <= _SHORT_CHARACTERS * len(cells)
    ]


def _length(cell: object) -> int:
    try:
        return len(str(cell))
    except (RecursionError, ValueError):
        return limits.RECORD_BYTES


def gather(source: Source, paths: Iterable[str]) -> Table:
    """Read the whole source. One that is in memory already keeps all its columns."""
    if source.read is None:
        return source.head
    names = dict.fromkeys(split_path(source.name, source.columns, path)[0] for path in paths)
    passage = passage_column(source.columns)
    hashed = passage if passage not in names else None
    parts: dict[str, list[Column]] = {name: [] for name in [*names, *([PASSAGE_KEY] if hashed else [])]}
    numbers, size = array("q"), 0
    for batch in with_progress(source.batches([*names, *([hashed] if hashed else [])]), "reading"):
        if (BARE in batch.columns) != (BARE in source.columns):
            raise InputError(
                f"{source.name}: some rows after row {size} have another shape than the first rows."
            )
        if late := [name for name in batch.columns if name not in source.columns and role_of(name)]:
            raise InputError(
                f"{source.name}: the column {quoted(late[0])} appears only after row {size:,}. "
                "Give every row the same columns, with null where it has no value."
            )
        for name in names:
            parts[name].append(batch.columns[name] if name in batch.columns else [Absent] * batch.size)
        if hashed:
            parts[PASSAGE_KEY].append(_checksums(batch.columns.get(hashed, [None] * batch.size)))
        numbers.extend(batch.numbers or ())
        size += batch.size
        limits.check_rows(source.name, size)
    columns = {name: concatenate(column) for name, column in parts.items()}
    return replace(
        source.head, columns=columns, size=size, numbers=numbers if len(numbers) == size else None, rows=None
    )


def _checksums(passages: Column) -> list[int]:
    texts = list(map(str, passages))
    checksums = {text: zlib.crc32(text.encode("utf-8", "surrogatepass")) for text in set(texts)}
    return list(map(checksums.__getitem__, texts))


def column_at(table: Table, path: str) -> Column:
    """A column by name in any letter case, or a field inside it, as in `answers.text`."""
    name, *keys = split_path(table.name, table.columns, path)
    column = table.columns[name]
    inside = "" if name == BARE else f" inside the column {quoted(name)}"
    for key in keys:
        column = field(column, key)
        if all(cell is Absent for cell in chain(column[:1], column)):
            raise InputError(f"{table.name}: no row has {quoted(key)}{inside}.")
    return column
