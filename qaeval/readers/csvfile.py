"""CSV and TSV. Every cell stays text."""

import csv
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import StringIO
from itertools import chain, islice

from qaeval import limits
from qaeval.errors import InputError
from qaeval.readers.sheets import HEADER_SEARCH_ROWS, Row, header_index, known_names, sheet_batches
from qaeval.readers.table import Table


def read_csv(
    name: str, start: str, rest: Iterator[str], known: Collection[str], usual: str
) -> Iterator[Table]:
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    headers = {separator: _header(start, separator, known) for separator in dict.fromkeys(usual + ",\t;|")}
    separator = max(headers, key=lambda mark: (known_names(headers[mark], known), len(headers[mark])))
    header = headers[separator]
    is_spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:] if cell)
    lines = chain.from_iterable(StringIO(block, newline="") for block in chain([start], rest))
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
    try:
        yield from sheet_batches(name, rows, known, padded=False)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {rows.line_num}: a cell that opens with a double quote, here or above, "
            "does not end with "
            f"one ({error}). Unless the file is cut off, "
            "quote that whole cell and double the quotes inside it."
        ) from None


def _header(start: str, separator: str, known: Collection[str]) -> Row:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(
            islice(
                csv.reader(StringIO(start[: 1 << 16], newline=""), delimiter=separator), HEADER_SEARCH_ROWS
            )
        )
    return rows[header_index(rows, known)] if rows else []
