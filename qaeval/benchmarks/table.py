"""Every profile that has a name. Gold for which the user names none goes to the first that claims it."""

from functools import cache

from qaeval.benchmarks.coqa import Coqa
from qaeval.benchmarks.drop import Drop
from qaeval.benchmarks.hotpotqa import HotpotQa
from qaeval.benchmarks.jsquad import JSquad
from qaeval.benchmarks.korquad import KorQuad
from qaeval.benchmarks.longbench import LongBench
from qaeval.benchmarks.mkqa import Mkqa
from qaeval.benchmarks.mlqa import Mlqa
from qaeval.benchmarks.mrqa import Mrqa
from qaeval.benchmarks.nq_open import NqOpen
from qaeval.benchmarks.quac import Quac
from qaeval.benchmarks.squad import Squad
from qaeval.benchmarks.squad_v2 import SquadV2
from qaeval.benchmarks.standard import Standard
from qaeval.benchmarks.triviaqa import TriviaQa
from qaeval.benchmarks.tydiqa import TydiQa
from qaeval.benchmarks.xquad import XQuad
from qaeval.errors import InputError, listed, quoted
from qaeval.profiles.clinical import CLINICAL
from qaeval.profiles.general import PLAIN
from qaeval.scoring.benchmark import Benchmark, Unofficial

BENCHMARKS: tuple[Benchmark, ...] = (
    Coqa(),
    Drop(),
    HotpotQa(),
    JSquad(),
    KorQuad(),
    LongBench(),
    Mkqa("en"),
    Mlqa("en"),
    Mrqa(),
    NqOpen(),
    Quac(),
    TriviaQa(),
    TydiQa(),
    XQuad(),
    SquadV2(),
    Squad(),
    Unofficial(
        CLINICAL, "English clinical text: keeps doses, signs and letters, and flags critical mismatches."
    ),
    Unofficial(PLAIN, "Lower-case words, and nothing else."),
    Standard(),
)


def family(benchmark: Benchmark) -> str:
    return benchmark.profile.name.partition(":")[0]


@cache
def benchmark_named(name: str) -> Benchmark:
    stem, colon, variant = name.strip().lower().partition(":")
    families = {family(benchmark): benchmark for benchmark in BENCHMARKS}
    if (benchmark := families.get(stem.replace("_", "-"))) is None:
        raise InputError(f"No profile is named {quoted(name)}. Choose from {listed(sorted(families), 40)}.")
    if not colon and ":" not in benchmark.profile.name:
        return benchmark
    if variant in benchmark.variants:
        return type(benchmark)(variant)  # type: ignore[call-arg]
    choices = listed([f"{stem}:{variant}" for variant in benchmark.variants] or [stem], 60)
    raise InputError(f"No profile is named {quoted(name)}. Choose from {choices}.")
