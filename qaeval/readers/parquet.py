"""Parquet files, a batch and a few columns at a time."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from qaeval import limits
from qaeval.errors import InputError
from qaeval.readers.arrow import arrow_table
from qaeval.readers.table import BATCH_ROWS, Source, Table


@contextmanager
def _opened(name: str, path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path) as file:
            yield file
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(
            f"{name} cannot be read as Parquet ({type(error).__name__}). It may be cut off: write it again."
        ) from None


def read_parquet(name: str, path: Path, stem: str) -> Source:
    with _opened(name, path) as file:
        metadata = file.metadata
        unpacked = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        limits.check_expansion(name, packed=path.stat().st_size, unpacked=unpacked)
        limits.check_rows(name, metadata.num_rows)
        head = next(file.iter_batches(16), None) or file.schema_arrow.empty_table()
        head.validate(full=True)

    def read(columns: Collection[str]) -> Iterator[Table]:
        with _opened(name, path) as file:
            for batch in file.iter_batches(BATCH_ROWS, columns=list(columns)):
                batch.validate(full=True)
                yield arrow_table(name, batch)

    return Source(arrow_table(name, head), read, stem=stem)
