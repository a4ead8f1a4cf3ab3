"""LongBench's English QA tasks: SQuAD's F1, from one file per task that holds both sides."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from qaeval.benchmarks.parts import percentage, weights_by_column
from qaeval.benchmarks.squad import SQUAD
from qaeval.errors import InputError, listed, quoted
from qaeval.readers.layouts import Layout
from qaeval.readers.sources import FILE_COLUMN
from qaeval.readers.table import Record, Source
from qaeval.scoring.benchmark import Benchmark
from qaeval.scoring.result import Result

_TASKS = ("narrativeqa", "qasper", "multifieldqa_en", "hotpotqa", "2wikimqa", "musique", "triviaqa")
# These have the same layout, but are scored by ROUGE, accuracy or code similarity.
_OTHER_TASKS = (
    "dureader gov_report lcc lsht multi_news multifieldqa_zh passage_count passage_retrieval_en "
    "passage_retrieval_zh qmsum repobench-p samsum trec vcsum"
)


def _rows(source: Source) -> Iterator[Record]:
    seen: Counter[str] = Counter()
    for line in source.records():
        task, prediction = line.get(FILE_COLUMN, source.stem), line["pred"]
        if task in _OTHER_TASKS.split():
            raise InputError(
                f"{source.name}: LongBench does not score {quoted(task)} by English QA F1. Leave it out."
            )
        if task == "triviaqa" and isinstance(prediction, str):
            prediction = prediction.lstrip("\n").partition("\n")[0]
        row = {"id": f"{task}/{seen[task]}", "prediction": prediction, "references": line["answers"]}
        seen[task] += 1
        yield row | {"task": task, "length": line.get("length")}


class LongBench(Benchmark):
    profile = SQUAD.replace(name="longbench", unanswerable="zero")
    description = "LongBench's English QA tasks: F1 per task."
    gold_layouts = (
        Layout("LongBench's layout", lambda source: source.has("pred", "answers", "all_classes"), _rows),
    )
    metrics = ("f1",)
    indent = 4

    def weights(self, result: Result) -> list[float] | None:
        return weights_by_column(result, "task")

    def breakdown(self, result: Result) -> Mapping[Any, Result]:
        return result.by("task") if result.weights else {}

    def official(self, result: Result) -> dict[str, Any]:
        tasks = result.by("task") if "task" in result.table.columns else {"": result}
        if not tasks.keys() <= set(_TASKS):
            raise InputError(
                f"LongBench's rules depend on the task. Name each file after one of {listed(_TASKS)}."
            )
        return {task: round(percentage(tasks[task].scores["f1"]), 2) for task in _TASKS if task in tasks}
