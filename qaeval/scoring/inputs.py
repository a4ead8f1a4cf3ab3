"""Gold and predictions, read from a source and checked in every row."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from qaeval.errors import InputError, option
from qaeval.readers import cells, names
from qaeval.readers.choosing import find_ids
from qaeval.readers.gather import column_at, gather, short_columns
from qaeval.readers.layouts import Layout
from qaeval.readers.names import ID, NO_ANSWER_SCORE, PREDICTION, REFERENCES, Role
from qaeval.readers.sources import WHOLE, Part, open_source
from qaeval.readers.table import BARE, Column, Source, Table
from qaeval.readers.values import convert, read_ids, read_numbers, read_references, read_texts
from qaeval.readers.written import written_list


class Unanswered:
    """What a layout gives as the prediction of a question that the file mentions but does not answer."""


class Reading(NamedTuple):
    """Where the user says things are. `keep` names long columns that a file or stream would lose."""

    id_column: str | Sequence[str] | None = None
    prediction_column: str | None = None
    reference_column: str | Sequence[str] | None = None
    no_answer_column: str | None = None
    keep: Sequence[str] = ()
    part: Part = WHOLE

    def open(self, data: Any, name: str, part: Part = WHOLE) -> Source:
        known = {*ID.names, *PREDICTION.names, *REFERENCES.names, *NO_ANSWER_SCORE.names}
        for given in (self.id_column, self.prediction_column, self.reference_column):
            known.update(
                map(names.canonical, given if isinstance(given, list | tuple) else [given] if given else [])
            )
        return open_source(data, name, known, part)


class Gold(NamedTuple):
    table: Table
    ids: Column | None
    references: Column
    layout: Layout | None
    document: Mapping[Any, Any] | None


class NoAnswerScores(NamedTuple):
    table: Table
    ids: Column | None
    values: Sequence[float]


class Predictions(NamedTuple):
    table: Table
    ids: Column | None
    answers: Column
    unanswered: Sequence[int] = ()
    no_answer: NoAnswerScores | None = None


def swapped(name: str, holds: str) -> InputError:
    return InputError(
        f"{name} holds {holds}, so gold and predictions seem to be swapped. "
        "The gold comes first on the command line, and is references= in Python."
    )


def id_paths(source: Source, layout: Layout | None, reading: Reading) -> list[str]:
    if BARE in source.columns:
        return ["id"] if source.has("id") else []
    return find_ids(
        source.name, source.columns, reading.id_column or (layout.id_column if layout else None), ID
    )


def _answer_paths(source: Source, role: Role, given: str | Sequence[str] | None) -> list[str]:
    if BARE in source.columns:
        return [f"{BARE}.{path}" for path in ([given] if isinstance(given, str) else given or ())] or [BARE]
    return names.find(source.name, source.columns, role, given)


def reference_paths(source: Source, layout: Layout | None, reading: Reading) -> list[str]:
    if not source.head.size:
        raise InputError(f"{source.name} has no rows, so there is nothing to score.")
    given = reading.reference_column or (layout.answer_column if layout else None)
    if paths := _answer_paths(source, REFERENCES, given):
        return paths
    if names.candidates(source.columns, PREDICTION):
        raise InputError(
            f"{swapped(source.name, 'predictions but no references')} "
            f"If they are not, name the references with {option(REFERENCES.option)}."
        )
    raise names.not_found(source.name, source.columns, REFERENCES)


def prediction_paths(source: Source, layout: Layout | None, reading: Reading) -> list[str]:
    """The column of predictions, then that of no-answer scores if there is one."""
    if not source.head.size and source.document is None:
        raise InputError(f"{source.name} has no rows, so there is nothing to score.")
    given = reading.prediction_column or (layout.answer_column if layout else None)
    paths = _answer_paths(source, PREDICTION, given)
    if len(paths) > 1:
        raise InputError(f"Name one column with {option(PREDICTION.option)}.")
    if not paths:
        error = names.not_found(source.name, source.columns, PREDICTION)
        holds_gold = names.candidates(source.columns, REFERENCES)
        raise InputError(f"{error} Are gold and predictions swapped?") if holds_gold else error
    return paths + names.find(source.name, source.columns, NO_ANSWER_SCORE, reading.no_answer_column)


def read_table(source: Source, paths: Sequence[str], reading: Reading, needed: Sequence[str]) -> Table:
    """Read the columns at `paths`, and whichever of the kept and `needed` ones this source has."""
    if source.read is None:
        return source.head
    # The question can show that rows without ids are out of step.
    kept = [*needed, *reading.keep, *names.QUESTION_NAMES, *short_columns(source)]
    present = {names.canonical(name) for name in source.columns}
    found = [
        path for path in kept if not present.isdisjoint(map(names.canonical, (path, path.partition(".")[0])))
    ]
    return gather(source, [*paths, *found])


def read_gold_columns(
    table: Table, ids: Sequence[str], paths: Sequence[str], *, multi_span: bool, keep_blank: bool
) -> tuple[Column | None, Column]:
    keys = read_ids(table, ids)
    keep_blank = keep_blank and not table.is_sheet
    return keys, read_references(table, paths, keys, multi_span=multi_span, keep_blank=keep_blank)


def read_predictions(
    table: Table, ids: Column | None, paths: Sequence[str], read: Callable[[Any], Any], multi_span: bool
) -> Predictions:
    """`read` turns a cell that is not a plain string into an answer."""
    column = column_at(table, paths[0])
    if multi_span and table.is_sheet:
        column = convert(table, column, lambda cell: written_list(cell) or cell, ids)
    answers = read_texts(table, column, ids, partial(_answer, read))
    unanswered = [] if answers is column or not isinstance(column, list) else _unanswered(column)
    scores = [read_numbers(table, column_at(table, path), NO_ANSWER_SCORE.noun, ids) for path in paths[1:]]
    return Predictions(
        table, ids, answers, unanswered, NoAnswerScores(table, ids, scores[0]) if scores else None
    )


def _answer(read: Callable[[Any], Any], cell: Any) -> Any:
    try:
        return "" if cell is Unanswered else read(cell)
    except cells.BadCell as problem:
        if not cells.is_list(cell) and not isinstance(cell, Mapping):
            raise
        raise cells.BadCell(
            f"{problem} Give one string, or a field of it with {option(PREDICTION.option)}; "
            f"{option('extract')} unwraps chat messages. If these are references, "
            "gold and predictions are swapped."
        ) from None


def _unanswered(column: list[Any]) -> list[int]:
    return [row for row, cell in enumerate(column) if cell is Unanswered]


def read_no_answer_scores(data: Any, reading: Reading) -> NoAnswerScores:
    source = reading.open(data, "no_answer_scores")
    ids = id_paths(source, None, reading)
    paths = _answer_paths(
        source, NO_ANSWER_SCORE, None if BARE in source.columns else reading.no_answer_column
    )
    if not paths:
        raise names.not_found(source.name, source.columns, NO_ANSWER_SCORE)
    table = gather(source, [*ids, *paths])
    keys = read_ids(table, ids)
    return NoAnswerScores(
        table, keys, read_numbers(table, column_at(table, paths[0]), NO_ANSWER_SCORE.noun, keys)
    )
