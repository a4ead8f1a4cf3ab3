"""Excel workbooks. A cell's text is what the sheet shows."""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string

from qaeval import limits
from qaeval.errors import InputError, listed, quoted
from qaeval.readers.sheets import HEADER_SEARCH_ROWS, Row, known_names, sheet_batches
from qaeval.readers.shown import shown
from qaeval.readers.table import Table

_UNSAVED_RESULT = re.compile(rb"</f>(?:<v\s*/>|<v></v>)?</c>")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_SHEET_ROWS = 1 << 20

# By the row in which they start: the columns of merged cells, and the rows in which they end.
Merged = dict[int, dict[int, int]]


def read_workbook(name: str, path: Path, known: Collection[str], sheet: str | None) -> Iterator[Table]:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check_expansion(name, packed=path.stat().st_size, unpacked=unpacked)
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(path, read_only=True, data_only=True)
            with closing(book):
                chosen = _choose(name, book.worksheets, known, sheet)
                has_unsaved_results, merged = _scan(archive, chosen)
                if has_unsaved_results:
                    _refuse_unsaved_results(name, path, chosen)
                yield from sheet_batches(name, _filled_down(_rows(name, chosen), merged), known, padded=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of its zip and XML parsers through, of any type.
        raise InputError(
            f"{name} cannot be read as an xlsx workbook ({type(error).__name__}). Save it again, "
            "without a password."
        ) from None


def _scan(archive: zipfile.ZipFile, sheet: Any) -> tuple[bool, Merged]:
    """What openpyxl's streaming mode would read as empty: formulas without a result, and merged cells."""
    has_unsaved_results, tail = False, b""
    merged: Merged = {}
    with archive.open(sheet._worksheet_path) as xml:
        while block := xml.read(limits.MEBIBYTE):
            has_unsaved_results |= _UNSAVED_RESULT.search(tail + block) is not None
            for column, first, last in _MERGED.findall(tail + block):
                merged.setdefault(int(first), {})[column_index_from_string(column.decode()) - 1] = int(last)
            tail = block[-64:]
    return has_unsaved_results, merged


def _filled_down(rows: Iterator[list[str]], merged: Merged) -> Iterator[Row]:
    reaching: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(rows, 1):
        for column, last in merged.get(number, {}).items():
            reaching[column] = last, row[column] if column < len(row) else ""
        reaching = {column: cell for column, cell in reaching.items() if cell[0] >= number}
        if any(row):
            for column, (_, text) in reaching.items():
                row += [""] * (column + 1 - len(row))
                row[column] = text
        yield row


def _refuse_unsaved_results(name: str, path: Path, sheet: Any) -> None:
    with closing(openpyxl.load_workbook(path, read_only=True)) as formulas:
        for written, saved in zip(formulas[sheet.title].iter_rows(), sheet.iter_rows(), strict=False):
            for formula, result in zip(written, saved, strict=False):
                # A result that is empty text is marked as text.
                if formula.data_type == "f" and result.value is None and result.data_type == "n":
                    raise InputError(
                        f"{name}, cell {formula.coordinate}: the formula has no saved result. "
                        "Open the workbook in a spreadsheet program and save it, or store the cell as text."
                    )


def _choose(name: str, sheets: list[Any], known: Collection[str], wanted: str | None) -> Any:
    titles = listed(sheet.title for sheet in sheets)
    if wanted is not None:
        for sheet in sheets:
            if sheet.title.casefold() == wanted.casefold():
                return sheet
        raise InputError(f"{name} has no sheet {quoted(wanted)}. Its sheets are {titles}.")
    tops = {sheet: list(islice(_rows(name, sheet), HEADER_SEARCH_ROWS)) for sheet in sheets}
    named = [sheet for sheet, top in tops.items() if any(known_names(row, known) for row in top)]
    fitting = named or [sheet for sheet, top in tops.items() if any(map(any, top))] or sheets[:1]
    if len(fitting) > 1:
        raise InputError(f"{name} has several sheets: {titles}. Name one, as in {name}#{fitting[0].title}.")
    return fitting[0]


def _rows(name: str, sheet: Any) -> Iterator[list[str]]:
    # Some programs state a wrong size, at which openpyxl would stop.
    sheet.reset_dimensions()
    for count, row in enumerate(sheet.iter_rows()):
        if count >= _SHEET_ROWS:
            raise InputError(f"{name}: more than Excel's limit of {_SHEET_ROWS:,} rows.")
        yield [
            cell.value if type(cell.value) is str else shown(cell.value, cell.number_format) for cell in row
        ]
