"""The files that lm-evaluation-harness and transformers' `run_qa` write."""

import math
from collections.abc import Iterator

from qaeval.readers.layouts import Layout
from qaeval.readers.names import ID, REFERENCES, candidates, role_of
from qaeval.readers.table import BARE, Record, Source

# A system's best text, for when a no-answer score decides whether to abstain.
BEST_TEXT = "<best text>"


def _sample_rows(source: Source) -> Iterator[Record]:
    for sample in source.records():
        document, (reply, *others) = sample["doc"], sample["filtered_resps"]
        # A single answer in the document is raw material; `target` is what the task made of it.
        choices = [
            name for name in candidates(document, REFERENCES) if isinstance(document[name], list | dict)
        ]
        row = {name: sample.get(name) for name in ("doc", "target", "filter", "resps")}
        row |= {
            name: cell for name, cell in document.items() if name in choices or role_of(name) in (None, ID)
        }
        row["prediction"] = reply[0] if isinstance(reply, list) and len(reply) == 1 else reply
        if not candidates(document, ID):
            row["id"] = sample["doc_id"]
        if not choices:
            row["references"] = sample["target"]
        if others:
            # The squadv2 task's second request is the log-probability of " unanswerable".
            row["no_answer_probability"] = math.exp(min(0.0, float(others[0][0])))
        yield row


def _n_best_rows(source: Source) -> Iterator[Record]:
    for key, entries in zip(source.columns["id"], source.columns[BARE], strict=True):
        texts = [entry["text"] for entry in entries]
        best_text = next(filter(None, texts), "")
        yield {"id": key, "prediction": texts[0], BEST_TEXT: best_text, "score": entries[0]["probability"]}


HARNESS_SAMPLES = Layout(
    "lm-evaluation-harness samples",
    lambda source: source.has("doc_id", "doc", "filtered_resps"),
    _sample_rows,
)
N_BEST = Layout(
    "run_qa's n-best file",
    lambda source: source.has("id", BARE) and {"text", "probability"} <= source.first(BARE)[0].keys(),
    _n_best_rows,
)
