"""Scores for a data set that comes in batches or shards."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from qaeval.api.evaluator import Evaluator
from qaeval.api.options import Options, split_options
from qaeval.api.resolving import resolve
from qaeval.api.synonyms import with_synonyms
from qaeval.errors import InputError
from qaeval.readers import cells
from qaeval.readers.table import Column, Table
from qaeval.readers.values import read_ids
from qaeval.runtime import collection_paused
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
    ) -> Result:
        """Score a batch, given as to `evaluate`, and keep its rows. Returns the batch's own Result."""
        if (table is None) == (references is None) or (predictions is None) != (references is None):
            raise InputError("Give predictions= and references=, or one table that holds both.")
        gold = references if table is None else table
        self._parts.append(score_batch(self._options, gold, predictions, no_answer_scores))
        return self._parts[-1]

    def result(self) -> Result:
        """The Result of every batch so far."""
        with collection_paused():
            return merge_results(self._parts, in_order=True)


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
