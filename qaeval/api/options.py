"""The options of `evaluate`, and of whatever scores as it does."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypedDict

from qaeval.api.resolving import ProfileLike
from qaeval.errors import InputError, listed, quoted
from qaeval.metrics.fscore import check_beta
from qaeval.metrics.overlap import Overlap
from qaeval.profiles.profile import check_choice
from qaeval.readers.sources import Part
from qaeval.scoring.inputs import Reading
from qaeval.scoring.settings import Missing, Settings
from qaeval.text.replies import finder


class Options(TypedDict, total=False):
    """docs/reference.md describes each, with its default."""

    profile: ProfileLike | None
    overlap: Overlap | None
    synonyms: Any
    beta: float
    missing: Missing
    no_answer_threshold: float | None
    extract: str | Sequence[str]
    abstain: str | Sequence[str]
    contains: bool
    workers: int
    id_column: str | Sequence[str] | None
    prediction_column: str | None
    reference_column: str | Sequence[str] | None
    no_answer_column: str | None
    keep: str | Sequence[str]
    config: str | None
    split: str | None
    streaming: bool


def split_options(options: Options) -> tuple[Reading, dict[str, Any]]:
    """Check the options, and part those of reading from the fields of Settings."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(
            f"Unknown option {listed(unknown)}. The options are {listed(Options.__annotations__, 40)}."
        )
    given: dict[str, Any] = {
        name: _CHECKS[name](value) if name in _CHECKS else value
        for name, value in options.items()
        if value is not None and name not in ("profile", "overlap")
    }
    part, reading, settings = (
        {name: value for name, value in given.items() if name in kind._fields}
        for kind in (Part, Reading, Settings)
    )
    return Reading(**reading, part=Part(**part)), settings


def _strings(name: str, given: Any) -> tuple[str, ...]:
    values = tuple(given) if isinstance(given, list | tuple | set) else (given,)
    if not all(isinstance(value, str) for value in values):
        raise InputError(f"{name} must be a string or a list of strings.")
    return values


def _extract(given: Any) -> tuple[str, ...]:
    names = _strings("extract", given)
    for name in names:
        finder(name)
    return names


def _missing(given: Any) -> Any:
    check_choice("missing", given, Missing)
    return given


def _threshold(given: Any) -> float:
    if not hasattr(given, "__float__") or math.isnan(given):
        raise InputError(f"The no-answer threshold must be a number, not {quoted(given)}.")
    return float(given)


def _workers(given: Any) -> int:
    if not isinstance(given, int) or given < 1:
        raise InputError(f"workers must be a whole number from 1, not {quoted(given)}.")
    return given


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "beta": check_beta,
    "missing": _missing,
    "no_answer_threshold": _threshold,
    "extract": _extract,
    "abstain": partial(_strings, "abstain"),
    "id_column": partial(_strings, "id_column"),
    "reference_column": partial(_strings, "reference_column"),
    "keep": partial(_strings, "keep"),
    "workers": _workers,
}
