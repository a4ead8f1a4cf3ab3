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

from qaeval import limits
from qaeval.errors import InputError, listed, option, quoted
from qaeval.readers import cells
from qaeval.readers.sheets import HEADER_SEARCH_ROWS, Row, known_names, sheet_batches
from qaeval.readers.table import Table

_FIXED_DIGITS = re.compile(r"(0+)(?:\.(0+))?(%?)")
_SHEET_ROWS = 1 << 20


def read_workbook(name: str, path: Path, known: Collection[str], sheet: str | None) -> Iterator[Table]:
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check_expansion(name, packed=path.stat().st_size, unpacked=unpacked)
            has_unsaved_results = _has_unsaved_results(archive)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            chosen = _choose(name, book.worksheets, known, sheet)
            if has_unsaved_results:
                _refuse_unsaved_results(name, path, chosen)
            yield from sheet_batches(name, _rows(name, chosen), known, padded=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets the errors of its zip and XML parsers through, of any type.
        raise InputError(
            f"{name} cannot be read as an xlsx workbook ({type(error).__name__}). Save it again, "
            "without a password."
        ) from None


def _has_unsaved_results(archive: zipfile.ZipFile) -> bool:
    """Whether a formula has no result beside it, as when a script wrote it. It would read as empty."""
    unsaved = re.compile(rb"</f>(?:<v\s*/>|<v></v>)?</c>")
    for member in archive.namelist():
        if member.startswith("xl/worksheets/"):
            with archive.open(member) as xml:
                tail = b""
                while block := xml.read(limits.MEBIBYTE):
                    if unsaved.search(tail + block):
                        return True
                    tail = block[-32:]
    return False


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
        raise InputError(f"{name} has several sheets: {titles}. Name one with {option('split')}.")
    return fitting[0]


def _rows(name: str, sheet: Any) -> Iterator[Row]:
    # Some programs state a wrong size, at which openpyxl would stop.
    sheet.reset_dimensions()
    for count, row in enumerate(sheet.iter_rows()):
        if count >= _SHEET_ROWS:
            raise InputError(f"{name}: more than Excel's limit of {_SHEET_ROWS:,} rows.")
        yield [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return value
    if type(value) not in (int, float):
        return cells.text(value) if not hasattr(value, "total_seconds") else str(value)
    if fixed := _FIXED_DIGITS.fullmatch(cell.number_format):
        whole, decimals, percent = len(fixed[1]), len(fixed[2] or ""), fixed[3]
        value = round(value * 100, 12) if percent else value
        # The format restores 007, 1.50 and 50%; it never rounds digits away.
        if round(value, decimals) == value:
            return f"{value:0{whole + decimals + bool(decimals) + (value < 0)}.{decimals}f}{percent}"
        return f"{value}{percent}"
    return str(value)
