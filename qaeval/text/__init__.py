"""Normalization steps and tokenizers, from which profiles are built."""

from qaeval.text.articles import remove_words, strip_articles
from qaeval.text.folding import (
    casefold,
    drop_invisible,
    fold_compatibility,
    fold_latin,
    transliterate,
)
from qaeval.text.punctuation import strip_punctuation
from qaeval.text.simple import (
    collapse_whitespace,
    delete_ascii_punctuation,
    lowercase,
    replace_with_space,
)
from qaeval.text.tokenizers import characters, words, words_or_characters

__all__ = [
    "casefold",
    "characters",
    "collapse_whitespace",
    "delete_ascii_punctuation",
    "drop_invisible",
    "fold_compatibility",
    "fold_latin",
    "lowercase",
    "remove_words",
    "replace_with_space",
    "strip_articles",
    "strip_punctuation",
    "transliterate",
    "words",
    "words_or_characters",
]
