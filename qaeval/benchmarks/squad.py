"""SQuAD v1.1, whose rules and layout most other benchmarks start from."""

from collections.abc import Iterator
from itertools import chain, filterfalse
from operator import itemgetter
from typing import Any

from qaeval.benchmarks.parts import ARTICLES, percentage
from qaeval.profiles.profile import Profile
from qaeval.readers.layouts import Layout
from qaeval.readers.names import REFERENCES, candidates, canonical
from qaeval.readers.table import Source, is_record
from qaeval.scoring.benchmark import Benchmark
from qaeval.scoring.inputs import Gold
from qaeval.scoring.result import Result
from qaeval.text import collapse_whitespace, delete_ascii_punctuation, lowercase, remove_words
from qaeval.text.tokenizers import is_mostly_unspaced

_TEXT = itemgetter("text")

remove_english_articles = remove_words(ARTICLES["en"])

SQUAD = Profile(
    name="squad",
    steps=[lowercase, delete_ascii_punctuation, remove_english_articles, collapse_whitespace],
    empty_f1=0,
    unanswerable="error",
)


def question_rows(source: Source) -> Iterator[dict[str, Any]]:
    for article in source.content["data"]:
        for paragraph in article["paragraphs"]:
            passage = {"title": article.get("title"), "context": paragraph.get("context")}
            for question in paragraph["qas"]:
                answers = question.get("answers", ()) if "is_impossible" in question else question["answers"]
                references = list(map(_TEXT, answers))
                yield {**question, **passage, "id": question["id"], "references": references}


def _is_squad_file(source: Source) -> bool:
    articles = source.content["data"]
    return isinstance(articles, list) and (not articles or "paragraphs" in articles[0])


def _has_answer_texts(source: Source) -> bool:
    columns = [source.columns[name] for name in source.columns if canonical(name) == "answers"]
    # An unanswerable question's empty list shows no shape.
    cell = next(
        (cell for cell in columns[0][:1000] if is_record(cell) or (cell is not None and len(cell))), ""
    )
    if isinstance(cell, str):
        return cell.startswith(("{", "[{")) and ("'text':" in cell or '"text":' in cell)
    return "text" in (cell if is_record(cell) else cell[0] if is_record(cell[0]) else ())


def _is_answers_column(source: Source) -> bool:
    return source.has("text", "answer_start") and not candidates(source.columns, REFERENCES)


SQUAD_FILE = Layout("SQuAD's layout", _is_squad_file, question_rows, answer_column="references")
SQUAD_LAYOUTS = (
    SQUAD_FILE,
    Layout("SQuAD's layout", _has_answer_texts),
    Layout("SQuAD's layout", lambda source: source.has("answers.text"), answer_column="answers.text"),
    Layout("SQuAD's layout", _is_answers_column, answer_column="text"),
)


def version(gold: Gold) -> str:
    return str(gold.document.get("version", "")) if gold.document and gold.layout is SQUAD_FILE else ""


def has_spaced_words(gold: Gold) -> bool:
    """Whether it is in SQuAD's layout, and in a script where word F1 means something."""
    if gold.layout not in SQUAD_LAYOUTS:
        return False
    answers = list(chain.from_iterable(gold.references[:: 1 + len(gold.references) // 2000]))
    wide = list(filterfalse(str.isascii, answers))
    return 2 * len(wide) <= len(answers) or 2 * sum(map(is_mostly_unspaced, wide)) <= len(answers)


class SquadOutput(Benchmark):
    """A benchmark whose scorer prints `exact_match` and `f1` from 0 to 100."""

    def official(self, result: Result) -> dict[str, Any]:
        if result.weights is None:
            return {metric: percentage(result.scores[metric]) for metric in self.metrics}
        return {metric: 100 * result.mean(metric) for metric in self.metrics}


class Squad(SquadOutput):
    profile = SQUAD
    description = "SQuAD v1.1."
    gold_layouts = SQUAD_LAYOUTS

    def claims(self, gold: Gold) -> str | None:
        return super().claims(gold) if has_spaced_words(gold) else None
