"""MKQA: 26 languages, ranked by F1 at the best threshold on no-answer scores."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import compress
from typing import Any

from qaeval.benchmarks.parts import ARTICLES, article_steps, official_threshold_search
from qaeval.errors import InputError, option, quoted
from qaeval.profiles.profile import Answer, Profile
from qaeval.readers.layouts import Layout, objects
from qaeval.readers.table import Record, Source
from qaeval.scoring.benchmark import Benchmark
from qaeval.scoring.result import Result
from qaeval.scoring.run import apply_threshold
from qaeval.text import collapse_whitespace, delete_ascii_punctuation, lowercase
from qaeval.text.articles import remove_prefixes
from qaeval.text.step import joinable

_LANGUAGES = "ar da de en es fi fr he hu it ja km ko ms nl no pl pt ru sv th tr vi zh_cn zh_hk zh_tw"
_BY_CHARACTER = ("ja", "km", "th", "zh_cn", "zh_hk", "zh_tw")
_ARTICLES = ARTICLES | {
    "da": "en et",
    "fi": "se yks yksi",
    "hu": "a az egy",
    "nl": "de het een des der den",
    "no": "en et ei",
    "pt": "o a os as um uma uns umas",
    "sv": "en ett",
}
# The scorer's patterns for these lack a closing word boundary, so `lettre` becomes `ttre`.
_PREFIXES = {"fr": "le la du de un", "it": "il lo la i gli le del dei degli uno una un"}


def _without_lone_blank(references: Sequence[Answer]) -> Sequence[Answer]:
    return references if any(references) else []


def _is_gold(source: Source) -> bool:
    return source.has("example_id") and "zh_cn" in source.first("answers")


def _gold_rows(language: str, source: Source) -> Iterator[Record]:
    for example in source.records():
        key, answers = example["example_id"], objects(example["answers"][language])
        if not answers:
            raise InputError(
                f"{source.name}, id {quoted(key)}: there are no answers in {language}. Name another language."
            )
        aliases = [alias for answer in answers for alias in objects(answer.get("aliases"))]
        references = [answer["text"] or "" for answer in answers] + aliases
        yield {
            "id": key,
            "references": references,
            "question": example.get("query"),
            "type": answers[0].get("type"),
        }


def _ask_for_language(source: Source) -> Iterator[Record]:
    raise InputError(
        f"{source.name} is MKQA's gold. Name its language with {option('profile')}, as in mkqa:en, "
        f"or for another profile with {option('reference_column')}, as in answers.en."
    )


def _prediction_rows(source: Source) -> Iterator[Record]:
    for row in source.records():
        key, binary = row["example_id"], str(row.get("binary_answer") or "").lower()
        if binary not in ("", "yes", "no"):
            raise InputError(f"{source.name}, id {quoted(key)}: binary_answer must be yes, no or null.")
        defaults = {} if "no_answer_probability" in row else {"no_answer_prob": 0}
        yield {**defaults, **row, "id": key, "prediction": binary or row["prediction"]}


def _rounded_mean(values: Sequence[float], scale: float = 100.0) -> float:
    import numpy as np

    return float(np.round(scale * np.mean(values), 2)) if values else math.nan


def _means(result: Result, exact_match: str) -> dict[str, float]:
    exact, f1, answerable = result.scores["exact_match"], result.scores["f1"], result.answerable
    groups = {
        exact_match: exact,
        "f1": f1,
        f"answerable_{exact_match}": compress(exact, answerable),
        "answerable_f1": compress(f1, answerable),
        f"unanswerable_{exact_match}": compress(exact, [not has_answer for has_answer in answerable]),
    }
    return {key: _rounded_mean(list(values)) for key, values in groups.items()}


class Mkqa(Benchmark):
    description = "MKQA; name the language. F1 at the best no-answer threshold."
    variants = tuple(_LANGUAGES.split())
    prediction_layouts = (
        Layout("MKQA's layout", lambda source: source.has("example_id", "prediction"), _prediction_rows),
    )
    indent = 4

    def __init__(self, language: str) -> None:
        steps = [lowercase, delete_ascii_punctuation, *article_steps(language, _ARTICLES)]
        steps += [remove_prefixes(_PREFIXES[language])] if language in _PREFIXES else []
        steps += [joinable("part characters", " ".join)] if language in _BY_CHARACTER else []
        self.profile = Profile(
            name=f"mkqa:{language}",
            steps=[*steps, collapse_whitespace],
            select_references=_without_lone_blank,
        )
        self.gold_layouts = (
            Layout("MKQA's layout", _is_gold, partial(_gold_rows, language), distinctive=False),
            Layout("MKQA's layout", _is_gold, _ask_for_language),
        )

    def headline(self, result: Result) -> dict[str, float]:
        best, threshold = official_threshold_search(result, "f1")
        tuned = {"best_f1": best / 100, "best_exact_match": apply_threshold(result, threshold).exact_match}
        return tuned | super().headline(result)

    def official(self, result: Result) -> dict[str, Any]:
        best, threshold = official_threshold_search(result, "f1")
        tuned = {
            f"best_{key}": value for key, value in _means(apply_threshold(result, threshold), "em").items()
        }
        tuned |= {"best_f1": round(best, 2), "best_f1_threshold": round(threshold, 2)}
        return tuned | _means(result, "exact_match")

    def average(self, outputs: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        return {key: _rounded_mean([output[key] for output in outputs], 1) for key in outputs[0]}
