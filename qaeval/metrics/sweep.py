"""The threshold sweep: what has been gained once every row up to a score is let in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Sweep(NamedTuple):
    thresholds: NDArray[np.float64]
    counts: NDArray[np.intp]
    totals: list[NDArray[np.float64]]


def sweep(
    scores: ArrayLike, gains: Sequence[ArrayLike], *, start: float = 0, split_ties: bool = False
) -> Sweep:
    """Visit rows by rising score, and total each series of gains from `start`.

    Tied rows move together, so that a threshold reproduces its totals. `split_ties` stops after
    every row instead, in the order given, as the official SQuAD 2.0 and MKQA scorers do.
    """
    values = np.asarray(scores, dtype=np.float64)
    order = np.argsort(values, kind="stable" if split_ties else None)
    values = values[order]
    is_stop = np.ones(len(values), dtype=bool)
    if not split_ties:
        is_stop[:-1] = values[1:] != values[:-1]
    stops = np.flatnonzero(is_stop)
    totals = []
    for series in gains:
        visited = np.asarray(series)[order].astype(np.float64, copy=False)
        visited[:1] += start
        totals.append(np.cumsum(visited)[stops])
    return Sweep(values[stops], stops + 1, totals)
