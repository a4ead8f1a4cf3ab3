"""Unicode properties, looked up once for each character that is met."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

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


class CharacterMap(dict[int, str]):
    """A table for `str.translate` that fills itself from a rule."""

    def __init__(self, rule: Callable[[str], str]) -> None:
        self._rule = rule

    def __missing__(self, code: int) -> str:
        replacement = self[code] = self._rule(chr(code))
        return replacement

    def apply(self, text: str) -> str:
        """Translate. In long text few characters change, and `replace` finds those far sooner."""
        if len(text) > 512:
            changing = [character for character in set(text) if self[ord(character)] != character]
            replacements = [self[ord(character)] for character in changing]
            if len(changing) < 64 and set(changing).isdisjoint("".join(replacements)):
                for character, replacement in zip(changing, replacements, strict=True):
                    text = text.replace(character, replacement)
                return text
        return text.translate(self)
