"""QuAC: leave-one-out F1 on the questions where people agree, and how often it reaches theirs."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from qaeval.benchmarks.parts import percentage
from qaeval.benchmarks.squad import SQUAD, question_rows
from qaeval.metrics.fscore import F1
from qaeval.profiles.profile import Answer
from qaeval.readers.layouts import Layout
from qaeval.readers.table import Record, Source
from qaeval.scoring.benchmark import Benchmark
from qaeval.scoring.result import Result
from qaeval.scoring.row_columns import MISSING

_MARKER = "CANNOTANSWER"
_LEAST_HUMAN_F1 = 0.4
# Each dialogue act, with the order of its class labels on the Hub.
_ACTS = {"yesno": "ynx", "followup": "ynm"}


def _by_majority(references: Sequence[Answer]) -> Sequence[Answer]:
    if _MARKER not in references:
        return references
    spans = [reference for reference in references if reference != _MARKER]
    return spans if 2 * len(spans) > len(references) else []


def _is_file(source: Source) -> bool:
    return all(act in source.content["data"][0]["paragraphs"][0]["qas"][0] for act in _ACTS)


def _hub_rows(source: Source) -> Iterator[Record]:
    for dialogue in source.records():
        for turn, key in enumerate(dialogue["turn_ids"]):
            row = {
                "id": key,
                "references": dialogue["answers"]["texts"][turn],
                "context": dialogue.get("context"),
            }
            for act, labels in _ACTS.items():
                label = dialogue[act + "s"][turn]
                row[act] = label if isinstance(label, str) else labels[label]
            yield row | {"question": dialogue["questions"][turn]}


def _prediction_rows(source: Source) -> Iterator[Record]:
    # One dialogue alone would pass for a table of columns.
    for dialogue in [source.document] if source.document else source.records():
        for turn, (key, span) in enumerate(zip(dialogue["qid"], dialogue["best_span_str"], strict=True)):
            acts = {f"predicted_{act}": dialogue[act][turn] for act in _ACTS if act in dialogue}
            yield {"id": key, "prediction": span, **acts}


class Quac(Benchmark):
    profile = SQUAD.replace(
        name="quac",
        unanswerable="empty",
        no_answer=_MARKER,
        select_references=_by_majority,
        combine="leave-one-out",
    )
    description = "QuAC: leave-one-out F1 where people agree, and HEQ."
    gold_layouts = (
        Layout("QuAC's layout", _is_file, question_rows, answer_column="references"),
        Layout(
            "QuAC's Hub schema", lambda source: source.has("dialogue_id", "turn_ids", "answers"), _hub_rows
        ),
    )
    prediction_layouts = (
        Layout("QuAC's layout", lambda source: source.has("qid", "best_span_str"), _prediction_rows),
    )
    metrics = ("f1", "heq")

    def extra_scores(self, result: Result) -> dict[str, list[float]]:
        columns = result.table.columns
        human = [
            scores[F1] if scores else 1.0
            for scores in result.scorer.agreement_all(list(columns["references"]))
        ]
        reached = zip(result.scores["f1"], human, columns[MISSING], strict=True)
        scores = {
            "human_f1": human,
            "heq": [float(f1 >= bar and not is_missing) for f1, bar, is_missing in reached],
        }
        for act in filter(columns.__contains__, _ACTS):
            pairs = zip(columns[act], columns.get(f"predicted_{act}", [None] * result.count), strict=True)
            scores[act] = [float(guess is not None and guess == label) for label, guess in pairs]
        return scores

    def weights(self, result: Result, least: float = _LEAST_HUMAN_F1) -> list[float]:
        # The official scorer keeps a question without a prediction, however little people agree on it.
        pairs = zip(result.scores["human_f1"], result.column(MISSING), strict=True)
        return [float(is_missing or human >= least) for human, is_missing in pairs]

    def headline(self, result: Result) -> dict[str, float]:
        acts = {act: result.mean(act) for act in _ACTS if act in result.scores}
        return (
            super().headline(result)
            | {"dialogue_heq": _dialogue_heq(result, self.weights(result)) / 100}
            | acts
        )

    def official(self, result: Result, *, min_human_f1: float = _LEAST_HUMAN_F1) -> dict[str, Any]:
        kept = self.weights(result, min_human_f1)

        def total(metric: str, rows: Sequence[float]) -> float:
            values = list(compress(result.scores.get(metric, ()), rows))
            return percentage(values) if values else math.nan

        unanswerable = [
            is_kept and not has_answer for is_kept, has_answer in zip(kept, result.answerable, strict=True)
        ]
        return {
            "unfiltered_f1": percentage(result.scores["f1"]),
            "f1": total("f1", kept),
            "HEQ": total("heq", kept),
            "DHEQ": _dialogue_heq(result, kept),
            "yes/no": total("yesno", kept),
            "followup": total("followup", kept),
            "unanswerable_acc": total("f1", unanswerable),
        }


def _dialogue_heq(result: Result, kept: Sequence[float]) -> float:
    dialogues = [str(key).partition("_q#")[0] for key in result.column("id")]
    failed = {
        dialogue
        for dialogue, heq in compress(zip(dialogues, result.scores["heq"], strict=True), kept)
        if not heq
    }
    return percentage([dialogue not in failed for dialogue in set(dialogues)])
