"""Limits on metrics, which decide a command's exit status."""

import argparse
import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from qaeval.cli.output import note
from qaeval.errors import InputError, listed, quoted

GATE_FAILED = 1

# Rounding must not fail a score that is exactly at its limit.
_ROUNDING = 1e-12


class Gate(NamedTuple):
    metric: str
    limit: float


def gate(text: str) -> Gate:
    metric, _, number = text.partition("=")
    try:
        limit = float(number)
    except ValueError:
        limit = math.nan
    if not 0 <= limit <= 1:
        raise argparse.ArgumentTypeError(
            f"write a metric and a limit from 0 to 1, as in f1=0.8, not {quoted(text)}"
        )
    name = metric.strip().lower().replace("-", "_")
    return Gate("exact_match" if name == "em" else name, limit)


def add_gate_argument(group: "argparse._ArgumentGroup", example: str = "f1=0.8") -> None:
    group.add_argument(
        "--fail-under",
        action="append",
        default=[],
        type=gate,
        metavar="METRIC=LIMIT",
        help=f"exit with status 1 below this, as in {example}; repeatable",
    )


def failures(gates: Iterable[Gate], values: Mapping[str, float]) -> list[str]:
    failed = []
    for metric, limit in gates:
        if metric not in values:
            raise InputError(
                f"There is no metric {quoted(metric)} to gate on. Choose from {listed(values, 30)}."
            )
        if not values[metric] >= limit - _ROUNDING:
            failed.append(f"{metric} is {values[metric]:.6g}, under the required {limit:g}")
    return failed


def exit_status(failed: Iterable[str]) -> int:
    status = 0
    for failure in failed:
        note(f"gate failed: {failure}")
        status = GATE_FAILED
    return status
