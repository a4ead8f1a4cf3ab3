"""A workbook's numbers and dates as their formats show them: typing 1/2, 9:30 or $5.50 stores a number."""

import datetime
import re
from fractions import Fraction
from typing import Any

from qaeval.readers import cells

_LITERAL = r'"[^"]*"|\\.|_.|\*.|\[[^\]]*\]'
_NUMBER = re.compile(rf"((?:{_LITERAL}|[^#0?])*+)([#,]*+)(0*+)(?:\.(0*+)#*+)?((?:{_LITERAL}|[^#0?])*+)")
_DATE_PART = re.compile(rf"{_LITERAL}|am/pm|y+|m+|d+|h+|s+", re.IGNORECASE)
_MONTHS = "January February March April May June July August September October November December".split()
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_ANY_DAY = datetime.date(1900, 1, 1)
# How these look depends on the reader's region, so they become ISO dates.
_REGIONAL = ("mm-dd-yy", "m/d/yy h:mm", "General")


def shown(value: Any, number_format: str) -> str:
    if type(value) in (int, float):
        return str(value) if number_format == "General" else _number(value, number_format.partition(";")[0])
    if isinstance(value, datetime.datetime | datetime.time) and number_format not in _REGIONAL:
        moment = value if isinstance(value, datetime.datetime) else datetime.datetime.combine(_ANY_DAY, value)
        return _date(moment, number_format.partition(";")[0])
    return str(value) if isinstance(value, datetime.timedelta) else cells.text(value)


def _literal(part: str) -> str:
    if part.startswith("[$"):
        return part[2:-1].partition("-")[0]
    return {'"': part[1:-1], "\\": part[1:]}.get(part[0], "")


def _plain(text: str) -> str:
    return re.sub(_LITERAL, lambda part: _literal(part[0]), text)


def _number(value: float, pattern: str) -> str:
    """It restores zeros, separators and units, but never rounds a digit away."""
    if "?/" in pattern and (fraction := Fraction(value).limit_denominator(999)).denominator > 1:
        whole, rest = divmod(abs(fraction), 1)
        if abs(fraction - Fraction(value)) < 1e-9:
            return "-" * (value < 0) + (f"{whole} {rest}" if whole else str(rest))
    parts = _NUMBER.fullmatch(pattern)
    if not parts or not (parts[2] or parts[3]):
        return str(value)
    before, grouping, zeros, decimals, after = parts.groups("")
    size = round(abs(value) * 100, 12) if "%" in re.sub(_LITERAL, "", after) else abs(value)
    digits = (
        f"{size:{',' * (',' in grouping)}.{len(decimals)}f}"
        if round(size, len(decimals)) == size
        else str(size)
    )
    units, point, tail = digits.partition(".")
    return f"{'-' * (value < 0)}{_plain(before)}{units.zfill(len(zeros))}{point}{tail}{_plain(after)}".strip()


def _date(moment: datetime.datetime, pattern: str) -> str:
    hour = (moment.hour % 12 or 12) if "am/pm" in pattern.lower() else moment.hour

    def render(part: re.Match[str]) -> str:
        code = part[0].lower()
        if code == "am/pm":
            return "AM" if moment.hour < 12 else "PM"
        if code[0] not in "ymdhs":
            return _literal(part[0])
        if code[0] in "md" and len(code) > 2:
            name = _MONTHS[moment.month - 1] if code[0] == "m" else _DAYS[moment.weekday()]
            return name[:3] if len(code) == 3 else name
        beside = pattern[part.start() - 1 : part.start()] + pattern[part.end() : part.end() + 1]
        numbers = {"y": moment.year if len(code) > 2 else moment.year % 100, "d": moment.day, "h": hour}
        numbers |= {"m": moment.minute if ":" in beside else moment.month, "s": moment.second}
        return str(numbers[code[0]]).zfill(len(code))

    return _DATE_PART.sub(render, pattern)
