"""The one error that users see, and the parts that its messages are made of.

Messages name files, rows, ids and columns, and never quote an answer:
it may be a patient's, or a hidden test set's.
"""

from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """The input or an option cannot be used. The message says where, and how to fix it."""


def option(name: str) -> str:
    """Spell an option for both interfaces, as they share their messages."""
    return f"--{name.replace('_', '-')} ({name}= in Python)"


def quoted(value: object) -> str:
    """Quote an id or a name, cut short, with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= 80 else text[:77] + "...")


def listed(values: Iterable[object], most: int = 12) -> str:
    """Quote the first few values."""
    shown = [quoted(value) for value in islice(values, most + 1)]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "") or "none"
