"""Hugging Face data sets: in memory, saved to disk, or on the Hub."""

from collections.abc import Mapping
from typing import Any

import datasets

from qaeval.errors import InputError, listed, option, quoted
from qaeval.readers.arrow import ArrowColumn
from qaeval.readers.table import LazyColumns, Source, Table, source_of_items


def read_dataset(name: str, dataset: Any, split: str | None = None) -> Source:
    if isinstance(dataset, Mapping):
        dataset = _one_split(name, dataset, split)
    if isinstance(dataset, datasets.IterableDataset):
        return source_of_items(name, dataset.with_format(None))
    if dataset.format["type"] == "custom":
        return source_of_items(name, dataset)

    def load(column: str) -> ArrowColumn:
        cells = dataset.data.column(column)
        # `select`, `shuffle` and `filter` leave `data` whole and record the rows here.
        # The public way to apply them gathers row by row, a hundred times slower.
        rows = dataset._indices
        return ArrowColumn(cells if rows is None else cells.take(rows.column(0)))

    coded = [column for column, kind in dataset.features.items() if isinstance(kind, datasets.ClassLabel)]
    return Source(Table(name, LazyColumns(dataset.column_names, load), len(dataset), coded=coded))


def _one_split(name: str, splits: Mapping[str, Any], split: str | None) -> Any:
    if split is None and len(splits) == 1:
        return next(iter(splits.values()))
    if split is None or split not in splits:
        problem = "has several splits" if split is None else f"has no split {quoted(split)}; it has"
        raise InputError(f"{name} {problem}: {listed(splits)}. Choose one with {option('split')}.")
    return splits[split]


def load_saved(name: str, folder: str, split: str | None) -> Source:
    try:
        dataset = datasets.load_from_disk(folder)
    except Exception as error:  # A damaged folder fails in JSON, Arrow or file code, with errors of any type.
        raise InputError(f"{name} cannot be opened as a saved data set: {error}") from None
    return read_dataset(name, dataset, split)


def load_named(name: str, path: str, *, config: str | None, split: str | None, streaming: bool) -> Source:
    try:
        source = read_dataset(name, datasets.load_dataset(path, config, split=split, streaming=streaming))
    except InputError:
        raise
    except Exception as error:  # `datasets` passes on the errors of its HTTP, file and Arrow layers.
        raise _not_loaded(name, error) from None
    if (read := source.read) is None:
        return source

    def guarded(columns: Any) -> Any:
        try:
            yield from read(columns)
        except InputError:
            raise
        except Exception as error:
            raise _not_loaded(name, error) from None

    return Source(source.head, guarded)


def _not_loaded(name: str, error: Exception) -> InputError:
    reason = " ".join(str(error).split())
    return InputError(
        f"{name} could not be loaded: {reason} Check its name, config and split, and the connection."
    )
