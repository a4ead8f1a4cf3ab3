"""Critical mismatches for each question, and the exact matches that hide one."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, compress
from operator import gt, not_
from typing import TYPE_CHECKING, Any

from qaeval.metrics.fscore import EXACT_MATCH
from qaeval.profiles.clinical import CLINICAL
from qaeval.profiles.profile import Answer
from qaeval.profiles.scorer import Scorer
from qaeval.readers.columns import hold, take
from qaeval.readers.table import LazyColumns
from qaeval.runtime import collection_paused, lazy_pattern
from qaeval.text.clinical import KINDS

if TYPE_CHECKING:
    from qaeval.scoring.result import Result

ANY_MISMATCH = "critical_mismatch"
MISMATCH_BY_KIND = {kind: f"{kind}_mismatch" for kind in KINDS}
MISMATCHES = (ANY_MISMATCH, *MISMATCH_BY_KIND.values())

_BATCH_ROWS = 2048
_NUMBER_OR_SIGN = frozenset(["number", "sign", "comparator"])
# Wider than what counts: answers that agree in all of these need no closer look.
_SIGNS = "-+<>~±‐‑‒–—"
_VALUE_CHARACTER = lazy_pattern(rf"[{_SIGNS}\d]")
_VALUE_PARTS = lazy_pattern(rf"\.?\d(?:[^\w\s]*+\d)*+|[{_SIGNS}]=?")
_DECIMAL_ZEROS = lazy_pattern(r"(?<=\d)\.0++(?!\d)|(\.\d*?[1-9])0++(?!\d)")


def direction(metric: str) -> int:
    """1 if a higher score is better, and -1 if a lower one is."""
    return -1 if metric in MISMATCHES else 1


def with_mismatches(result: "Result", declined: Sequence[bool] | None) -> Mapping[str, Sequence[float]]:
    """The result's scores, and flags of 0 or 1 that are worked out when one is first read."""
    flags = cache(lambda: _flags(result, declined))
    scores = result.scores
    return LazyColumns([*scores, *MISMATCHES], lambda name: scores[name] if name in scores else flags()[name])


def _batches(result: "Result", rows: Sequence[int]) -> Iterator[tuple[Sequence[int], list[Any], list[Any]]]:
    predictions, references = result.column("prediction"), result.column("references")
    for start in range(0, len(rows), _BATCH_ROWS):
        batch = rows[start : start + _BATCH_ROWS]
        yield batch, list(take(predictions, batch)), list(take(references, batch))


def _flags(result: "Result", declined: Sequence[bool] | None) -> dict[str, Sequence[float]]:
    from qaeval.profiles.mismatches import critical_mismatches

    scorer = result.scorer
    flags = {name: array("d", [0.0]) * result.count for name in MISMATCHES}
    inexact = compress(range(result.count), map(not_, result.scores["exact_match"]))
    rows = [row for row in inexact if not (declined and declined[row])]
    with collection_paused():
        for batch, predictions, references in _batches(result, rows):
            texts = [*predictions, *chain.from_iterable(map(scorer.select, references))]
            normalize = scorer.normalize_all(texts).__getitem__
            for row, prediction, choices in zip(batch, predictions, references, strict=True):
                for kind in critical_mismatches(scorer, prediction, choices, normalize):
                    flags[ANY_MISMATCH][row] = flags[MISMATCH_BY_KIND[kind]][row] = 1.0
    return dict(flags)


def count_unsafe_matches(result: "Result") -> int:
    """How many exact matches differ, in a number or a sign, from every reference that they match."""
    is_verbatim = hold(result.column("references"), result.column("prediction"))
    rows = list(compress(range(result.count), map(gt, map(bool, result.scores["exact_match"]), is_verbatim)))
    is_unsafe = partial(_is_unsafe, result.scorer)
    return sum(
        sum(map(is_unsafe, predictions, references)) for _, predictions, references in _batches(result, rows)
    )


def _is_unsafe(scorer: Scorer, prediction: Answer, references: Sequence[Answer]) -> bool:
    def text(answer: Answer) -> str:
        return answer if isinstance(answer, str) else " ; ".join(sorted(answer, key=scorer.normalize))

    if not _VALUE_CHARACTER.search("".join(map(text, [prediction, *references]))):
        return False
    ours = _value_parts(text(prediction))
    matched = [text(other) for other in set(references) if scorer.score(prediction, [other])[EXACT_MATCH]]
    if not matched or ours in map(_value_parts, matched):
        return False
    from qaeval.text.clinical.markers import differing_kinds, find_markers

    normalize = Scorer(CLINICAL).normalize
    markers, *others = (find_markers(answer, normalize(answer)) for answer in [text(prediction), *matched])
    return not any(_NUMBER_OR_SIGN.isdisjoint(differing_kinds(markers, other)) for other in others)


def _value_parts(text: str) -> list[str]:
    # A scorer that matches 5.0 with 5, as DROP's does, has read them as numbers.
    if "." in text:
        text = _DECIMAL_ZEROS.sub(r"\1", text)
    return _VALUE_PARTS.findall(text)
