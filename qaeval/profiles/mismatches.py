"""Critical mismatches: where an answer overlaps its reference, yet differs in what F1 hardly weighs."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from qaeval.metrics.fscore import F1
from qaeval.profiles.scorer import Scorer
from qaeval.runtime import lazy_pattern
from qaeval.text.clinical.markers import candidates, differing_kinds, find_markers

_DIGITS = lazy_pattern(r"\d+")
_MARKS = lazy_pattern(r"[\W_]+")


def critical_mismatches(
    scorer: Scorer, prediction: Any, references: Sequence[Any], normalize: Callable[[Any], str] | None = None
) -> list[str]:
    """The kinds in which a prediction differs from its closest reference; of several as close, the fewest."""
    normalize = normalize or cast(Callable[[Any], str], scorer.normalize)
    ours = normalize(prediction)
    theirs: dict[Any, str] = {reference: normalize(reference) for reference in scorer.select(references)}
    distinct = set(theirs.values())
    if all(map(candidates(ours).__eq__, map(candidates, distinct))):
        return []
    if not (closest := _closest(scorer, ours, distinct)):
        return []
    markers = find_markers(prediction, ours)
    found = [differing_kinds(markers, find_markers(*each)) for each in theirs.items() if each[1] in closest]
    return found[0] if len(found) == 1 else min(found, key=lambda kinds: (len(kinds), kinds))


def _closest(scorer: Scorer, prediction: str, references: set[str]) -> list[str]:
    """The normalized references with the best F1, if the prediction overlaps one and equals none."""
    if not prediction or prediction in references:
        return []
    tokenize = scorer.profile.tokenizer
    tokens = set(tokenize(prediction))
    sharing = [reference for reference in references if not tokens.isdisjoint(tokenize(reference))]
    if len(sharing) > 1:
        scores = [each[F1] for each in scorer.compare(prediction, sharing)]
        best = max(scores)
        return [reference for reference, f1 in zip(sharing, scores, strict=True) if f1 == best]
    if sharing:
        return sharing
    # 22.1 and 221 share no token, yet one is plainly a slip for the other.
    bare = _MARKS.sub("", prediction).lower()
    slips = [reference for reference in references if reference and _MARKS.sub("", reference).lower() == bare]
    # So is one code for another that differs only in its digits, as T1N2 and T2N1 do.
    shape = _DIGITS.sub("0", prediction)
    return slips or [each for each in references if each[:1].isalpha() and _DIGITS.sub("0", each) == shape]
