"""Arguments about intervals and tests, which several commands share."""

import argparse

from qaeval.metrics.intervals import RESAMPLES
from qaeval.readers.names import QUESTION_NAMES, canonical
from qaeval.scoring.slices import TEXT_COLUMNS


def add_statistics_arguments(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("statistics")
    group.add_argument(
        "--cluster",
        metavar="COLUMN|none",
        help="what makes questions related (default: the article, else the passage, if there are 20)",
    )
    _add_resampling(group, None, "10,000 or more")
    return group


def add_bootstrap_arguments(parser: argparse.ArgumentParser) -> None:
    _add_resampling(parser.add_argument_group("intervals"), RESAMPLES, f"{RESAMPLES:,}")


def _add_resampling(group: "argparse._ArgumentGroup", default: int | None, said: str) -> None:
    group.add_argument(
        "--resamples", type=int, default=default, metavar="N", help=f"how many to draw (default: {said})"
    )
    group.add_argument("--seed", type=int, default=0, help="for resampling (default: 0)")


def kept_columns(arguments: argparse.Namespace) -> list[str]:
    """The columns that these arguments need, which a long file would otherwise lose."""
    named = [*arguments.by, *filter(None, [arguments.cluster])]
    if arguments.html or getattr(arguments, "audit", False):
        return [*named, *TEXT_COLUMNS]
    return [*named, *QUESTION_NAMES] if "question_word" in map(canonical, named) else named
