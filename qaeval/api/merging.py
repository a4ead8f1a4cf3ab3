"""Scores for a data set that comes in batches or shards."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sized
from typing import Any, Unpack

from qaeval.api.evaluator import Evaluator
from qaeval.api.options import Options, split_options
from qaeval.api.resolving import resolve
from qaeval.api.synonyms import with_synonyms
from qaeval.errors import InputError
from qaeval.readers import cells
from qaeval.readers.columns import take
from qaeval.readers.gather import column_at, gather
from qaeval.readers.table import Column, Source, Table
from qaeval.readers.values import read_ids
from qaeval.runtime import collection_paused
from qaeval.scoring.inputs import Reading, id_paths
from qaeval.scoring.merging import merge_results
from qaeval.scoring.result import Result
from qaeval.scoring.settings import Settings


class Accumulator:
    """Scores batches as they come. It takes the options of `evaluate`, and needs a `profile`."""

    def __init__(self, **options: Unpack[Options]) -> None:
        batch_settings(options)
        self._options = options
        self._parts: list[Result] = []

    def add(
        self,
        table: Any = None,
        *,
        predictions: Any = None,
        references: Any = None,
        no_answer_scores: Any = None,
    ) -> Result | None:
        """Score a batch, given as to `evaluate`, and keep its rows. Returns its Result, if it has rows."""
        if (table is None) == (references is None) or (predictions is None) != (references is None):
            raise InputError("Give predictions= and references=, or one table that holds both.")
        sides = [references if table is None else table, predictions, no_answer_scores]
        try:
            parts = [score_batch(self._options, *sides)]
        except InputError:
            # Only what is in memory can be read again.
            if not all(
                side is None or (isinstance(side, Sized) and not isinstance(side, str)) for side in sides
            ):
                raise
            if len(batches := _without_repeats(sides, split_options(self._options)[0])) == 1:
                raise
            parts = [score_batch(self._options, *batch) for batch in batches]
        self._parts += parts
        if len(parts) > 1:
            return merge_results(parts, drop_repeats=True, in_order=True)
        return parts[0] if parts else None

    def result(self, *, drop_repeats: bool = False) -> Result:
        """The Result of every batch so far. `drop_repeats` is as for `merge`."""
        with collection_paused():
            return merge_results(self._parts, drop_repeats=drop_repeats, in_order=True)


def _without_repeats(sides: list[Any], reading: Reading) -> list[list[Source | None]]:
    """A batch as the fewest in which no id repeats, so that merging decides on repeats."""
    sources = [None if side is None else reading.open(side, "the batch") for side in sides]
    tables = [None if source is None else gather(source, source.columns) for source in sources]
    if not any(tables):
        return []
    turns = [_turns(table, reading) if table else [] for table in tables]
    most = max(turns, key=lambda each: max(each, default=0))

    def part(table: Table, own: list[int], turn: int) -> Source:
        # A side without ids is in step with the others, and one without repeats serves each turn.
        own = own or (most if len(most) == table.size else [0] * table.size)
        wanted = min(turn, max(own, default=0))
        rows = [row for row, each in enumerate(own) if each == wanted]
        return Source(
            Table(table.name, {name: take(column, rows) for name, column in table.columns.items()}, len(rows))
        )

    return [
        [None if table is None else part(table, own, turn) for table, own in zip(tables, turns, strict=True)]
        for turn in range(max(most, default=0) + 1)
    ]


def _turns(table: Table, reading: Reading) -> list[int]:
    """For each row, how many earlier ones have its id."""
    seen, turns = Counter[str](), []
    for key in zip(*(column_at(table, path) for path in id_paths(Source(table), None, reading)), strict=True):
        turns.append(seen[str(key)])
        seen[str(key)] += 1
    return turns


def merge(
    results: Iterable[Result | Accumulator] | Mapping[Any, Result],
    *,
    drop_repeats: bool = False,
    order: Iterable[object] | None = None,
) -> Result:
    """The Result that one run over all the parts' rows would have given.

    `drop_repeats` keeps the first row of each id, where a distributed sampler has padded the shards.
    `order` lists the ids in that run's order, which decides ties between no-answer scores.
    """
    if isinstance(results, Result | Accumulator):
        raise InputError("merge takes a list of results, even of one.")
    parts: list[Result] = []
    for given in results.values() if isinstance(results, Mapping) else results:
        if not isinstance(given, Result | Accumulator):
            raise InputError(f"merge takes Results and Accumulators, and was given {cells.kind_of(given)}.")
        parts += given._parts if isinstance(given, Accumulator) else [given]
    with collection_paused():
        return merge_results(parts, drop_repeats=drop_repeats, order=None if order is None else _ids(order))


def _ids(order: Iterable[object]) -> Column | None:
    ids = list(order)
    return read_ids(Table("order", {"id": ids}, len(ids)), ["id"])


def batch_settings(options: Options) -> Settings:
    """Check options before the first batch. A profile chosen from the gold would differ between batches."""
    if options.get("profile") is None:
        raise InputError(
            "One batch cannot tell which rules the whole data set needs. Name them with profile=."
        )
    settings = resolve(options["profile"], options.get("overlap"))._replace(**split_options(options)[1])
    if (synonyms := options.get("synonyms")) is None:
        return settings
    return settings._replace(profile=with_synonyms(settings.profile, synonyms))


def score_batch(options: Options, gold: Any, predictions: Any = None, no_answer_scores: Any = None) -> Result:
    """Score rows that may all be unanswerable. Without `predictions`, the gold's table holds them."""
    with collection_paused():
        evaluator = Evaluator(gold, options, holds_predictions=predictions is None, is_batch=True)
        return evaluator.score(predictions, no_answer_scores)
