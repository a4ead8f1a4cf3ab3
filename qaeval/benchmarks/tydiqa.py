"""TyDiQA-GoldP: SQuAD's rules, averaged over the languages other than English."""

from collections.abc import Mapping
from typing import Any

from qaeval.benchmarks.parts import equal_group_weights
from qaeval.benchmarks.squad import SQUAD, SQUAD_LAYOUTS, SquadOutput, version
from qaeval.errors import InputError, quoted
from qaeval.scoring.inputs import Gold
from qaeval.scoring.result import Result

_LANGUAGES = {
    "arabic",
    "bengali",
    "english",
    "finnish",
    "indonesian",
    "korean",
    "russian",
    "swahili",
    "telugu",
}


def _language(key: object) -> str | None:
    prefix = str(key).partition("-")[0]
    return prefix if prefix in _LANGUAGES else None


def _languages(result: Result) -> list[str | None]:
    return list(map(_language, result.column("id")))


class TydiQa(SquadOutput):
    profile = SQUAD.replace(name="tydiqa")
    description = "TyDiQA-GoldP: the mean over the non-English languages."

    def claims(self, gold: Gold) -> str | None:
        if version(gold).startswith("TyDiQA-GoldP"):
            return "the gold's version is TyDiQA-GoldP"
        # Its ids are a language, a long signed number and a count.
        is_tydi = gold.layout in SQUAD_LAYOUTS and gold.ids is not None and all(map(_language, gold.ids))
        return "the gold's ids are TyDi QA's" if is_tydi and gold.ids and gold.ids[0].count("-") > 1 else None

    def weights(self, result: Result) -> list[float] | None:
        languages = _languages(result)
        return (
            equal_group_weights(languages, ["english"])
            if all(languages) and len(set(languages)) > 1
            else None
        )

    def breakdown(self, result: Result) -> Mapping[Any, Result]:
        return result.group(_languages(result)) if result.weights else {}

    def official(self, result: Result) -> dict[str, Any]:
        languages = _languages(result)
        if not all(languages):
            key = quoted(result.column("id")[languages.index(None)])
            raise InputError(
                f"The id {key} does not start with a TyDi QA language, so there is no official mean."
            )
        return super().official(result)
