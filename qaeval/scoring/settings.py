"""Everything that decides a score, and the signature that spells it out."""

from typing import Literal, NamedTuple

from qaeval.profiles.fingerprint import fingerprint
from qaeval.profiles.profile import Profile
from qaeval.scoring.benchmark import Benchmark
from qaeval.version import __version__

Missing = Literal["zero", "skip", "error"]


class Settings(NamedTuple):
    benchmark: Benchmark
    profile: Profile
    # Whether the benchmark is one of qaeval's own, whose name and version then stand for its rules.
    is_built_in: bool = True
    beta: float = 1.0
    missing: Missing = "zero"
    no_answer_threshold: float | None = None
    extract: tuple[str, ...] = ()
    abstain: tuple[str, ...] = ()
    contains: bool = False
    workers: int = 1

    @property
    def has_changed_rules(self) -> bool:
        return (
            self.profile is not self.benchmark.profile and self.profile.rules != self.benchmark.profile.rules
        )

    @property
    def signature(self) -> str:
        # A user's pattern or phrase may be long, or hold the separator, so a digest stands for it.
        extraction = [
            f"regex#{fingerprint(name)}" if name.startswith("regex:") else name for name in self.extract
        ]
        parts = {
            "profile": self.profile.name,
            "rules": self.profile.rules if self.has_changed_rules or not self.is_built_in else None,
            "overlap": self.profile.overlap,
            "beta": self.beta if self.beta != 1 else None,
            "missing": "skip" if self.missing == "skip" else "zero",
            "threshold": self.no_answer_threshold,
            "extract": "+".join(extraction) or None,
            "abstain": fingerprint(set(self.abstain)) if self.abstain else None,
            "qaeval": __version__,
        }
        return "|".join(f"{key}:{value}" for key, value in parts.items() if value is not None)

    @property
    def departure(self) -> str | None:
        """The setting that the benchmark fixes and the user has changed, if any."""
        benchmark = self.benchmark
        if self.has_changed_rules:
            return "its rules were changed"
        if self.profile.overlap != benchmark.profile.overlap:
            return f"it fixes overlap at {benchmark.profile.overlap}"
        if self.missing == "skip" and not benchmark.may_skip_missing:
            return "it does not skip missing predictions"
        if self.no_answer_threshold is not None and benchmark.no_answer_threshold is None:
            return "it takes no threshold on no-answer scores"
        return None
