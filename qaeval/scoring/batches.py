"""Scores aligned columns a batch at a time, in this process or in several."""

import os
import struct
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, starmap
from typing import Any

from qaeval.errors import InputError
from qaeval.metrics.fscore import SCORE_NAMES
from qaeval.profiles.containment import contains_all
from qaeval.profiles.scorer import Scorer
from qaeval.readers.columns import in_arrow
from qaeval.readers.table import Column
from qaeval.runtime import collection_paused, with_progress
from qaeval.scoring.settings import Settings

# Small enough that a batch's strings stay in the processor's cache.
_BATCH_ROWS = 2048
_WORKER_ROWS = 8 * _BATCH_ROWS
_WORTH_IMPORTING_ARROW = 200_000

_pack = struct.Struct(f"{len(SCORE_NAMES)}d").pack


class _Scored:
    def __init__(self, packed: bytes, contains: list[float]) -> None:
        self.packed, self.contains = packed, contains

    def __len__(self) -> int:
        return len(self.packed) // (8 * len(SCORE_NAMES))


def score_columns(
    settings: Settings, predictions: Column, references: Column, memo: dict[str, str] | None = None
) -> "dict[str, array[float]]":
    contains, workers = settings.contains, settings.workers
    is_large = len(predictions) >= (_BATCH_ROWS if in_arrow(references) else _WORTH_IMPORTING_ARROW)
    is_parallel = workers > 1 and len(predictions) > _WORKER_ROWS
    scorer = partial(Scorer, settings.profile, settings.beta, None if is_parallel else memo)
    score, slices = (
        partial(_score, scorer, contains, is_large),
        _slices(predictions, references, _WORKER_ROWS),
    )
    scored = _in_processes(score, slices, workers) if is_parallel else starmap(score, slices)
    columns = {name: array("d") for name in [*SCORE_NAMES, *(["contains"] if contains else [])]}
    for batch in with_progress(scored, "scoring", len(predictions)):
        values = array("d", batch.packed)
        for offset, name in enumerate(SCORE_NAMES):
            columns[name] += values[offset :: len(SCORE_NAMES)]
        if contains:
            columns["contains"].extend(batch.contains)
    return columns


def _slices(predictions: Column, references: Column, size: int) -> Iterator[tuple[Column, Column]]:
    for start in range(0, len(predictions), size):
        yield predictions[start : start + size], references[start : start + size]


def _score(
    make_scorer: Callable[[], Scorer], contains: bool, is_large: bool, predictions: Column, references: Column
) -> _Scored:
    scorer = make_scorer()

    def batches() -> Iterator[tuple[list[Any], list[Any]]]:
        return ((list(ours), list(theirs)) for ours, theirs in _slices(predictions, references, _BATCH_ROWS))

    with collection_paused():
        packed = None
        if is_large and scorer.compares_plain_words:
            from qaeval.scoring.columnar import score_columnar

            packed = score_columnar(scorer, predictions, references)
        if packed is None:
            packed = b"".join(starmap(_pack, chain.from_iterable(starmap(scorer.score_all, batches()))))
        found = [value for batch in batches() for value in contains_all(scorer, *batch)] if contains else []
    return _Scored(packed, found)


def _start_worker() -> None:
    import multiprocessing
    import signal
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    # Only the parent answers an interrupt, by shutting the pool down.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _in_processes(
    score: Callable[[Column, Column], _Scored], slices: Iterable[tuple[Column, Column]], workers: int
) -> Iterator[_Scored]:
    import pickle
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    try:
        pickle.dumps(score)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise InputError(
            "The profile cannot be sent to workers. "
            "Define its functions at the top level of a module, or use workers=1."
        ) from None
    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    running: deque[Future[_Scored]] = deque()
    try:
        for predictions, references in slices:
            running.append(pool.submit(score, predictions, references))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor:
        raise ChildProcessError("A worker died, perhaps for lack of memory. Try fewer workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)
