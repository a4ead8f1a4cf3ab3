"""From what the user gives as `profile` to a benchmark and its rules."""

from collections.abc import Callable
from typing import Any

from qaeval.benchmarks.table import BENCHMARKS, benchmark_named
from qaeval.errors import InputError
from qaeval.metrics.overlap import Overlap
from qaeval.profiles.profile import Profile
from qaeval.scoring.benchmark import Benchmark, Unofficial
from qaeval.scoring.settings import Settings

ProfileLike = str | Profile | Benchmark | Callable[[], Benchmark]


def get_profile(name: str) -> Profile:
    """A named profile, to inspect or to `replace` parts of."""
    return resolve(name).profile


def resolve(profile: Any, overlap: Overlap | None = None) -> Settings:
    if isinstance(profile, type) and issubclass(profile, Benchmark):
        profile = profile()
    if isinstance(profile, str):
        benchmark = benchmark_named(profile)
        settings = Settings(benchmark, benchmark.profile)
    elif isinstance(profile, Benchmark):
        settings = Settings(profile, profile.profile, is_built_in=profile in BENCHMARKS)
    elif isinstance(profile, Profile):
        try:
            settings = Settings(benchmark_named(profile.name), profile)
        except InputError:
            settings = Settings(Unofficial(profile), profile, is_built_in=False)
    else:
        raise InputError(f"profile must be a name, a Profile or a Benchmark, not a {type(profile).__name__}.")
    if overlap is None or overlap == settings.profile.overlap:
        return settings
    return settings._replace(profile=settings.profile.replace(overlap=overlap))
