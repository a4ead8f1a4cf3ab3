"""Punctuation stripping that keeps what changes a value."""

import re
import string

from qaeval.text.characters import CharacterMap, has_property
from qaeval.text.step import SEPARATOR, Step

_ASCII_FORMS = {"−": "-", "⁄": "/", "∕": "/", "٫": ".", "٬": ",", "∶": ":"}
_ASCII_FORMS |= {"≤": "<=", "⩽": "<=", "≦": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "ʼ": "'"}


def _ascii_mark(character: str) -> str:
    """Give every mark an ASCII stand-in, so that the rules below need know only those."""
    if character.isascii():
        return character
    if character in _ASCII_FORMS:
        return _ASCII_FORMS[character]
    if has_property(character, r"\p{Pd}"):
        return "-"
    return "'" if has_property(character, r"\p{P}") else character


_ASCII_MARKS = CharacterMap(_ascii_mark)
_SILENT = "[" + re.escape("".join(sorted(set(string.punctuation) - set("-/\\<>=")))) + "]"

# Each pattern starts with its mark and then looks behind, which lets `re` skip the text between marks.
_THOUSANDS = re.compile(
    r",(?:(?<=[1-9],)(?<![\d.,]\d,)|(?<=[1-9]\d,)(?<![\d.,]\d\d,)|(?<=[1-9]\d\d,)(?<![\d.,]\d{3},))"
    r"(?:\d\d,)*+\d{3}(?:,\d{3})*+(?!,?\d)"
)
_BARE_DECIMAL = re.compile(r"\.(?<![\w.]\.)(?=\d)")
_RANGE = re.compile(r"(?<=\d)(?: -+ |--+)(?=\d)")
_PARTING = re.compile(
    r"""[-/\\]
    (?! (?<=\d[-/]) \d )                   # between digits
    (?! (?<=-) (?<![\w)\]%°+-]-) [$£€¥]?\d )  # a minus sign
    """,
    re.VERBOSE,
)
_MARKS = re.compile(
    rf"""{_SILENT}
    (?! (?<=\d[.,:^*]) \d )                # between digits
    (?! (?<=!) = )                         # part of a comparator
    (?: (?<=[^\W_][+\#]) [+\#]*+ (?![^\W\d_]) (?P<sign>)  # trailing
      | (?<=\d.) {_SILENT}*+ (?=\d) (?P<gap>)
    )?""",
    re.VERBOSE,
)
_COMPARATOR = re.compile(r"(!?[<>=]+)\s*")


def _kept(mark: re.Match[str]) -> str:
    if mark.lastgroup is None:
        return ""
    # Two numbers must not run together into a third.
    return mark[0] if mark.lastgroup == "sign" else " "


def _strip(text: str) -> str:
    if not text.isascii():
        text = _ASCII_MARKS.apply(text)
    if "," in text:
        text = _THOUSANDS.sub(lambda groups: groups[0].replace(",", ""), text)
    if "." in text:
        text = _BARE_DECIMAL.sub("0.", text)
    if "- " in text or "--" in text:
        text = _RANGE.sub("-", text)
    text = _MARKS.sub(_kept, _PARTING.sub(" ", text))
    if "<" in text or ">" in text or "=" in text:
        text = _COMPARATOR.sub(r" \1", text)
    return text


def _strip_punctuation(text: str) -> str:
    stripped = _strip(text)
    # An answer that is nothing but punctuation is still an answer.
    return stripped if stripped.strip() else text


_BLANK = re.compile(r"\0\s*\0")


def _strip_punctuation_joined(texts: str) -> str:
    stripped = _strip(texts)
    if not _BLANK.search(SEPARATOR + stripped + SEPARATOR):
        return stripped
    pairs = zip(stripped.split(SEPARATOR), texts.split(SEPARATOR), strict=True)
    return SEPARATOR.join([after if after.strip() else before for after, before in pairs])


strip_punctuation = Step("strip punctuation", _strip_punctuation, _strip_punctuation_joined)
