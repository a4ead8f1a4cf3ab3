"""How things are timed and shown."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple


class Skipped(Exception):
    """A section's data or peer is not here."""


class Row(NamedTuple):
    """Seconds for qaeval and its peer. A target of 1/3 means at most three times the peer's time."""

    work: str
    ours: float
    peer: float
    target: float | None = None
    against: str = "baseline"
    note: str = ""


def fastest(*jobs: Callable[[], object], rounds: int = 5, calls: int = 1) -> list[float]:
    """Each job's best seconds per call. The jobs take turns, so that a busy moment falls on all alike."""
    best = [math.inf] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            for _ in range(calls):
                job()
            best[index] = min(best[index], (time.perf_counter() - start) / calls)
    return best


def _duration(seconds: float) -> str:
    scale, unit = next(
        pair for pair in [(1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")] if seconds * pair[0] >= 1
    )
    return f"{seconds * scale:.3g} {unit}" if seconds * scale < 999 else f"{seconds * scale:.0f} {unit}"


def render(rows: Iterable[Row]) -> Iterator[str]:
    for index, row in enumerate(rows):
        if index == 0:
            yield "| Work | qaeval | Against | Its time | Ratio | Target |"
            yield "| :-- | --: | :-- | --: | --: | --: |"
        ratio, target = row.peer / row.ours, ""
        is_cost = row.target is not None and row.target < 1
        if row.target is not None:
            target = f"≤ {1 / row.target:g}×" if is_cost else f"{row.target:g}×"
            target += "" if ratio >= row.target else " MISSED"
        shown = f"{1 / ratio:.2f}× the time" if is_cost else f"{ratio:.1f}×"
        work = f"{row.work} ({row.note})" if row.note else row.work
        cells = [work, _duration(row.ours), row.against, _duration(row.peer), shown, target]
        yield f"| {' | '.join(cells)} |"
