"""Steps that remove articles."""

import re
from collections.abc import Iterable

from qaeval.errors import InputError
from qaeval.text.step import Step, substitution


def _any_of(words: str | Iterable[str], not_after: str) -> str:
    # Looking behind after the word, not before it, lets `re` skip ahead to the words' first letters.
    escaped = [re.escape(word) for word in (words.split() if isinstance(words, str) else words)]
    if not escaped or not all(escaped):
        raise InputError("Name at least one word to remove, and no empty one.")
    return "(?:" + "|".join(f"{word}(?<!{not_after}{word})" for word in escaped) + ")"


def remove_words(words: str | Iterable[str]) -> Step:
    """A step that replaces these words by a space as SQuAD does, wherever `re` sees a whole word."""
    return substitution("remove articles", _any_of(words, r"\w") + r"\b", " ")


def remove_prefixes(prefixes: str | Iterable[str]) -> Step:
    """A step that replaces the first of these that starts a word by a space."""
    return substitution("remove article prefixes", _any_of(prefixes, r"\w"), " ")


def strip_articles(words: str | Iterable[str]) -> Step:
    """A step that removes these words between white space, but never a text's last word."""
    return substitution("strip articles", _any_of(words, r"[^\s\0]") + r"\s+(?=[^\s\0])", "")
