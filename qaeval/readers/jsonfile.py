"""JSON and JSON Lines. The content tells them apart, as tools write both under either suffix."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from qaeval import limits
from qaeval.errors import InputError, quoted
from qaeval.readers.cells import SpelledFloat
from qaeval.readers.table import Table, is_record, table_of

Blocks = Iterator[tuple[int, str]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise KeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return members


_RECORDS = json.JSONDecoder(parse_float=SpelledFloat)
_decode_record = _RECORDS.decode
# The keys of a whole document may be ids, and `json` would silently keep the last of two.
_DOCUMENT = json.JSONDecoder(parse_float=SpelledFloat, object_pairs_hook=_object)


def _parse(decode: Callable[[str], Any], text: str, name: str, line: int) -> Any:
    try:
        return decode(text)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        fix = (
            "The file seems to be cut off: write it again." if is_cut else "Mend it, or write the file again."
        )
        raise InputError(
            f"{name}, line {line + error.lineno - 1}, column {error.colno}: this is not valid JSON "
            f"({error.msg.removesuffix(' at').removesuffix(' starting')}). {fix}"
        ) from None
    except KeyError as error:
        raise InputError(f"{name}: the id or key {quoted(error.args[0])} is repeated. Remove one.") from None
    except RecursionError:
        raise InputError(
            f"{name}, line {line}: the JSON is nested deeper than the limit. Flatten it."
        ) from None
    except ValueError:
        raise InputError(f"{name}, line {line}: a number has too many digits. Put it in quotes.") from None


def is_json_lines(start: str, *, is_so_named: bool) -> bool:
    """Whether the first line is a whole JSON value, or by the file's name should be, and more follows."""
    text = start.lstrip()
    end = text.find("\n")
    if end < 0 or not text[end:].strip():
        return False
    try:
        _decode_record(text[:end])
    except (ValueError, RecursionError):
        return is_so_named and text.startswith('{"')
    return True


def read_document(name: str, blocks: Blocks) -> Any:
    """The file's one JSON value, or the list of its values if it holds several."""
    pieces, size = [], 0
    for _, block in blocks:
        pieces.append(block)
        if (size := size + len(block)) > limits.DOCUMENT_BYTES:
            raise InputError(
                f"{name}: a JSON document is read whole, up to a limit of "
                f"{limits.DOCUMENT_BYTES // limits.MEBIBYTE:,} MiB. Save it as JSON Lines or Parquet."
            )
    return _parse(_decode_values, "".join(pieces), name, 1)


def _decode_values(text: str) -> Any:
    values, position = [], 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        value, position = _decode_value(text, position)
        values.append(value)
    return values[0] if len(values) == 1 else values


def _decode_value(text: str, start: int) -> tuple[Any, int]:
    # Watching every object for repeated keys doubles the time, and a few keys around lists need no watching.
    if "[" in text[start : start + 64]:
        value, end = _RECORDS.raw_decode(text, start)
        if not isinstance(value, dict):
            return value, end
        is_wrapper = len(value) < 8 and all(map(_is_scalar_or_records, value.values()))
        if is_wrapper and all(text.count(f'"{key}":', start, end) == 1 for key in value):
            return value, end
    return _DOCUMENT.raw_decode(text, start)


def _is_scalar_or_records(member: Any) -> bool:
    return all(map(is_record, member[:1])) if isinstance(member, list) else not is_record(member)


def read_lines(name: str, blocks: Blocks) -> Iterator[Table]:
    for first, block in blocks:
        # Not `splitlines`, which also cuts at characters that a JSON string may hold, such as U+2028.
        lines = block.removesuffix("\n").split("\n")
        numbers: range | list[int] = range(first, first + len(lines))
        if not all(map(str.strip, lines)):
            numbers = [number for number, line in zip(numbers, lines, strict=True) if line.strip()]
            lines = list(filter(str.strip, lines))
        if lines:
            yield table_of(name, _decode_lines(name, lines, numbers), numbers, "line")


def _decode_lines(name: str, lines: list[str], numbers: range | list[int]) -> list[Any]:
    # One call for the block is twice as fast. The brackets keep a broken line from joining the next.
    try:
        wrapped = _decode_record("[[" + "],\n[".join(lines) + "]]")
        if len(wrapped) == len(lines) and set(map(len, wrapped)) == {1}:
            return list(chain.from_iterable(wrapped))
    except (ValueError, RecursionError, TypeError):
        pass
    return [_parse(_decode_record, line, name, number) for line, number in zip(lines, numbers, strict=True)]
