"""The steps of the official scorers, which follow Python's `str` and `re`."""

import re
import string

from qaeval.text.step import SEPARATOR, Step, joinable, substitution

_PUNCTUATION = string.punctuation.encode()


def _delete_ascii_punctuation(text: str) -> str:
    # Bytes translate fastest, and no byte of a longer UTF-8 sequence is ASCII.
    return (
        text.encode("utf-8", "surrogatepass").translate(None, _PUNCTUATION).decode("utf-8", "surrogatepass")
    )


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


def _collapse_whitespace_joined(texts: str) -> str:
    return _collapse_whitespace(texts).replace(" " + SEPARATOR, SEPARATOR).replace(SEPARATOR + " ", SEPARATOR)


def replace_with_space(marks: str) -> Step:
    """A step that turns each of these characters into a space."""
    step = substitution("marks to spaces", f"[{re.escape(marks)}]", " ")
    return Step(step.name, step.function) if SEPARATOR in marks else step


lowercase = joinable("lower-case", str.lower)
delete_ascii_punctuation = joinable("delete ASCII punctuation", _delete_ascii_punctuation)
collapse_whitespace = Step("collapse white space", _collapse_whitespace, _collapse_whitespace_joined)
