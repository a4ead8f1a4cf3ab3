"""The Result: one row per question, from which every total, slice and interval is read."""

import math
from array import array
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import mul
from typing import TYPE_CHECKING, Any

from qaeval.errors import InputError, listed, option, quoted
from qaeval.metrics.fscore import SCORE_NAMES
from qaeval.metrics.intervals import RESAMPLES, check_resampling
from qaeval.metrics.naming import metric_named
from qaeval.profiles.scorer import Scorer
from qaeval.readers import cells
from qaeval.readers.columns import are_filled, take
from qaeval.readers.gather import PASSAGE_KEY, column_at
from qaeval.readers.table import Absent, Column, LazyColumns, Table
from qaeval.scoring.clusters import NO_CLUSTERS, Clusters, check_cluster_keys, clusters_of, default_clusters
from qaeval.scoring.explanation import Explanation, explain_overruled, explain_question
from qaeval.scoring.exporting import columns_of, summary_of
from qaeval.scoring.misses import error_totals
from qaeval.scoring.row_columns import ABSTAINED, MISSING
from qaeval.scoring.settings import Settings
from qaeval.scoring.slices import built_in
from qaeval.scoring.uncertainty import DEFAULT_SAMPLING, Sampling, interval_of

if TYPE_CHECKING:
    import datasets

    from qaeval.scoring.audit import Audit


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Scores from 0 to 1 for every question, with the settings that made them."""

    settings: Settings
    table: Table
    scores: Mapping[str, Sequence[float]]
    reason: str = ""
    unknown: int = 0
    skipped: int = 0
    # Why the official score cannot be had from this gold, if it cannot.
    caveat: str = ""
    notes: Sequence[str] = ()
    # The ids behind `unknown` and `skipped`. Another shard may hold their other side, so merging needs them.
    unknown_ids: Sequence[str] = ()
    skipped_ids: Sequence[str] = ()
    sampling: Sampling = DEFAULT_SAMPLING
    # The columns that came with the predictions. They can slice, but must not decide the clusters.
    system_columns: Collection[str] = ()

    @property
    def profile(self) -> str:
        return self.settings.profile.name

    @property
    def signature(self) -> str:
        return self.settings.signature

    @property
    def count(self) -> int:
        return self.table.size

    @property
    def missing(self) -> int:
        """How many gold questions had no prediction, whether they scored 0 or were skipped."""
        return self.skipped + int(sum(self.table.columns[MISSING]))

    @property
    def exact_match(self) -> float:
        return self.mean("exact_match")

    @property
    def precision(self) -> float:
        return self.mean("precision")

    @property
    def recall(self) -> float:
        return self.mean("recall")

    @property
    def f1(self) -> float:
        return self.mean("f1")

    @property
    def f_beta(self) -> float:
        return self.mean("f_beta")

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.settings.profile, self.settings.beta)

    @cached_property
    def answerable(self) -> list[bool]:
        references, select = self.column("references"), self.settings.profile.select_references
        return are_filled(list(map(select, references)) if select else references)

    @property
    def is_missing(self) -> Column:
        return self.table.columns[MISSING]

    @property
    def is_abstained(self) -> Column | None:
        """Whether each question's no-answer score is above the threshold, if there is one."""
        return self.table.columns.get(ABSTAINED)

    @cached_property
    def weights(self) -> Sequence[float] | None:
        """Each question's weight in the totals, or None if all count alike."""
        weights = self.settings.benchmark.weights(self)
        return weights if weights is not None and any(weights) else None

    @cached_property
    def clusters(self) -> Clusters:
        if (name := self.sampling.cluster) is None:
            return default_clusters(self.table, self.system_columns)
        return (
            Clusters("question", self.count) if name == NO_CLUSTERS else clusters_of(name, self.column(name))
        )

    def with_intervals(
        self,
        *,
        cluster: str | None = None,
        bootstrap: bool = False,
        resamples: int = RESAMPLES,
        seed: int = 0,
    ) -> "Result":
        """The same scores, with intervals that cluster by a column or by "none", or that are bootstrapped."""
        check_resampling(resamples, seed)
        if cluster is not None and str(cluster).lower() == NO_CLUSTERS:
            cluster = NO_CLUSTERS
        elif cluster is not None:
            check_cluster_keys(cluster, self.column(cluster))
        return replace(self, sampling=Sampling(cluster, bootstrap, int(resamples), int(seed)))

    @cached_property
    def decisions(self) -> Mapping[str, Mapping[str, Any]]:
        """The precision, recall and F1 of the benchmark's yes-or-no decisions, such as `answerability`."""
        return self.settings.benchmark.decisions(self)

    def column(self, name: str) -> Column:
        """One value per question: a score, a column of the gold or the predictions, or a built-in slice."""
        if not isinstance(name, str):
            raise InputError(f"A column is named by a string, not by a {type(name).__name__}.")
        if name in self.scores:
            return self.scores[name]
        if derived := built_in(name, self.table.columns):
            return derived.values(self)
        try:
            return column_at(self.table, name)
        except InputError as error:
            raise InputError(
                f"{error} A file or stream keeps its long columns only if keep= names them."
            ) from None

    def mean(self, metric: str) -> float:
        """A metric's total, as the benchmark aggregates it."""
        values, weights = self._metric(metric), self.weights
        if weights is None:
            return math.fsum(values) / self.count
        return math.fsum(map(mul, values, weights)) / math.fsum(weights)

    def interval(self, metric: str = "f1") -> tuple[float, float]:
        """The 95% interval of a total, with related questions clustered."""
        return interval_of(self._metric(metric), self.weights, self.clusters, self.sampling)

    def _metric(self, metric: str) -> Sequence[float]:
        if str(metric) not in self.scores and (metric := metric_named(metric)) not in self.scores:
            hint = f" Ask for it with {option('contains')}." if metric == "contains" else ""
            raise InputError(
                f"This result has no metric {quoted(metric)}; it has {listed(self.scores, 20)}.{hint}"
            )
        return self.scores[metric]

    def by(self, column: str) -> dict[Any, "Result"]:
        """A Result for each value of a column, in order of first appearance. A built-in has its own order."""
        if derived := built_in(column, self.table.columns):
            groups = self.group(derived.values(self))
            return {key: groups[key] for key in derived.order if key in groups}
        keys = [None if cell is Absent or cells.is_null(cell) else cell for cell in self.column(column)]
        if not all(isinstance(key, Hashable) for key in keys):
            raise InputError(
                f"The column {quoted(column)} holds lists or objects. Slice by a field inside it."
            )
        return self.group(keys)

    def group(self, keys: Iterable[Hashable]) -> dict[Any, "Result"]:
        """A Result for each distinct key, given one key per question."""
        groups: dict[Hashable, list[int]] = {}
        for row, key in zip(range(self.count), keys, strict=True):
            groups.setdefault(key, []).append(row)
        return {key: self.select(rows) for key, rows in groups.items()}

    def select(self, rows: Sequence[int]) -> "Result":
        """The Result of the questions at these positions."""
        if not len(rows):
            raise InputError("No questions are selected, so there is nothing to score.")
        whole = self.table.columns
        table = Table(self.table.name, LazyColumns(whole, lambda name: take(whole[name], rows)), len(rows))
        scores = {name: array("d", map(values.__getitem__, rows)) for name, values in self.scores.items()}
        only_of_the_whole: dict[str, Any] = {"unknown_ids": (), "skipped_ids": (), "notes": ()}
        return replace(self, table=table, scores=scores, unknown=0, skipped=0, **only_of_the_whole)

    def answered(self) -> "Result":
        """The Result of the questions that have a prediction."""
        return self.select(
            [row for row, is_missing in enumerate(self.table.columns[MISSING]) if not is_missing]
        )

    def explain(self, question_id: object) -> Explanation:
        """How one question was scored. Where the gold has no ids, give its position from 0."""
        try:
            key = cells.identifier(question_id)
        except cells.BadCell as problem:
            raise InputError(f"Name a question by its id: {problem}") from None
        columns, abstained = self.table.columns, self.is_abstained
        row = next((row for row, other in enumerate(columns["id"]) if str(other) == key), None)
        if row is None:
            first = listed(columns["id"], 3)
            raise InputError(f"No question has the id {quoted(key)}. The first ids are {first}.")
        prediction, references = columns["prediction"][row], columns["references"][row]
        if self.is_missing[row]:
            note = "The question has no prediction, so it scores 0."
        elif abstained and abstained[row]:
            note = "Its no-answer score is above the threshold, so it counts as an abstention."
        else:
            return explain_question(self.scorer, prediction, references)
        scores = {metric: self.scores[metric][row] for metric in SCORE_NAMES}
        return explain_overruled(self.scorer, prediction, references, scores, note)

    def errors(self) -> dict[str, dict[str, Any]]:
        """For each kind of miss, its `count`, and the part of the total F1 that it costs, `f1_lost`."""
        return error_totals(self)

    def audit(self) -> "Audit":
        """The questions whose references normalize to nothing, or whose offsets miss their text."""
        from qaeval.scoring.audit import audit_gold

        kept = self.table.columns.keys() - self.system_columns
        if PASSAGE_KEY in kept and not kept.isdisjoint(["answers", "answer_start"]):
            raise InputError("Checking offsets needs the passages. Give evaluate keep='context'.")
        return audit_gold(self)

    @property
    def why_unofficial(self) -> str | None:
        """Why these are not the benchmark's official numbers, or None if they are."""
        if not self.settings.benchmark.has_official_scorer:
            return "the profile belongs to no benchmark"
        return self.caveat or self.settings.departure

    def official(self, **options: Any) -> dict[str, Any]:
        """What the benchmark's official scorer prints, with its keys and on its scale."""
        benchmark = self.settings.benchmark
        if benchmark.has_official_scorer and (why := self.why_unofficial):
            raise InputError(f"This is not an official {benchmark.profile.name} result: {why}.")
        return benchmark.official(self, **options)

    def totals(self) -> dict[str, Any]:
        """The counts, and each metric's total and interval."""
        return {
            "count": self.count,
            "missing": self.missing,
            **{metric: self.mean(metric) for metric in self.scores},
            "intervals": {metric: list(self.interval(metric)) for metric in self.scores},
            "clusters": {"unit": self.clusters.unit, "count": self.clusters.size},
        }

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain data. It holds no question and no answer."""
        return summary_of(self)

    def to_columns(self, *others: str) -> dict[str, Column]:
        """The rows as columns: the id, the scores, the answers, and any others that are named."""
        return columns_of(self, others)

    def to_dataset(self) -> "datasets.Dataset":
        """The rows as a Hugging Face Dataset, with the inputs' other columns."""
        import datasets

        from qaeval.readers.arrow import to_arrow

        others = [name for name in self.table.columns if not name.startswith("<")]
        return datasets.Dataset(to_arrow(self.to_columns(*others)))

    def __repr__(self) -> str:
        missing = f", missing={self.missing}" if self.missing else ""
        return (
            f"Result(exact_match={self.exact_match:.4f}, f1={self.f1:.4f}, "
            f"count={self.count}{missing}, signature={self.signature!r})"
        )
