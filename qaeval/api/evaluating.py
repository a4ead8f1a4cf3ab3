"""Scores for a data set."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from qaeval.api.evaluator import Evaluator, refuse_gold_as_predictions
from qaeval.api.options import Options
from qaeval.benchmarks.table import family
from qaeval.errors import InputError
from qaeval.runtime import collection_paused
from qaeval.scoring.inputs import Reading
from qaeval.scoring.result import Result


def evaluate(
    table: Any = None,
    *,
    predictions: Any = None,
    references: Any = None,
    no_answer_scores: Any = None,
    **options: Unpack[Options],
) -> Result:
    """Score `predictions` against `references`, or one `table` that holds both.

    Each is a path, a list, a mapping by id, a generator, a data frame, an Arrow table or a
    Hugging Face data set. The usual options are `profile`, `overlap`, `beta`, `missing` and
    `workers`; docs/reference.md describes them all.
    """
    if (table is None) == (references is None) or (predictions is None) != (references is None):
        raise InputError("Give predictions= and references=, or one table that holds both.")
    with collection_paused():
        try:
            evaluator = Evaluator(
                references if table is None else table, options, holds_predictions=table is not None
            )
        except InputError:
            # Predictions read as gold fail in many ways, none of which names the cause.
            if isinstance(predictions, str | os.PathLike) and os.path.isfile(predictions):
                refuse_gold_as_predictions(Reading().open(predictions, "predictions"))
            raise
        return evaluator.score(predictions, no_answer_scores)


def macro_average(results: Iterable[Result] | Mapping[Any, Result]) -> dict[str, float]:
    """The unweighted mean of one benchmark's official outputs, as over the languages of XQuAD or MKQA."""
    results = list(results.values() if isinstance(results, Mapping) else results)
    if len({family(result.settings.benchmark) for result in results}) != 1:
        raise InputError("A macro average needs one or more results, all of the same benchmark.")
    return results[0].settings.benchmark.average([result.official() for result in results])
