"""Gold labels beside predicted labels or scores, from one table or two inputs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qaeval.errors import InputError, option
from qaeval.readers import cells, names
from qaeval.readers.choosing import DOCUMENT_ID, check_named_id, find_column, find_ids, refuse_kept_gold
from qaeval.readers.columns import in_arrow, is_instance
from qaeval.readers.gather import column_at, gather, short_columns
from qaeval.readers.names import ID, NO_ANSWER_SCORE, PREDICTION, REFERENCES, Role
from qaeval.readers.sources import WHOLE, Part, open_source
from qaeval.readers.table import BARE, Column, LazyColumns, Source, Table
from qaeval.readers.values import convert, read_ids, read_numbers
from qaeval.scoring.joining import join

LABEL = Role("label", "label_column", ("label", "labels", "true_label", "gold_label", "y_true", "actual"))
PREDICTED = PREDICTION._replace(names=(*PREDICTION.names, "predicted", "predicted_label", "y_pred"))
SCORE = Role(
    "score", "score_column", ("score", "scores", "confidence", "probability", "prob", "y_score", "y_prob")
)
# What a gold column may also be called, where nothing has a label's own name.
_GOLD = LABEL._replace(names=(*REFERENCES.names, "target", "truth", "class"))
# A classifier's own output often calls its prediction `label`.
_OWN_LABEL = PREDICTED._replace(names=("label", "labels"))


class Side(NamedTuple):
    """One column, with what is needed to name a row of it."""

    table: Table
    ids: Column | None
    column: Any

    def convert(self, read: Callable[[Any], Any]) -> list[Any]:
        return convert(self.table, self.column, read, self.ids)

    def refuse(self, is_bad: NDArray[np.bool_], problem: str) -> None:
        if is_bad.any():
            raise self.table.error(int(is_bad.argmax()), problem, self.ids)


class Pair(NamedTuple):
    """`rows` has each gold row's place on the other side, or -1; it is None where the two are in step."""

    gold: Side
    other: Side
    rows: NDArray[np.intp] | None

    @property
    def unknown(self) -> int:
        return 0 if self.rows is None else self.other.table.size - int((self.rows >= 0).sum())


class LabelReading(NamedTuple):
    """Where the user says things are."""

    id_column: str | Sequence[str] | None = None
    label_column: str | None = None
    other_column: str | None = None
    part: Part = WHOLE

    @property
    def columns(self) -> list[Any]:
        return [self.id_column, self.label_column, self.other_column]


def open_labels(data: Any, name: str, given: Sequence[Any] = (), part: Part = WHOLE) -> Source:
    """Open an input. `given` are column names of the user's, which help to find its header."""
    known = {
        each
        for role in (ID, DOCUMENT_ID, LABEL, _GOLD, PREDICTED, SCORE, NO_ANSWER_SCORE)
        for each in role.names
    }
    for column in filter(None, given):
        known.update(map(names.canonical, column if isinstance(column, list | tuple) else [column]))
    return open_source(data, name, known, part)


def _open(data: Any, name: str, reading: LabelReading, part: Part = WHOLE) -> Source:
    if (values := _array(data)) is not None:
        return Source(Table(name, {BARE: values}, len(values), index=getattr(data, "index", None)))
    source = open_labels(data, name, reading.columns, part)
    if not is_instance(data, "pandas", "DataFrame"):
        return source
    ids = [*_id_paths(source, reading, ID), *names.candidates(source.columns, DOCUMENT_ID)]

    def load(column: str) -> Any:
        values = _array(data[column]) if column in data.columns and column not in ids else None
        return source.columns[column] if values is None else values

    return Source(replace(source.head, columns=LazyColumns(source.columns, load)))


def _array(data: Any) -> Any:
    """A NumPy array as it is, or None. The general reader would make an object of each cell."""
    if is_instance(data, "pandas", "Series") and data.index.inferred_type != "string":
        data = data.to_numpy() if isinstance(data.dtype, np.dtype) else None
    if type(data) is np.ndarray and data.dtype.kind in "biufU" and data.ndim and data.shape[1:] in ((), (1,)):
        return data.ravel()
    return None


