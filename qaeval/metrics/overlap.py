"""How many tokens two answers share."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal

from qaeval.metrics.fscore import ZERO, Scores, from_counts

Overlap = Literal["multiset", "set"]


def overlap_scores(
    predicted: Sequence[Hashable], references: Iterable[Sequence[Hashable]], multiset: bool, beta: float
) -> list[Scores]:
    """Score predicted tokens against each reference's tokens. Exact match is left at 0."""
    distinct = set(predicted)
    size = len(predicted) if multiset else len(distinct)
    repeats = size > len(distinct)
    scores = []
    for expected in references:
        common = distinct.intersection(expected)
        if not common:
            scores.append(ZERO)
        elif not multiset:
            scores.append(from_counts(len(common), size, len(set(expected)), beta))
        elif repeats and len(set(expected)) < len(expected):
            scores.append(from_counts(_count_shared(common, predicted, expected), size, len(expected), beta))
        else:
            scores.append(from_counts(len(common), size, len(expected), beta))
    return scores


def _count_shared(common: set[Hashable], predicted: Sequence[Hashable], expected: Sequence[Hashable]) -> int:
    unused = dict.fromkeys(common, 0)
    for token in predicted:
        if token in unused:
            unused[token] += 1
    shared = 0
    for token in expected:
        if unused.get(token):
            unused[token] -= 1
            shared += 1
    return shared


def token_difference(
    predicted: Sequence[str], expected: Sequence[str], multiset: bool
) -> tuple[list[str], list[str], list[str]]:
    """The shared tokens, those that the prediction misses, and its extra ones."""
    ours, theirs = (Counter(side if multiset else dict.fromkeys(side, 1)) for side in (predicted, expected))
    return (
        list((ours & theirs).elements()),
        list((theirs - ours).elements()),
        list((ours - theirs).elements()),
    )


def contains_run(predicted: Sequence[str], expected: Sequence[str]) -> bool:
    """Whether the expected tokens stand in the predicted ones, whole, adjacent and in order."""
    edge = "\n\0"
    return bool(expected) and edge + edge.join(expected) + edge in edge + edge.join(predicted) + edge
