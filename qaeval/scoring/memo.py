"""What scoring one system leaves for the next, on the same gold and by the same rules."""

from array import array
from itertools import count, filterfalse

from qaeval.readers.columns import take
from qaeval.readers.table import Column
from qaeval.scoring.batches import score_columns
from qaeval.scoring.settings import Settings


class Memo:
    """Systems mostly give the same answers, so each answer to a question is scored once."""

    def __init__(self) -> None:
        self._normalized: dict[str, str] = {}
        # Where in `_scores` each pair of a row and a prediction is.
        self._places: dict[tuple[int, object], int] = {}
        self._scores: dict[str, array[float]] = {}

    def score_columns(
        self, settings: Settings, predictions: Column, references: Column
    ) -> "dict[str, array[float]]":
        keys = list(enumerate(predictions))
        if fresh := list(filterfalse(self._places.__contains__, keys)):
            rows, answers = map(list, zip(*fresh, strict=True))
            scored = score_columns(settings, answers, take(references, rows), self._normalized)
            for metric, values in scored.items():
                self._scores.setdefault(metric, array("d")).extend(values)
            self._places.update(zip(fresh, count(len(self._places))))
        places = list(map(self._places.__getitem__, keys))
        return {metric: array("d", [values[at] for at in places]) for metric, values in self._scores.items()}
