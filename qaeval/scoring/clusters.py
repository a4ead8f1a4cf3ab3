"""Which questions belong together, and so are not independent of each other."""

from collections.abc import Sequence
from typing import NamedTuple

from qaeval.readers.gather import PASSAGE_KEY, passage_column
from qaeval.readers.names import canonical
from qaeval.readers.table import Column, Table

# With fewer, the variance between clusters is itself too uncertain to use.
FEWEST_CLUSTERS = 20


class Clusters(NamedTuple):
    """`labels` numbers each row's cluster from 0. It is None where every question stands alone."""

    unit: str
    size: int
    labels: Sequence[int] | None = None

    def totals(self, values: Sequence[float]) -> Sequence[float]:
        if self.labels is None:
            return values
        totals = [0.0] * self.size
        for label, value in zip(self.labels, values, strict=True):
            totals[label] += value
        return totals


def clusters_of(unit: str, keys: Column) -> Clusters:
    numbers: dict[str, int] = {}
    labels = [numbers.setdefault(key, len(numbers)) for key in map(str, keys)]
    return Clusters(unit, len(numbers), labels)


def default_clusters(table: Table) -> Clusters:
    """By article where there are enough, else by passage, else by question."""
    article = next((name for name in table.columns if canonical(name) == "title"), None)
    for unit, name in (("article", article), ("passage", passage_column(table.columns) or PASSAGE_KEY)):
        if name is not None and name in table.columns:
            clusters = clusters_of(unit, table.columns[name])
            if FEWEST_CLUSTERS <= clusters.size < table.size:
                return clusters
    return Clusters("question", table.size)
