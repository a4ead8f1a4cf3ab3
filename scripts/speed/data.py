"""The real data that is timed."""

import gzip
import json
import os
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

from speed.timing import Skipped

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("QAEVAL_DATA", ROOT.parent / "shared" / "conformance"))
SYSTEMS = (
    "bert-ensemble",
    "logistic-regression",
    "match-lstm-ensemble",
    "r-net-plus-ensemble",
    "slqa-plus-ensemble",
)


def located(name: str) -> Path:
    if not (DATA / name).exists():
        raise Skipped(f"{DATA / name} is absent")
    return DATA / name


def load(name: str) -> Any:
    with (gzip.open if name.endswith(".gz") else open)(located(name), "rb") as file:
        return json.load(file)


@cache
def questions(name: str = "squad/gold.json.gz") -> list[dict[str, Any]]:
    """A file in SQuAD's layout as rows with id, title, context, question and references."""
    return [
        {
            "id": question["id"],
            "title": article.get("title"),
            "context": paragraph["context"],
            "question": question["question"],
            "references": [answer["text"] for answer in question["answers"]],
        }
        for article in load(name)["data"]
        for paragraph in article["paragraphs"]
        for question in paragraph["qas"]
    ]


def squad_lists(system: str = SYSTEMS[0]) -> tuple[list[str], list[list[str]]]:
    """A real system's predictions on SQuAD dev, and the references, by position."""
    answers = load(f"squad/predictions/{system}.json")
    return [answers.get(row["id"], "") for row in questions()], [row["references"] for row in questions()]


def many_rows(size: int) -> dict[str, list[Any]]:
    """SQuAD dev over and over, under new ids, with the five systems taking turns."""
    systems = [squad_lists(system) for system in SYSTEMS]
    predictions, references = (cycle(chain.from_iterable(side)) for side in zip(*systems, strict=True))
    ids = [f"{row:024x}" for row in range(size)]
    return {
        "id": ids,
        "prediction": list(islice(predictions, size)),
        "references": list(islice(references, size)),
    }
