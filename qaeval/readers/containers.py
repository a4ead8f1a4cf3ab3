"""Python objects as sources: lists, mappings, generators, data frames, Arrow and Hugging Face data sets."""

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import replace
from typing import Any

from qaeval.errors import InputError
from qaeval.readers import cells
from qaeval.readers.columns import is_instance
from qaeval.readers.names import ID, canonical, distinct_names, is_known
from qaeval.readers.table import (
    BARE,
    Column,
    LazyColumns,
    Source,
    Table,
    is_record,
    source_of_items,
    table_of,
)

_DATASETS = ("Dataset", "DatasetDict", "IterableDataset", "IterableDatasetDict")


def read_container(name: str, data: Any, known: Collection[str], split: str | None = None) -> Source:
    if isinstance(data, list | tuple):
        return Source(table_of(name, list(data)))
    if any(is_instance(data, "datasets", kind) for kind in _DATASETS):
        from qaeval.readers.hub import read_dataset

        return read_dataset(name, data, split)
    if isinstance(data, Mapping):
        return Source(_mapping_table(name, data, known), document=data)
    if is_instance(data, "pandas", "DataFrame"):
        return Source(_frame_table(name, data))
    if is_instance(data, "pandas", "Series") and _is_keyed(data.index):
        return Source(Table(name, {"id": data.index.tolist(), BARE: _column(data)}, len(data)))
    if is_instance(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_instance(data, "polars", "DataFrame"):
        data = data.to_arrow()
    if is_instance(data, "pyarrow", "Table") or is_instance(data, "pyarrow", "RecordBatch"):
        from qaeval.readers.arrow import arrow_table

        return Source(arrow_table(name, data))
    if _is_array(data):
        column = _column(data)
        is_bare = not (len(column) and is_record(column[0]))
        table = Table(name, {BARE: column}, len(column)) if is_bare else table_of(name, list(column))
        return Source(replace(table, index=data.index) if is_instance(data, "pandas", "Series") else table)
    if isinstance(data, Iterable) and not isinstance(data, str | bytes | Set) and not hasattr(data, "read"):
        return source_of_items(name, data)
    raise InputError(
        f"{name} is {'a set, which has no order' if isinstance(data, Set) else cells.kind_of(data)}. "
        "Give a list, a mapping from id to answer, a table or a file's path."
    )


def _is_keyed(index: Any) -> bool:
    return index.inferred_type == "string" or canonical(index.name) in ID.names


def _is_array(data: object) -> bool:
    kinds = [("pandas", "Series"), ("polars", "Series"), ("pyarrow", "Array"), ("pyarrow", "ChunkedArray")]
    return any(is_instance(data, *kind) for kind in kinds) or (
        cells.is_list(data) and hasattr(data, "tolist")
    )


def _column(values: Any) -> Column:
    if is_instance(values, "polars", "Series"):
        values = values.to_arrow()
    if is_instance(values, "pandas", "Series"):
        # pandas turns whole numbers into floats as soon as one is missing; 1990 must not become 1990.0.
        if values.dtype.kind == "f" and values.hasnans and (values.dropna() % 1 == 0).all():
            return [None if cells.is_null(value) else int(value) for value in values]
        if values.dtype == "float32":
            # By its shortest spelling, as Arrow's are.
            values = values.astype(str).astype(float)
        if getattr(values.dtype, "storage", None) == "pyarrow":
            values = values.array.__arrow_array__()
    if is_instance(values, "pyarrow", "Array") or is_instance(values, "pyarrow", "ChunkedArray"):
        from qaeval.readers.arrow import ArrowColumn

        return ArrowColumn(values)
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _frame_table(name: str, frame: Any) -> Table:
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame.copy(deep=False)
    positions = {column: index for index, column in enumerate(distinct_names(frame.columns))}
    columns = LazyColumns(positions, lambda column: _column(frame.iloc[:, positions[column]]))
    return Table(name, columns, len(frame), index=None if levels else frame.index)


def _mapping_table(name: str, mapping: Mapping[Any, Any], known: Collection[str]) -> Table:
    """A mapping is columns by name, one record, a wrapper around records, or answers by id."""
    keys, values = list(mapping), list(mapping.values())
    named = (
        [key for key in keys if isinstance(key, str) and canonical(key) in known] if len(keys) < 200 else []
    )
    if named and all(isinstance(key, str) for key in keys):
        if all(_is_array(value) or isinstance(value, list | tuple | range) for value in values):
            return _column_table(name, {key: _column(value) for key, value in mapping.items()})
        if all(map(is_record, values)) and len({tuple(value) for value in values}) == 1:
            return _column_table(name, {key: list(value.values()) for key, value in mapping.items()})
    if len(keys) < 200 and len(named) < 2:
        wrapped = [value for value in values if _is_records(value, known)]
        if (
            len(wrapped) == 1
            and sum(map(cells.is_list, values)) == 1
            and not _is_records(wrapped[0], ["text"])
        ):
            return table_of(name, list(wrapped[0]))
        if len(named) == 1 and is_record(inner := mapping[named[0]]) and canonical(named[0]) not in ID.names:
            return Table(name, {"id": list(inner), named[0]: list(inner.values())}, len(inner))
    if named and (len(named) > 1 or canonical(named[0]) not in ID.names):
        return table_of(name, [mapping])
    if _is_records(values, known):
        table = table_of(name, values)
        has_id = any(canonical(column) in ID.names for column in table.columns)
        return table if has_id else replace(table, columns={"id": keys, **table.columns}, rows=None)
    return Table(name, {"id": keys, BARE: values}, len(keys))


def _is_records(value: object, known: Collection[str]) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return first is not None and is_record(first) and any(is_known(key, known) for key in first)


def _column_table(name: str, columns: dict[str, Column]) -> Table:
    sizes = {key: len(column) for key, column in columns.items()}
    if len(set(sizes.values())) > 1:
        lengths = ", ".join(f"{key} has {size:,}" for key, size in sizes.items())
        raise InputError(f"{name}: its columns differ in length ({lengths}). Make them equally long.")
    if (
        len(columns) == 1
        and (cells := next(iter(columns.values())))
        and is_record(cells[0])
        and "text" not in cells[0]
    ):
        return table_of(name, list(cells))
    return Table(name, columns, next(iter(sizes.values())))
