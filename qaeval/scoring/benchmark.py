"""What a benchmark adds to its profile. Each part has a default: a subclass states what is particular."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from qaeval.errors import InputError
from qaeval.profiles.profile import Profile
from qaeval.readers.layouts import Layout
from qaeval.scoring.inputs import Gold

if TYPE_CHECKING:
    from qaeval.scoring.result import Result


class Benchmark:
    """A profile, with the layouts of its files and the shape of its official output."""

    profile: Profile
    description: str = ""
    # What may follow a colon in its name. The class is then called with that as its one argument.
    variants: Sequence[str] = ()
    gold_layouts: Sequence[Layout] = ()
    prediction_layouts: Sequence[Layout] = ()
    # Columns that its methods read, which a file or stream must keep however long they are.
    needs: Sequence[str] = ()
    # The per-question metrics that it defines.
    metrics: Sequence[str] = ("exact_match", "f1")
    # Its scorer's default threshold on no-answer scores, if it takes one.
    no_answer_threshold: float | None = None
    may_skip_missing: bool = False
    # How its scorer indents the JSON that it prints.
    indent: int | None = None

    def claims(self, gold: Gold) -> str | None:
        """Why this gold, for which the user named no profile, should be scored by this benchmark."""
        if gold.layout and gold.layout.distinctive and gold.layout in self.gold_layouts:
            return f"the gold is in {gold.layout.name}"
        return None

    def extra_scores(self, result: "Result") -> Mapping[str, Sequence[float]]:
        """More scores for each question, by name."""
        return {}

    def weights(self, result: "Result") -> Sequence[float] | None:
        """Each question's weight in the totals, where they are not plain means."""
        return None

    def headline(self, result: "Result") -> dict[str, float]:
        """The figures by which it ranks systems, from 0 to 1."""
        return {metric: result.mean(metric) for metric in self.metrics}

    def breakdown(self, result: "Result") -> Mapping[Any, "Result"]:
        """The groups of questions that a summary shows unasked."""
        answerable = result.answerable
        if all(answerable) or not any(answerable):
            return {}
        groups = result.group(["HasAns" if has_answer else "NoAns" for has_answer in answerable])
        return {name: groups[name] for name in ("HasAns", "NoAns")}

    def decisions(self, result: "Result") -> Mapping[str, Mapping[str, Any]]:
        """The scores of the yes-or-no decisions that a summary shows, such as whether to answer."""
        return {}

    def official(self, result: "Result") -> dict[str, Any]:
        """What its scorer prints."""
        raise InputError(
            f"The {self.profile.name} profile has no official scorer. Name a benchmark's profile, "
            "such as squad."
        )

    def average(self, outputs: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        """The unweighted mean of several official outputs, as over languages."""
        keys = [key for key in outputs[0] if all(isinstance(output.get(key), float) for output in outputs)]
        return {key: math.fsum(output[key] for output in outputs) / len(outputs) for key in keys}

    @property
    def has_official_scorer(self) -> bool:
        return type(self).official is not Benchmark.official


class Unofficial(Benchmark):
    """A profile that stands alone."""

    def __init__(self, profile: Profile, description: str = "") -> None:
        self.profile, self.description = profile, description
