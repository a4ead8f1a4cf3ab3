"""The JSON in a language model's reply, or in a spreadsheet's cell."""

import ast
import json
import re
import warnings
from typing import Any

from qaeval.extraction.columns import ITEM_NAMES, KEY_FIELDS
from qaeval.readers import cells
from qaeval.readers.layouts import objects
from qaeval.readers.names import canonical
from qaeval.readers.table import is_record
from qaeval.readers.written import written_list
from qaeval.scoring.extracting import reply_text
from qaeval.text.replies import drop_reasoning

# Wider than JSON, so that near-JSON fails whole and no valid piece is taken from inside it.
OPENING = re.compile(r"""\A\[\s*+-?\d|\[\s*+[\[\]{"']|\{\s*+(?:["'}]|\w++\s*+:)""")
_DECODER = json.JSONDecoder(parse_float=cells.SpelledFloat, strict=False)


class NoJson(cells.BadCell):
    """Text in which nothing even starts as JSON does."""


def is_reply(cell: Any) -> bool:
    """Whether a cell is text, a chat message or a conversation."""
    first = cell[0] if cells.is_list(cell) and not isinstance(cell, set | frozenset) and len(cell) else cell
    return isinstance(cell, str) or (is_record(first) and "content" in first and "role" in first)


def written_value(cell: Any, *, is_gold: bool) -> Any:
    """The JSON value in a text, whatever reasoning, prose or code fence surrounds it.

    Of several values the last counts, as a model's correction does; several objects are one list.
    """
    text = drop_reasoning(reply_text(cell))
    values, position = [], 0
    while opening := OPENING.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            if is_gold:
                return python_value(text)
            raise cells.BadCell("the reply is not valid JSON.") from None
        values.append(value)
    if not values and (not is_gold or text):
        raise NoJson("the cell holds text, where a JSON list is expected.")
    if all(is_record(value) and wrapped(value) is None for value in values):
        return values
    return values[-1]


def python_value(text: str) -> Any:
    """A list as pandas writes it into a CSV file."""
    try:
        if (strings := written_list(text)) is not None and "{" not in text:
            return strings
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise cells.BadCell("the cell looks like a list, but it cannot be read. Write it as JSON.") from None


def wrapped(value: Any) -> str | None:
    """The key under which an object holds its list of items, as in {"medications": [...]}."""
    names = [key for key in value if canonical(key) in ITEM_NAMES and not isinstance(value[key], str)]
    lists = [key for key in value if cells.is_list(value[key])]
    if len(names) == 1 and (names[0] in lists or len(value) == 1):
        return str(names[0])
    if len(lists) != 1 or any(canonical(key) in KEY_FIELDS for key in value.keys() - lists):
        return None
    return str(lists[0]) if len(value) == 1 or any(map(is_record, value[lists[0]])) else None


def listed_items(value: Any) -> list[Any]:
    """The items of a list, of an object that wraps one, of an object of columns, or one item by itself."""
    while is_record(value) and (key := wrapped(value)) and ("relations" in value or not _is_columns(value)):
        value = [] if value[key] is None else value[key]
    if not is_record(value):
        return value if type(value) is list else list(value) if cells.is_list(value) else [value]
    return objects(value) if _is_columns(value) else [value] if value else []


def _is_columns(value: Any) -> bool:
    """Whether it is a list of objects that the Hub has turned into an object of lists."""
    columns = list(value.values())
    if len(columns) < 2 or not all(map(cells.is_list, columns)):
        return False
    return len(set(map(len, columns))) == 1 and not any(is_record(cell) for cell in columns[0][:1])
