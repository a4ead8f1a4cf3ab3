"""Columns that every Result can be sliced by, though no input has them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from qaeval.errors import InputError
from qaeval.readers.names import QUESTION_NAMES, canonical, question_column
from qaeval.scoring.misses import CORRECT, KINDS, error_kinds

if TYPE_CHECKING:
    from qaeval.scoring.result import Result

# What a file or stream must keep for a page to show its questions, and for its offsets to be checked.
TEXT_COLUMNS = (*QUESTION_NAMES, "context", "passage", "story", "answers")

_WORDS = ("what", "which", "who", "when", "where", "why", "how", "how many", "yes/no", "other")
_SAME_AS = {"whom": "who", "whose": "who", "how much": "how many"}
_ASKING = r"\b(?:what|which|who(?:m|se)?|when|where|why|how(?: many| much)?)\b"
_AUXILIARY = r"\W*(?:is|are|was|were|do|does|did|can|could|has|have|had|will|would|should)\b"

_LONGEST = (0, 1, 2, 3, 5, 10)
_LENGTHS = ("no answer", "1 token", "2 tokens", "3 tokens", "4-5 tokens", "6-10 tokens", "11+ tokens")


class BuiltIn(NamedTuple):
    """How to get each question's value, and the order in which values are shown."""

    values: Callable[["Result"], list[str]]
    order: Sequence[str]


def _question_words(result: "Result") -> list[str]:
    if (name := question_column(result.table.columns)) is None:
        raise InputError(
            "Slicing by question_word needs a column named 'question' in the gold. "
            "A file or stream keeps a long one only if keep= names it."
        )
    asking, auxiliary = re.compile(_ASKING).search, re.compile(_AUXILIARY).match

    def word(question: str) -> str:
        if auxiliary(question):
            return "yes/no"
        return _SAME_AS.get(found[0], found[0]) if (found := asking(question)) else "other"

    return [word(str(question).lower()) for question in result.table.columns[name]]


def _answer_lengths(result: "Result") -> list[str]:
    """By the first reference, so that a question is in the same slice for every system."""
    scorer = result.scorer
    firsts: list[Any] = [
        choices[0] if choices else "" for choices in map(scorer.select, result.column("references"))
    ]
    if scorer.profile.compare_spans:
        tokens: Iterable[Sequence[str]] = map(scorer.tokens, firsts)
    else:
        tokens = map(scorer.profile.tokenizer, map(scorer.normalize_all(firsts).__getitem__, firsts))
    return [
        _LENGTHS[bisect_left(_LONGEST, max(len(found), has_answer))]
        for found, has_answer in zip(tokens, result.answerable, strict=True)
    ]


_BUILT_IN = {
    "question_word": BuiltIn(_question_words, _WORDS),
    "answer_length": BuiltIn(_answer_lengths, _LENGTHS),
    "error_kind": BuiltIn(error_kinds, (CORRECT, *KINDS)),
}


def built_in(name: str, columns: Iterable[str]) -> BuiltIn | None:
    """The built-in column of this name, unless an input has one of its own."""
    found = _BUILT_IN.get(canonical(name))
    return None if found is None or canonical(name) in map(canonical, columns) else found
