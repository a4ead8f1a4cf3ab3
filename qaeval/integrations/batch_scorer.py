"""A scorer for `datasets.Dataset.map` and Ray Data's `map_batches`."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from qaeval.api.merging import batch_settings, score_batch
from qaeval.api.options import Options, split_options
from qaeval.errors import InputError
from qaeval.readers.columns import is_instance
from qaeval.readers.gather import gather, passage_column, short_columns
from qaeval.readers.table import Source
from qaeval.scoring.merging import merge_results
from qaeval.scoring.result import Result


class BatchScorer:
    """Adds a column for each metric to a batch that holds predictions and references.

    It takes the options of `evaluate`, and needs a `profile`. Calls leave it unchanged, and its signature
    is part of its pickle, so `datasets` reuses a cached `map` exactly when the scores would be the same.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self.signature = batch_settings(options).signature
        self._options = options

    def __repr__(self) -> str:
        return f"BatchScorer({self.signature!r})"

    def __call__(self, batch: Any) -> Any:
        import numpy as np

        if is_instance(batch, "datasets.formatting.formatting", "LazyRow"):
            raise InputError("A BatchScorer takes batches. Give map batched=True.")
        # `datasets` keeps a lazy batch's columns itself, and its Arrow table spares converting them.
        is_lazy = is_instance(batch, "datasets.formatting.formatting", "LazyBatch")
        result = score_batch(self._options, batch.pa_table if is_lazy else batch)
        scores = {metric: np.asarray(values, dtype=np.float64) for metric, values in result.scores.items()}
        if isinstance(batch, Mapping):
            return scores if is_lazy else {**batch, **scores}
        if is_instance(batch, "pandas", "DataFrame"):
            return batch.assign(**scores)
        if is_instance(batch, "polars", "DataFrame"):
            return batch.with_columns(**scores)
        if not is_instance(batch, "pyarrow", "Table"):
            raise InputError("A batch is a mapping of columns, an Arrow table or a data frame.")
        batch = batch.drop_columns([metric for metric in scores if metric in batch.column_names])
        for metric, values in scores.items():
            batch = batch.append_column(metric, [values])
        return batch

    def totals(self, dataset: Any) -> dict[str, Any]:
        """Score a Ray Dataset and merge its blocks on the cluster. Only the summary comes to the driver.

        It is that of `Result.to_dict`, with the official scorer's output under `official` if there is one.
        """
        parts = dataset.map_batches(self._score_block, batch_size=None, batch_format="pyarrow")
        reduced = parts.repartition(1).map_batches(_merge_blocks, batch_size=None, batch_format="pyarrow")
        # Ties between no-answer scores are broken by the order of the rows.
        execution = reduced.context.execution_options
        was_ordered, execution.preserve_order = execution.preserve_order, True
        try:
            rows = reduced.take_all()
        finally:
            execution.preserve_order = was_ordered
        if not rows:
            raise InputError("The data set has no rows, so there is nothing to score.")
        summary: dict[str, Any] = pickle.loads(rows[0]["pickled"])
        return summary

    def _score_block(self, block: Any) -> Any:
        result = score_batch(self._options, block)
        return _pickled(_without_long_columns(result, split_options(self._options)[0].keep))


def _without_long_columns(result: Result, keep: Sequence[str]) -> Result:
    """Keep what a streamed file would, so that passages do not cross the network."""
    source = Source(result.table, lambda _: iter([result.table]))
    own = [name for name in source.columns if name.startswith("<")]
    needed = [name for name in (*result.settings.benchmark.needs, *keep) if name in source.columns]
    short = [name for name in short_columns(source) if name != passage_column(source.columns)]
    return replace(result, table=gather(source, ["id", "prediction", "references", *own, *needed, *short]))


def _merge_blocks(parts: Any) -> Any:
    result = merge_results([pickle.loads(part.as_py()) for part in parts["pickled"]], in_order=True)
    return _pickled(result.to_dict() | ({} if result.why_unofficial else {"official": result.official()}))


def _pickled(value: object) -> Any:
    import pyarrow as pa

    # Ray's own pickler, unlike Python's, can send a profile whose steps a script or a notebook defines.
    from ray import cloudpickle

    return pa.table({"pickled": pa.array([cloudpickle.dumps(value)], pa.large_binary())})
