"""One-to-one pairing."""

from collections.abc import Sequence


def best_pairing(weights: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    """The (row, column) pairs of positive weight with the largest total, in row order."""
    pairs = [
        (row, values.index(top)) for row, values in enumerate(weights) if (top := max(values, default=0)) > 0
    ]
    # Where no two rows want the same column, each has its best, and SciPy need not be loaded.
    if len({column for _, column in pairs}) == len(pairs):
        return pairs
    if len(weights[0]) == 1:
        return [max(pairs, key=lambda pair: weights[pair[0]][0])]
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(weights, maximize=True)
    solved = zip(rows.tolist(), columns.tolist(), strict=True)
    return [(row, column) for row, column in solved if weights[row][column] > 0]
