"""A column that stays in Arrow's memory, and becomes Python objects one slice at a time."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qaeval import limits
from qaeval.readers.names import distinct_names
from qaeval.readers.table import BATCH_ROWS, Column, LazyColumns, Table


def _is_text(kind: Any) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _is_list(kind: Any) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind))


def _to_list(array: Any) -> list[Any]:
    # Through NumPy, strings convert several times faster than by `to_pylist`.
    if _is_text(array.type):
        return list(array.to_numpy(zero_copy_only=False).tolist())
    if _is_list(array.type) and _is_text(array.type.value_type) and not array.null_count:
        texts, offsets = _to_list(array.flatten()), array.offsets.to_numpy()
        return [texts[start:stop] for start, stop in pairwise((offsets - offsets[0]).tolist())]
    if pa.types.is_float32(array.type):
        # By its shortest spelling, so that 0.1 does not become 0.10000000149.
        array = array.cast(pa.string()).cast(pa.float64())
    return list(array.to_pylist())


class ArrowColumn(Sequence[Any]):
    def __init__(self, array: Any) -> None:
        if pa.types.is_dictionary(array.type):
            array = array.cast(array.type.value_type)
        if pa.types.is_string_view(array.type):
            array = array.cast(pa.large_string())
        self.array = array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])

    @classmethod
    def concatenate(cls, parts: Sequence["ArrowColumn"]) -> "ArrowColumn | None":
        if len({part.array.type for part in parts}) > 1:
            return None
        return cls(
            pa.chunked_array([chunk for part in parts for chunk in part.array.chunks], parts[0].array.type)
        )

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return ArrowColumn(self.array[index])
        return self.array[index].as_py()

    def __iter__(self) -> Iterator[Any]:
        starts = range(0, len(self), BATCH_ROWS)
        return chain.from_iterable(
            _to_list(self.array.slice(start, BATCH_ROWS).combine_chunks()) for start in starts
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # A slice would otherwise take its parent's whole buffer along.
        return ArrowColumn, (pa.concat_arrays(self.array.chunks) if self.array.num_chunks else self.array,)

    def take(self, rows: Sequence[int | None]) -> "ArrowColumn":
        indices = rows.array if isinstance(rows, ArrowColumn) else pa.array(rows, pa.int64())
        # Arrow joins all of a column's chunks to take from them, so it gets only the stretch that is needed.
        first, last = (bound or 0 for bound in pc.min_max(indices).as_py().values())
        return ArrowColumn(self.array[first : last + 1].take(pc.subtract(indices, first)))

    def field(self, name: str) -> "ArrowColumn | None":
        if pa.types.is_struct(self.array.type) and self.array.type.get_field_index(name) >= 0:
            return ArrowColumn(pc.struct_field(self.array, name))
        return None

    def as_texts(self, *, allow_nulls: bool) -> "ArrowColumn | None":
        """The column as strings, or None where its cells need looking at one by one."""
        array = self.array.cast(pa.string()) if pa.types.is_integer(self.array.type) else self.array
        if not _is_text(array.type) or (array.null_count and not allow_nulls):
            return None
        lengths = pc.min_max(pc.binary_length(array)).as_py()
        if (lengths["max"] or 0) > limits.ANSWER_CHARACTERS or (lengths["min"] == 0 and not allow_nulls):
            return None
        return ArrowColumn(array.fill_null("") if array.null_count else array)

    def is_text_lists(self) -> bool:
        """Whether every cell is a list of strings within the limit."""
        kind = self.array.type
        if not _is_list(kind) or not _is_text(kind.value_type) or self.array.null_count:
            return False
        texts = pc.list_flatten(self.array)
        return not texts.null_count and ArrowColumn(texts).as_texts(allow_nulls=True) is not None

    def are_filled(self) -> list[bool]:
        """Whether each list has items."""
        return list((pc.list_value_length(self.array).to_numpy() > 0).tolist())

    def hold(self, texts: "ArrowColumn") -> Any:
        """Whether each list has the other column's text among its items, as a NumPy array."""
        owners = np.repeat(np.arange(len(self)), pc.list_value_length(self.array).to_numpy())
        is_equal = pc.equal(texts.array.take(owners), pc.list_flatten(self.array))
        return np.bincount(owners[is_equal.to_numpy()], minlength=len(self)) > 0

    @cached_property
    def _hashes(self) -> Any:
        # Arrow's own hash tables copy every id, which takes twenty times the memory.
        return np.fromiter(map(hash, self), np.int64, len(self))

    def may_repeat(self) -> bool:
        hashes = np.sort(self._hashes)
        return bool((hashes[1:] == hashes[:-1]).any())

    def equals(self, other: "ArrowColumn") -> bool:
        return bool(self.array.equals(other.array))

    def positions_in(self, other: "ArrowColumn") -> "ArrowColumn | None":
        """Each text's row in the other column, or null. None if different texts hash alike."""
        ours, theirs = np.argsort(self._hashes), np.argsort(other._hashes)
        rows = np.empty_like(ours)
        rows[ours] = theirs[
            np.searchsorted(other._hashes[theirs], self._hashes[ours]).clip(max=len(theirs) - 1)
        ]
        found = pa.array(rows, mask=other._hashes[rows] != self._hashes)
        is_right = pc.all(pc.equal(other.array.take(found), self.array), min_count=0).as_py()
        return ArrowColumn(found) if is_right else None


def arrow_table(name: str, table: Any) -> Table:
    """Wrap a pyarrow Table or RecordBatch."""
    positions = {column: index for index, column in enumerate(distinct_names(table.column_names))}
    columns = LazyColumns(positions, lambda column: ArrowColumn(table.column(positions[column])))
    return Table(name, columns, table.num_rows, coded=class_columns(table.schema))


def class_columns(schema: Any) -> list[str]:
    """The ClassLabel columns, which Hugging Face records in the schema."""
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return [name for name, kind in features.items() if "names" in kind and kind["_type"] == "ClassLabel"]
    except (TypeError, LookupError, ValueError, AttributeError):
        return []


def to_arrow(columns: Mapping[str, Column]) -> Any:
    """Columns as a pyarrow Table. One whose cells have no type in common becomes text."""
    return pa.table({name: _to_array(column) for name, column in columns.items()})


def _to_array(column: Column) -> Any:
    if isinstance(column, ArrowColumn):
        return column.array
    try:
        return pa.array(list(column))
    except (pa.ArrowException, OverflowError, UnicodeEncodeError):
        return pa.array(
            [None if cell is None else str(cell).encode(errors="replace").decode() for cell in column]
        )
