"""A closed-form 95% interval for a mean of scores between 0 and 1."""

import math
from collections.abc import Sequence
from operator import mul

_Z = 1.959963984540054


def _t_quantile(freedom: int) -> float:
    """Student's 97.5% point, by Cornish-Fisher expansion: SciPy takes longer to import than we to score."""
    if freedom < 4:
        return (12.706205, 4.302653, 3.182446)[freedom - 1]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def mean_interval(sums: Sequence[float], sizes: Sequence[float]) -> tuple[float, float]:
    """The interval for sum(sums) / sum(sizes), where each pair describes one independent cluster.

    It is Wilson's interval at the sample size that the cluster-robust variance implies,
    so it stays inside 0 to 1 and keeps a width when every score is 0 or 1.
    """
    clusters, total = len(sums), math.fsum(sizes)
    if clusters < 2:
        return 0.0, 1.0
    mean = math.fsum(sums) / total
    residuals = [value - mean * size for value, size in zip(sums, sizes, strict=True)]
    variance = clusters / (clusters - 1) * math.fsum(map(mul, residuals, residuals)) / total**2
    effective = mean * (1 - mean) / variance if variance > 1e-24 and 0 < mean < 1 else clusters
    widening = _t_quantile(clusters - 1) ** 2 / effective
    centre = (mean + widening / 2) / (1 + widening)
    margin = math.sqrt(max(0.0, widening * mean * (1 - mean)) + widening**2 / 4) / (1 + widening)
    return max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))
