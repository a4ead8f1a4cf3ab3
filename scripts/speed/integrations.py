"""Adapters for training loops and clusters"""

import math
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import baseline

import qaeval
from speed.data import SYSTEMS, questions, squad_lists
from speed.timing import Row, fastest

TOP, LONGEST, WIDTH = 20, 30, 384


def measure() -> Iterator[Row]:
    yield from _metric()
    yield from _reward()
    yield from _decoding()
    yield from _batches()


def _metric() -> Iterator[Row]:
    references = [
        {
            "id": row["id"],
            "answers": {"text": row["references"], "answer_start": [0] * len(row["references"])},
        }
        for row in questions()
    ]
    for system, size in ((SYSTEMS[0], None), (SYSTEMS[1], None), (SYSTEMS[0], 64)):
        answers, choices = (side[:size] for side in squad_lists(system))
        gold = references[:size]
        rows = [{"id": row["id"], "prediction_text": text} for row, text in zip(gold, answers, strict=True)]
        work = f"`load_metric().compute`, {len(rows):,} rows of SQuAD dev"

        def ours(rows: Any = rows, gold: Any = gold) -> object:
            return qaeval.load_metric("squad").compute(predictions=rows, references=gold)

        if find_spec("torchmetrics"):
            from torchmetrics.functional.text import squad

            times = fastest(ours, lambda a=rows, b=gold: squad(a, b), rounds=3, calls=20 if size else 1)
            yield Row(work, *times, None if size else 25, "torchmetrics", system)
        else:
            times = fastest(ours, lambda a=answers, b=choices: baseline.means(a, b), rounds=3)
            yield Row(work, *times, note=f"{system}; torchmetrics needs the peers extra")


def _reward() -> Iterator[Row]:
    answers, choices = squad_lists(SYSTEMS[2])
    batches = [slice(start, start + 64) for start in range(0, 64 * 160, 64 * 4)]
    cells = [{"text": texts, "answer_start": [0] * len(texts)} for texts in choices]
    chats = [
        [{"role": "assistant", "content": f"<think>{row['context']}</think>\n<answer>{answer}</answer>"}]
        for row, answer in zip(questions(), answers, strict=True)
    ]
    for profile, replies, kind in (
        ("squad", answers, "plain replies"),
        ("standard", answers, "plain replies"),
        ("squad", chats, "chat messages with reasoning; the baseline is given the bare answers"),
    ):
        reward = qaeval.reward(profile=profile)
        times = fastest(
            lambda f=reward, x=replies: [
                f(prompts=x[at], completions=x[at], answers=cells[at]) for at in batches
            ],
            lambda: [baseline.means(answers[at], choices[at]) for at in batches],
        )
        target = 8 if replies is answers else None
        yield Row(
            f"`reward`, batches of 64, {profile}", *(t / len(batches) for t in times), target, note=kind
        )


def _windows(size: int) -> tuple[Any, Any, Any, Any]:
    """SQuAD's passages cut at words, with logits that peak at one span as a trained model's do."""
    import re

    import numpy as np

    examples, windows = questions()[:size], []
    for row in examples:
        offsets = [word.span() for word in re.finditer(r"\w+|\S", row["context"])]
        for start in range(0, max(1, len(offsets) - 128), 240):
            tokens = [None] * 15 + offsets[start : start + 368] + [None]
            windows.append({"example_id": row["id"], "offset_mapping": tokens})
    generator = np.random.default_rng(0)
    logits = generator.normal(-6, 1.5, (2, len(windows), WIDTH)).astype(np.float32)
    for row, window in enumerate(windows):
        length = len(window["offset_mapping"])
        logits[:, row, :15] = logits[:, row, length - 1 :] = -12
        peak = generator.integers(15, length - 4)
        logits[0, row, peak] = logits[1, row, peak + 2] = generator.uniform(4, 8)
    return examples, windows, *logits


