"""One cell as an id, an answer, a list of references or a number. Each raises BadCell with the fix."""

import datetime
import math
from collections.abc import Set
from numbers import Number
from typing import Any

from qaeval import limits
from qaeval.readers.columns import is_instance
from qaeval.readers.table import Absent, is_record

_ANSWER_KEYS = ("text", "value", "answer", "aliases")
_DEEPEST = 8


class BadCell(Exception):
    """A cell that cannot be used. Whoever reads the column adds its place."""


class SpelledFloat(float):
    """A JSON number that remembers its spelling, so that the answer 1.50 stays 1.50."""

    __slots__ = ("spelling",)

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __str__(self) -> str:
        return self.spelling


def is_null(cell: Any) -> bool:
    if (
        cell is None
        or is_instance(cell, "pandas.api.typing", "NAType")
        or is_instance(cell, "pandas.api.typing", "NaTType")
    ):
        return True
    return isinstance(cell, Number) and cell != cell


def is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | Set) or (is_instance(cell, "numpy", "ndarray") and cell.ndim > 0)


def kind_of(cell: Any) -> str:
    return (
        "a list"
        if is_list(cell)
        else "an object"
        if is_record(cell)
        else f"a value of type {type(cell).__name__}"
    )


def text(cell: Any, noun: str = "prediction") -> str:
    """A cell as one answer. Null is the empty answer, and a number is its spelling."""
    if isinstance(cell, str):
        if len(cell) > limits.ANSWER_CHARACTERS:
            raise BadCell(f"the {noun} is longer than the limit of {limits.ANSWER_CHARACTERS:,} characters.")
        return str.__str__(cell)
    if cell is Absent:
        raise BadCell(f"this row has no {noun}, though others do. Add one; null stands for an empty one.")
    if is_null(cell):
        return ""
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, Number | datetime.date | datetime.time) or is_instance(cell, "numpy", "bool_"):
        return str(cell)
    raise BadCell(f"the {noun} is {kind_of(cell)}, where text is expected.")


def identifier(cell: Any) -> str:
    """An id as text: 7, 7.0 and "7" are one id. A tuple is a key of several parts."""
    if isinstance(cell, tuple):
        return "/".join(map(identifier, cell))
    if isinstance(cell, float) and cell.is_integer():
        if abs(cell) > 2**53:
            raise BadCell("the id was stored as a float, which has lost its last digits. Store ids as text.")
        return str(int(cell))
    if cell is Absent or not (key := text(cell, "id")):
        raise BadCell("the id is empty. Give every row one.")
    return key


def number(cell: Any, noun: str) -> float:
    try:
        value = float(cell)
    except (TypeError, ValueError, OverflowError):
        value = math.nan
    if math.isnan(value):
        raise BadCell(f"the {noun} is missing or not a number. Write it as in 0.25.")
    return value


def spans(cell: Any, noun: str = "prediction") -> str | tuple[str, ...]:
    """An answer that may be a list of spans."""
    return tuple(text(span, noun) for span in cell) if is_list(cell) else text(cell, noun)


def references(cell: Any, *, multi_span: bool = False, depth: int = 0) -> list[Any]:
    """A cell as alternatives. A string is one reference; null is none."""
    if depth > _DEEPEST:
        raise BadCell(f"the references are nested deeper than the limit of {_DEEPEST} levels.")
    if is_record(cell):
        keys = [key for key in _ANSWER_KEYS if key in cell]
        if not keys:
            raise BadCell(
                "the reference is an object without a `text` key. Name its field, as in answers.spans."
            )
        return [
            item for key in keys for item in references(cell[key], multi_span=multi_span, depth=depth + 1)
        ]
    if not is_list(cell):
        return [] if is_null(cell) else [text(cell, "reference")]
    found: list[Any] = []
    for item in cell:
        if is_record(item):
            found += references(item, multi_span=multi_span, depth=depth + 1)
        elif not is_null(item):
            found.append(spans(item, "reference") if multi_span else text(item, "reference"))
    return found
