"""MRQA 2019: SQuAD's rules, and the unweighted mean over sub-data sets."""

from collections.abc import Iterator, Mapping
from typing import Any

from qaeval.benchmarks.parts import weights_by_column
from qaeval.benchmarks.squad import SQUAD, SquadOutput
from qaeval.readers.layouts import Layout
from qaeval.readers.sources import FILE_COLUMN
from qaeval.readers.table import Record, Source
from qaeval.scoring.result import Result


def _is_file(source: Source) -> bool:
    return any("qid" in qas[0] for qas in source.columns["qas"] if isinstance(qas, list) and qas)


def _rows(source: Source) -> Iterator[Record]:
    subset = file = None
    for passage in source.records():
        if passage.get(FILE_COLUMN) != file:
            subset = file = passage[FILE_COLUMN]
        if "header" in passage:
            subset = passage["header"].get("dataset", subset)
            continue
        for question in passage["qas"]:
            row = {
                "id": question["qid"],
                "references": question["answers"],
                "question": question.get("question"),
            }
            yield row | {"subset": subset, "context": passage.get("context")}


class Mrqa(SquadOutput):
    profile = SQUAD.replace(name="mrqa")
    description = "MRQA 2019: the unweighted mean over sub-data sets."
    gold_layouts = (
        Layout("MRQA's layout", _is_file, _rows),
        Layout("MRQA's Hub schema", lambda source: source.has("subset", "qid", "answers")),
    )
    needs = ("subset",)
    may_skip_missing = True

    def weights(self, result: Result) -> list[float] | None:
        return weights_by_column(result, "subset")

    def breakdown(self, result: Result) -> Mapping[Any, Result]:
        return result.by("subset") if result.weights else {}
