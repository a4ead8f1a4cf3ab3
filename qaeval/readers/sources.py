"""Opens whatever the user names: a container, a file, a folder, standard input or a Hub data set."""

import os
import re
import sys
from collections import ChainMap
from collections.abc import Collection, Iterator
from dataclasses import replace
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast

from qaeval import limits
from qaeval.errors import InputError, option
from qaeval.readers import jsonfile
from qaeval.readers.containers import read_container
from qaeval.readers.table import Source, Table, source_of_batches, table_of
from qaeval.readers.textfile import text_blocks
from qaeval.runtime import lazy_pattern

HUB_PREFIX = "hf:"
# The column that tells the files of a folder apart.
FILE_COLUMN = "file"

_LINES = (".jsonl", ".ndjson")
_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_WORKBOOKS = (".xlsx", ".xlsm")
_PARQUET = (".parquet", ".pq")
_SUFFIXES = (".json", *_LINES, *_SEPARATORS, *_WORKBOOKS, *_PARQUET)
_UNSUPPORTED = ".xls .ods .numbers .zip .bz2 .xz .zst .pkl .arrow .feather .pdf .doc .docx".split()
_SPLIT_NAME = lazy_pattern(r"(?<![a-z])(?:train|test|dev|validation)(?![a-z])")


class Part(NamedTuple):
    """Which part of a data set to read, and how."""

    config: str | None = None
    split: str | None = None
    streaming: bool = False


WHOLE = Part()


def open_source(data: Any, name: str, known: Collection[str], part: Part = WHOLE) -> Source:
    """Open an input. `name` stands for it where it has no path; `known` column names help find its header."""
    if isinstance(data, Source):
        return data
    if not isinstance(data, str | os.PathLike):
        return read_container(name, data, known, part.split)
    name = os.fsdecode(data)
    if name == "-":
        return _read_text("standard input", cast(BufferedReader, sys.stdin.buffer), "", "", known)
    if name.startswith(HUB_PREFIX):
        return _load_named(name, name.removeprefix(HUB_PREFIX).removeprefix("//datasets/"), part)
    try:
        return _read_folder(name, known, part) if os.path.isdir(name) else _read_file(name, known)
    except FileNotFoundError:
        is_hub_name = re.fullmatch(r"[\w.-]+/[\w-]+", name) or part != WHOLE
        hint = f" A Hub data set is named as {HUB_PREFIX}{name}." if is_hub_name else " Check the path."
        raise InputError(f"{name[:300]}: there is no such file.{hint}") from None
    except OSError as error:
        raise InputError(f"{name[:300]} cannot be read: {error.strerror}.") from None


def stem_and_suffix(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file's name and its format's suffix, both without `.gz`."""
    inner = Path(Path(path).stem) if Path(path).suffix.lower() == ".gz" else Path(path)
    return inner.stem, inner.suffix.lower()


def path_and_sheet(name: str) -> tuple[str, str | None]:
    """A workbook's sheet is named after its path, as in `notes.xlsx#Gold`."""
    found = re.fullmatch(r"(?i)(.*\.xls[xm])#([^/]+)", name) if "#" in name else None
    return (found[1], found[2]) if found and not os.path.exists(name) else (name, None)


def _read_file(name: str, known: Collection[str]) -> Source:
    name, sheet = path_and_sheet(name)
    stem, suffix = stem_and_suffix(name)
    if "\0" in name or not os.path.exists(name):
        raise FileNotFoundError
    if suffix in _UNSUPPORTED:
        raise InputError(
            f"{name}: {suffix} files are not read. Save it as JSON, JSON Lines, CSV, xlsx or Parquet."
        )
    if suffix in _PARQUET:
        from qaeval.readers.parquet import read_parquet

        return read_parquet(name, Path(name), stem)
    if suffix in _WORKBOOKS:
        from qaeval.readers.workbook import read_workbook

        return source_of_batches(name, read_workbook(name, Path(name), known, sheet), sheet or stem)
    return _read_text(name, open(name, "rb"), stem, suffix, known)


def _read_text(name: str, file: BufferedReader, stem: str, suffix: str, known: Collection[str]) -> Source:
    is_one_row_per_line = suffix in _LINES or suffix in _SEPARATORS
    blocks = text_blocks(name, file, limits.RECORD_BYTES if is_one_row_per_line else limits.DOCUMENT_BYTES)
    line, start = next((block for block in blocks if not block[1].isspace()), (1, ""))
    if not start:
        raise InputError(f"{name}, line 1: the file is empty.")
    if suffix in _SEPARATORS or (suffix not in (".json", *_LINES) and start.lstrip()[0] not in "{["):
        from qaeval.readers.csvfile import read_csv

        batches = read_csv(name, start, (block for _, block in blocks), known, _SEPARATORS.get(suffix, ","))
        return source_of_batches(name, batches, stem)
    # A first line that fills a block hides the second from the test for JSON Lines.
    start += next(blocks, (0, ""))[1]
    everything = chain([(line, start)], blocks)
    if jsonfile.is_json_lines(start, is_so_named=suffix in _LINES):
        return source_of_batches(name, jsonfile.read_lines(name, everything), stem)
    document = jsonfile.read_document(name, everything)
    source = read_container(name, document if isinstance(document, list | dict) else [document], known)
    # A JSON Lines file of one line holds one row, unless that line maps ids to plain answers.
    if suffix in _LINES and not all(isinstance(value, str) for value in source.content.values()):
        source = replace(source, head=table_of(name, [document], [line], "line"))
    return replace(source, stem=stem)


def _load_named(name: str, path: str, part: Part) -> Source:
    from qaeval.readers.hub import load_named

    return load_named(name, path, **part._asdict())


def _read_folder(name: str, known: Collection[str], part: Part) -> Source:
    entries = sorted(entry for entry in Path(name).iterdir() if not entry.name.startswith((".", "~$")))
    if any(entry.name in ("state.json", "dataset_dict.json") for entry in entries):
        from qaeval.readers.hub import load_saved

        return load_saved(name, name, part.split)
    files = [entry for entry in entries if entry.is_file() and stem_and_suffix(entry)[1] in _SUFFIXES]
    if part.split and part == Part(split=part.split) and not Path(name, "README.md").exists():
        # With no card to configure it, `datasets` would only guess types, and read 007 as 7.
        files = [file for file in files if part.split.lower() in re.split(r"[\W_]", file.name.lower())]
    elif part != WHOLE:
        files = []
    if not files:
        return _load_named(name, name, part)
    if len({split for file in files for split in _SPLIT_NAME.findall(file.name.lower())}) > 1:
        raise InputError(f"{name} holds the files of several splits. Choose one with {option('split')}.")
    if len(files) == 1 and stem_and_suffix(files[0])[1] == ".json":
        return open_source(files[0], name, known)
    return source_of_batches(name, _pooled(files, known))


def _pooled(files: list[Path], known: Collection[str]) -> Iterator[Table]:
    for file in files:
        source = open_source(file, file.name, known)
        for batch in source.batches():
            columns = ChainMap({FILE_COLUMN: [source.stem] * batch.size}, batch.columns)  # type: ignore[arg-type]
            rows = batch.rows and [{**row, FILE_COLUMN: source.stem} for row in batch.rows]
            yield replace(batch, name=str(file.parent), columns=columns, numbers=None, rows=rows)
