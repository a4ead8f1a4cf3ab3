"""The Leaderboard: systems in order, and the gap between each two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from qaeval.analysis.comparison.tables import leaderboard_blocks
from qaeval.display.blocks import Block, counted
from qaeval.display.latex import to_latex
from qaeval.display.markdown import to_markdown
from qaeval.display.terminal import to_text
from qaeval.errors import InputError, listed, quoted
from qaeval.scoring.clusters import Clusters
from qaeval.scoring.mismatches import direction
from qaeval.scoring.result import Result

LEVEL = 0.05


class System(NamedTuple):
    """`rank_interval` runs from the best rank to the worst that the tests leave open."""

    name: str
    rank: int
    rank_interval: tuple[int, int]
    scores: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]
    # By gold set. A single set has the empty name.
    results: Mapping[str, Result]

    @property
    def missing(self) -> int:
        return sum(sum(result.is_missing) for result in self.results.values())

    @property
    def notes(self) -> list[str]:
        notes = [note for result in self.results.values() for note in result.notes]
        # With several gold sets, one file may serve all, and each set finds the others' ids unknown.
        if "" in self.results and (unknown := self.results[""].unknown):
            notes.append(f"Ignored: {counted(unknown, 'prediction')} for unknown ids.")
        return list(dict.fromkeys(notes))

    def to_dict(self) -> dict[str, Any]:
        data = {
            "name": self.name,
            "rank": self.rank,
            "rank_interval": list(self.rank_interval),
            **self.scores,
        }
        data["intervals"] = {metric: list(bounds) for metric, bounds in self.intervals.items()}
        data["missing"] = self.missing
        if "" in self.results:
            data["unknown"] = self.results[""].unknown
        else:
            data["sets"] = {
                name: {metric: result.mean(metric) for metric in self.intervals}
                for name, result in self.results.items()
            }
        return data


class Pair(NamedTuple):
    """`difference` is a's score minus b's, and `wins` counts the questions where a scores better."""

    a: str
    b: str
    difference: float
    interval: tuple[float, float]
    wins: int
    ties: int
    losses: int
    p_value: float
    p_adjusted: float

    @property
    def is_significant(self) -> bool:
        return self.p_adjusted < LEVEL


@dataclass(frozen=True, repr=False, eq=False)
class Leaderboard:
    """Systems from best to worst by `metric`. In each pair, `a` is the one that ranks higher."""

    metric: str
    systems: Sequence[System]
    pairs: Sequence[Pair]
    clusters: Clusters
    resamples: int
    seed: int
    signature: str = ""
    # The questions left out because some system did not answer them.
    left_out: int = 0

    @property
    def sets(self) -> Mapping[str, Result]:
        """One system's Result on each gold set, which stands for that set."""
        return self.systems[0].results

    @property
    def count(self) -> int:
        return sum(result.count for result in self.sets.values())

    @property
    def notes(self) -> list[str]:
        """What a reader must know to take the figures rightly."""
        notes = []
        if direction(self.metric) < 0:
            notes.append(
                "Lower is better, so a negative gap is a lead. "
                "A system can lower this rate by not answering, so read it beside F1."
            )
        if self.left_out:
            notes.append(f"Left out: {counted(self.left_out, 'question')} that not every system answered.")
        # Of the ways to flip signs, none and all always reach the observed gap.
        if self.pairs and len(self.pairs) * 2.0 ** (1 - self.clusters.size) >= LEVEL:
            units = counted(self.clusters.size, "question" if self.clusters.labels is None else "cluster")
            notes.append(f"With only {units}, no gap can be shown to be real, however large.")
        for system in self.systems:
            notes += [f"{system.name}: {note}" for note in system.notes]
        return notes

    def pair(self, a: str, b: str) -> Pair:
        """The pair of these two systems, from a's side."""
        for pair in self.pairs:
            if (pair.a, pair.b) == (a, b):
                return pair
            if (pair.b, pair.a) == (a, b):
                gap, (low, high) = pair.difference, pair.interval
                return Pair(a, b, 0 - gap, (0 - high, 0 - low), pair.losses, pair.ties, pair.wins, *pair[-2:])
        names = listed(system.name for system in self.systems)
        raise InputError(f"There is no pair of {quoted(a)} and {quoted(b)}. The systems are {names}.")

    def to_dict(self) -> dict[str, Any]:
        """Plain data. It holds no question, no answer and no question's score."""
        return {
            "profile": ", ".join(dict.fromkeys(result.profile for result in self.sets.values())),
            "signature": self.signature,
            "metric": self.metric,
            "lower_is_better": direction(self.metric) < 0,
            "count": self.count,
            "left_out": self.left_out,
            "clusters": {"unit": self.clusters.unit, "count": self.clusters.size},
            "resamples": self.resamples,
            "seed": self.seed,
            "level": LEVEL,
            "systems": [system.to_dict() for system in self.systems],
            "pairs": [
                pair._asdict() | {"interval": list(pair.interval), "significant": pair.is_significant}
                for pair in self.pairs
            ],
            "notes": self.notes,
        }

    def blocks(self) -> list[Block]:
        return leaderboard_blocks(self)

    def to_markdown(self) -> str:
        return to_markdown(self.blocks())

    def to_latex(self) -> str:
        return to_latex(self.blocks())

    def __repr__(self) -> str:
        return to_text(self.blocks())
