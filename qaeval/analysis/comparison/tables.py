"""A Leaderboard as tables."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from qaeval.display.blocks import Block, Facts, Grid, Heading, Paragraph, counted, percent, percent_range
from qaeval.metrics.naming import metric_label

if TYPE_CHECKING:
    from qaeval.analysis.comparison.leaderboard import Leaderboard, Pair

# Past this, a list of all pairs is too long to read.
_MOST_SYSTEMS_IN_FULL = 12


def signed(share: float) -> str:
    return f"{100 * share:+z.2f}"


def signed_range(bounds: Sequence[float]) -> str:
    return f"{signed(bounds[0])} to {signed(bounds[1])}"


def rank_range(bounds: Sequence[int]) -> str:
    return "–".join(map(str, dict.fromkeys(bounds)))


def p_text(p_value: float) -> str:
    return f"{p_value:.2f}" if p_value >= 0.1 else f"{p_value:.4f}" if p_value >= 1e-4 else "<0.0001"


def label_of(board: "Leaderboard", metric: str) -> str:
    return metric_label(metric, next(iter(board.sets.values())).settings.beta)


def listed_pairs(board: "Leaderboard") -> "Sequence[Pair]":
    """Every pair, or on a long board those of neighbours."""
    if len(board.systems) <= _MOST_SYSTEMS_IN_FULL:
        return board.pairs
    neighbours = set(pairwise(system.name for system in board.systems))
    return [pair for pair in board.pairs if (pair.a, pair.b) in neighbours]


def method_facts(board: "Leaderboard") -> list[tuple[str, str]]:
    profiles = dict.fromkeys(f"{result.profile}: {result.reason}" for result in board.sets.values())
    facts = [("Profile", "; ".join(profiles)), ("Intervals", board.clusters.description)]
    test = (
        f"paired permutation, two-sided, {board.resamples:,} resamples, seed {board.seed}, Holm's correction"
    )
    return [*facts, *([("Test", test)] if board.pairs else []), ("Signature", board.signature)]


def leaderboard_blocks(board: "Leaderboard") -> list[Block]:
    averaged = f", averaged over {len(board.sets)} gold sets" if len(board.sets) > 1 else ""
    title = f"{counted(len(board.systems), 'system')} on {counted(board.count, 'question')}"
    blocks: list[Block] = [Heading(f"{title}, by {label_of(board, board.metric)}{averaged}"), _systems(board)]
    pairs, notes = listed_pairs(board), board.notes
    if len(pairs) < len(board.pairs):
        notes.insert(0, f"Only neighbours are listed. JSON has all {len(board.pairs):,} pairs.")
    gaps = [_pairs(pairs)] if pairs else []
    return [*blocks, *gaps, *map(Paragraph, notes), Facts(method_facts(board))]


def _systems(board: "Leaderboard") -> Grid:
    others = [metric for metric in board.systems[0].intervals if metric != board.metric]
    missing = [system.missing for system in board.systems]
    header = ["Rank", "Could be", "System", label_of(board, board.metric), "95% interval"]
    header += [label_of(board, metric) for metric in others] + (["Missing"] if any(missing) else [])
    rows = [
        [
            str(system.rank),
            rank_range(system.rank_interval),
            system.name,
            percent(system.scores[board.metric]),
            percent_range(system.intervals[board.metric]),
            *(percent(system.scores[metric]) for metric in others),
            *([f"{count:,}"] if any(missing) else []),
        ]
        for system, count in zip(board.systems, missing, strict=True)
    ]
    return Grid(header, rows, "rrl".ljust(len(header), "r"))


def _pairs(pairs: "Sequence[Pair]") -> Grid:
    header = ["System", "Against", "Gap", "95% interval", "Wins", "Ties", "Losses", "p", "Holm p", "Verdict"]
    rows = [
        [
            pair.a,
            pair.b,
            signed(pair.difference),
            signed_range(pair.interval),
            *(f"{count:,}" for count in (pair.wins, pair.ties, pair.losses)),
            p_text(pair.p_value),
            p_text(pair.p_adjusted),
            "better" if pair.is_significant else "tied",
        ]
        for pair in pairs
    ]
    return Grid(header, rows, "llrrrrrrrl")