def _plain_loop(examples: Any, windows: Any, starts: Any, ends: Any, *, n_best: bool) -> dict[str, Any]:
    """Pairs each window's top 20 starts and ends, on Python floats, which is faster than on NumPy's."""
    found: dict[str, list[Any]] = {row["id"]: [] for row in examples}
    for window, start_logits, end_logits in zip(windows, starts, ends, strict=True):
        offsets, spans = window["offset_mapping"], found[window["example_id"]]
        top_starts, top_ends = (row.argsort()[: -TOP - 1 : -1].tolist() for row in (start_logits, end_logits))
        start_logits, end_logits = start_logits.tolist(), end_logits.tolist()
        for start in top_starts:
            for end in top_ends:
                if start >= len(offsets) or end >= len(offsets) or not offsets[start] or not offsets[end]:
                    continue
                if start <= end < start + LONGEST:
                    spans.append((start_logits[start] + end_logits[end], offsets[start][0], offsets[end][1]))
    output: dict[str, Any] = {}
    for row in examples:
        spans = sorted(found[row["id"]], reverse=True)[: TOP if n_best else 1]
        texts = [row["context"][start:end] for _, start, end in spans]
        if n_best:
            odds = [math.exp(span[0] - spans[0][0]) for span in spans]
            total = sum(odds)
            output[row["id"]] = [
                {"text": t, "probability": p / total} for t, p in zip(texts, odds, strict=True)
            ]
        else:
            output[row["id"]] = texts[0]
    return output


def _decoding() -> Iterator[Row]:
    import datasets

    for size in (10_570, 64):
        yield from _decoding_rows(datasets.Dataset, *_windows(size))


def _decoding_rows(dataset_type: Any, examples: Any, windows: Any, starts: Any, ends: Any) -> Iterator[Row]:
    stored, logits = dataset_type.from_list(windows), {"start_logits": starts, "end_logits": ends}
    decode = qaeval.SpanDecoder(examples, stored)
    assert decode(**logits).answers == _plain_loop(examples, windows, starts, ends, n_best=False)

    def answers(decoder: Any) -> object:
        spans = decoder(**logits)
        return spans.answers, spans.no_answer_scores

    ready, cold, lists, best_loop, n_best, list_loop = fastest(
        lambda: answers(decode),
        lambda: answers(qaeval.SpanDecoder(examples, stored)),
        lambda: answers(qaeval.SpanDecoder(examples, windows)),
        lambda: _plain_loop(examples, windows, starts, ends, n_best=False),
        lambda: decode(**logits).n_best(TOP),
        lambda: _plain_loop(examples, windows, starts, ends, n_best=True),
        rounds=3,
    )
    work, peer = f"Span decoding, {len(windows):,} windows", "top-20 loop"
    yield Row(work, ready, best_loop, 10, peer)
    yield Row(work, cold, best_loop, None, peer, "with reading and checking a Dataset of windows")
    yield Row(work, lists, best_loop, None, peer, "with reading and checking lists of windows")
    yield Row(work, n_best, list_loop, None, peer, "20 best")


def _batches() -> Iterator[Row]:
    import datasets

    datasets.disable_progress_bars()
    answers, choices = squad_lists(SYSTEMS[3])
    columns = {"id": [row["id"] for row in questions()], "prediction": answers, "references": choices}
    rows, scorer = datasets.Dataset.from_dict(columns), qaeval.BatchScorer(profile="squad")

    def accumulate() -> float:
        totals = qaeval.Accumulator(profile="squad")
        for start in range(0, len(answers), 64):
            totals.add({name: column[start : start + 64] for name, column in columns.items()})
        return totals.result().f1

    def plain(batch: Any) -> dict[str, list[float]]:
        pairs = zip(batch["prediction"], batch["references"], strict=True)
        exact_match, f1 = zip(*(baseline.means([answer], [texts]) for answer, texts in pairs), strict=True)
        return {"exact_match": list(exact_match), "f1": list(f1)}

    times = fastest(accumulate, lambda: baseline.means(answers, choices), rounds=3)
    yield Row("`Accumulator`, SQuAD dev in batches of 64, merged", *times)
    times = fastest(lambda: rows.map(scorer, batched=True), lambda: rows.map(plain, batched=True), rounds=3)
    yield Row("`BatchScorer` in `Dataset.map`, SQuAD dev", *times, against="baseline in `map`")