def read_pair(table: Any, references: Any, others: Any, role: Role, reading: LabelReading) -> Pair:
    """Read the labels and the column of this role, and pair their rows."""
    keyword = f"{role.noun}s"
    if (table is None) == (references is None) or (others is None) != (references is None):
        raise InputError(f"Give references= and {keyword}=, or one table that holds both.")
    if table is not None:
        source = _open(table, "the table", reading, reading.part)
        if BARE in source.columns:
            raise InputError(
                f"{source.name} has no named columns. Give a table with the columns 'label' and "
                f"'{role.noun}', or the labels and the {keyword} as two inputs."
            )
        paths = [_path(source, reading.label_column, LABEL, _GOLD), _path(source, reading.other_column, role)]
        if paths[0] == paths[1]:
            raise InputError(f"{source.name}: the labels and the {keyword} are one column. Name two.")
        check_named_id([source], reading.id_column)
        gold, other = _sides(source, paths, _id_paths(source, reading, ID), [])
        return Pair(gold, other, None)

    first, second = _open(references, "references", reading, reading.part), _open(others, keyword, reading)
    fallbacks = [_OWN_LABEL] if role is PREDICTED else []
    paths = [
        _path(first, reading.label_column, LABEL, _GOLD),
        _path(second, reading.other_column, role, *fallbacks),
    ]
    check_named_id([first, second], reading.id_column)
    ours, theirs = (_id_paths(source, reading, ID, DOCUMENT_ID) for source in (first, second))
    (gold,) = _sides(first, paths[:1], ours, short_columns(first))
    (other,) = _sides(second, paths[1:], theirs, short_columns(second))
    rows = join(_without(gold.table, paths[0]), gold.ids, _without(other.table, paths[1]), other.ids)
    if not reading.other_column and names.candidates(paths[1:], _OWN_LABEL):
        unread = [name for name in second.columns if name not in (paths[1], *theirs)]
        pairs = ((place, row) for place, row in enumerate(rows or range(gold.table.size)) if row is not None)
        is_copy = bool(unread) and all(
            str(gold.column[place]) == str(other.column[row]) for place, row in pairs
        )
        refuse_kept_gold(second.name, unread, first.columns, is_copy=is_copy)
    return Pair(gold, other, None if rows is None else np.array([-1 if row is None else row for row in rows]))


def _id_paths(source: Source, reading: LabelReading, *roles: Role) -> list[str]:
    return find_ids(
        source.name, source.columns, None if BARE in source.columns else reading.id_column, *roles
    )


def _path(source: Source, given: str | None, *roles: Role) -> str:
    if not source.head.size:
        raise InputError(f"{source.name} has no rows, so there is nothing to score.")
    if BARE in source.columns:
        return BARE
    if (path := find_column(source.name, source.columns, given, *roles)) is None:
        raise names.not_found(source.name, source.columns, roles[0])
    return path


def _sides(
    source: Source, paths: Sequence[str], id_columns: Sequence[str], kept: Sequence[str]
) -> list[Side]:
    table = gather(source, [*id_columns, *paths, *kept])
    ids = read_ids(table, id_columns)
    return [Side(table, ids, column_at(table, path)) for path in paths]


def _without(table: Table, path: str) -> Table:
    """The other columns: labels in another order are mistakes of the model, not a sign of shuffled rows."""
    kept = [name for name in table.columns if name != path or name == BARE]
    return replace(table, columns=LazyColumns(kept, lambda name: _plain(table.columns[name])))


def _plain(column: Any) -> Any:
    return column.tolist() if isinstance(column, np.ndarray) else column


def read_scores(side: Side) -> NDArray[np.float64]:
    column, values = side.column, None
    with suppress(TypeError, ValueError, OverflowError):
        if in_arrow(column):
            column = column.array.to_numpy()
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
            # A copy, so that the report stays true if the caller's array changes.
            values = column.astype(np.float64)
        else:
            values = np.fromiter(map(float, side.column), np.float64, len(column))
    if values is None and cells.is_list(side.column[0]):
        raise side.table.error(
            0,
            "this is a list, where one score is expected. Give the positive class's alone, as in "
            f"probabilities[:, 1], or pick it with {option(SCORE.option)}, as in score.1.",
            side.ids,
        )
    if values is None:
        values = np.array(read_numbers(side.table, side.column, SCORE.noun, side.ids))
    side.refuse(
        ~np.isfinite(values), "the score is NaN, missing or infinite. Give every row a finite number."
    )
    return values


def read_confidences(data: Any, reading: LabelReading) -> Source:
    """Scores that come apart from the predictions, as bare values with any ids."""
    source = _open(data, "confidences", reading)
    (side,) = _sides(source, [_path(source, reading.other_column, SCORE)], _id_paths(source, reading, ID), [])
    columns = {BARE: read_scores(side).tolist()}
    return Source(
        Table(source.name, columns if side.ids is None else {"id": side.ids, **columns}, side.table.size)
    )
