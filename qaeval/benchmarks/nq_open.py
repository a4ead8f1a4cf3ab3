"""NQ-open: accuracy after NFD, with the question's text as its id."""

from typing import Any

from qaeval.benchmarks.squad import SQUAD
from qaeval.readers.layouts import Layout
from qaeval.readers.names import ID, candidates
from qaeval.scoring.benchmark import Benchmark
from qaeval.scoring.result import Result
from qaeval.text.folding import decompose

_KEYED_BY_QUESTION = Layout(
    "NQ-open's layout",
    lambda source: source.has("question") and not candidates(source.columns, ID),
    id_column="question",
    distinctive=False,
)


class NqOpen(Benchmark):
    profile = SQUAD.replace(name="nq-open", steps=[decompose, *SQUAD.steps])
    description = "NQ-open: accuracy, keyed by the question."
    gold_layouts = (_KEYED_BY_QUESTION,)
    metrics = ("exact_match",)

    def official(self, result: Result) -> dict[str, Any]:
        correct = int(sum(result.scores["exact_match"]))
        counts = {"missing_predictions": result.missing, "num_correct": correct, "num_total": result.count}
        return {**counts, "accuracy": correct / result.count}
