"""The JSON values that stand in a text, among prose and code fences."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# Each failure may read to the end of the text, so their number is bounded.
_MOST_FAILURES = 100


class Embedded(NamedTuple):
    value: Any
    start: int
    end: int
    is_broken: bool = False


def json_values(text: str, opening: re.Pattern[str], decoder: json.JSONDecoder) -> Iterator[Embedded]:
    """What starts at each opening that is not inside an earlier value. A broken value is searched within."""
    position = failures = 0
    while failures < _MOST_FAILURES and (found := opening.search(text, position)):
        try:
            value, position = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError):
            position, failures = found.end(), failures + 1
            yield Embedded(None, found.start(), position, is_broken=True)
        else:
            yield Embedded(value, found.start(), position)
