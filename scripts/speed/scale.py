"""Large data sets on disk, and long answers"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import baseline

import qaeval
from speed.data import many_rows, questions
from speed.timing import Row, fastest

SLOW = True

_MILLION = 1_000_000

# In a process of its own, so that the peak is this job's. A worker's memory counts as far as it is its own.
_JOB = """
import json, pathlib, sys, threading, time
import datasets, psutil, pyarrow.compute, qaeval
evaluate, me, peak = qaeval.evaluate, psutil.Process(), 0

def used():
    return sum(process.memory_full_info().pss for process in [me, *me.children(recursive=True)])

def watch():
    global peak
    while True:
        try:
            peak = max(peak, used())
        except psutil.Error:
            pass
        time.sleep(0.05)

def job():
    start = time.perf_counter()
    sides = {side.name: datasets.load_from_disk(side) for side in pathlib.Path(sys.argv[1]).iterdir()}
    evaluate(**sides, workers=int(sys.argv[2])).f1
    return time.perf_counter() - start

before = used()
threading.Thread(target=watch, daemon=True).start() if sys.argv[3] == "memory" else None
seconds = job() if sys.argv[3] == "memory" else min(job(), job())
print(json.dumps([seconds, (peak - before) / 1e6]))
"""


def _save(folder: str, millions: int, is_joined: bool = False) -> None:
    import datasets
    import pyarrow as pa

    datasets.disable_progress_bars()
    rows, parts = many_rows(_MILLION), []
    answers = pa.StructArray.from_arrays([pa.array(rows["references"])], ["text"])
    for part in range(millions):
        ids = [f"{part}{key[1:]}" for key in rows["id"]]
        parts.append(pa.table({"id": ids, "prediction": rows["prediction"], "answers": answers}))
    table = datasets.Dataset(pa.concat_tables(parts), fingerprint="speed")
    sides = {"table": table}
    if is_joined:
        predictions = table.remove_columns("answers").shuffle(seed=0, keep_in_memory=True)
        sides = {"references": table.remove_columns("prediction"), "predictions": predictions}
    for name, side in sides.items():
        side.save_to_disk(f"{folder}/{name}")


def _run(folder: str, workers: int, what: str) -> list[float]:
    return json.loads(subprocess.check_output([sys.executable, "-c", _JOB, folder, str(workers), what]))


def measure() -> Iterator[Row]:
    rows = many_rows(_MILLION)
    (peer,) = fastest(partial(baseline.means, rows["prediction"], rows["references"]), rounds=1)
    for millions, workers, is_joined in [
        (1, 1, False),
        (1, 2, False),
        (1, 2, True),
        (3, 2, False),
        (10, 2, False),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            _save(folder, millions, is_joined)
            seconds, megabytes = _run(folder, workers, "time")[0], _run(folder, workers, "memory")[1]
        work = f"`Dataset`, {millions} million rows, `workers={workers}`"
        work += ", joined to shuffled predictions" if is_joined else ""
        against = "baseline" if millions == 1 else f"baseline's million × {millions}"
        target = 30 if workers == 2 else None
        yield Row(work, seconds, millions * peer, target, against, f"{megabytes:,.0f} MB")
    text = " ".join(dict.fromkeys(row["context"] for row in questions()))
    for length in (10_000, 100_000, _MILLION):
        pair = text[:length], text[-length:]
        jobs = partial(qaeval.token_f1, *pair, profile="squad"), partial(baseline.pair_f1, *pair)
        yield Row(f"`token_f1`, two answers of {length:,} characters", *fastest(*jobs))
