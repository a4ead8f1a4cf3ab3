"""Unicode properties, looked up once for each character that is met."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from qaeval.runtime import lazy_pattern

if TYPE_CHECKING:
    import regex

_ASCII = bytes(range(128))
_LONG_RUN = lazy_pattern(r"[^\0-\xff\w\s][^\0-\xff\w\s]{31,}")

# Scripts written without spaces. Their digits spell numbers, and the Japanese
# prolonged-sound mark belongs to no script.
UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Thai}\p{Lao}\p{Khmer}"
    r"\p{Myanmar}\p{Tibetan}ー]--\p{Nd}]"
)


@cache
def unicode_pattern(pattern: str) -> "regex.Pattern[str]":
    """Compile with `regex`, which knows Unicode properties. ASCII text never pays for its import."""
    import regex

    return regex.compile(pattern, regex.VERSION1)


def has_property(character: str, character_class: str) -> bool:
    return unicode_pattern(character_class).match(character) is not None


def translate_ascii(text: str, table: bytes | None, delete: bytes) -> str:
    """Change ASCII characters only. Bytes translate fastest, and no byte of a longer sequence is ASCII."""
    return text.encode("utf-8", "surrogatepass").translate(table, delete).decode("utf-8", "surrogatepass")


def beyond_ascii(text: str) -> str:
    return translate_ascii(text, None, _ASCII)


def normal_form(form: Literal["NFC", "NFD"], text: str) -> str:
    """`unicodedata.normalize`, which on its own takes quadratic time to sort a long run of marks."""
    if unicodedata.is_normalized(form, text):
        return text
    return unicodedata.normalize(form, _LONG_RUN.sub(_sort_marks, text))


def _sort_marks(run: re.Match[str]) -> str:
    decomposed = "".join(unicodedata.normalize("NFD", character) for character in run[0])
    stretches = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
    return "".join("".join(sorted(stretch, key=unicodedata.combining)) for _, stretch in stretches)


class CharacterMap(dict[int, str]):
    """Replaces the characters beyond ASCII by a rule, which it asks once about each."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        super().__init__((code, chr(code)) for code in _ASCII)
        self._rule = rule

    def __missing__(self, code: int) -> str:
        replacement = self[code] = self._rule(chr(code))
        return replacement

    def apply(self, text: str) -> str:
        if text.isascii():
            return text
        # In long text few characters change, and `replace` finds those far sooner than `translate`.
        if len(text) > 512:
            changing = [
                character for character in set(beyond_ascii(text)) if self[ord(character)] != character
            ]
            replacements = [self[ord(character)] for character in changing]
            if len(changing) < 256 and set(changing).isdisjoint("".join(replacements)):
                for character, replacement in zip(changing, replacements, strict=True):
                    text = text.replace(character, replacement)
                return text
        return text.translate(self)
