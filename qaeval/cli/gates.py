"""Limits on metrics, which decide a command's exit status."""

import argparse
import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from qaeval.cli.output import note
from qaeval.errors import InputError, listed, quoted
from qaeval.metrics.naming import metric_named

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
    return Gate(metric_named(metric), limit)


def add_gate_argument(group: "argparse._ArgumentGroup", example: str = "f1=0.8") -> None:
    _add(group, "--fail-under", f"below this, as in {example}")


def add_ceiling_argument(group: "argparse._ArgumentGroup") -> None:
    _add(group, "--fail-over", "above this, as in critical_mismatch=0.01")


def _add(group: "argparse._ArgumentGroup", flag: str, when: str) -> None:
    group.add_argument(
        flag,
        action="append",
        default=[],
        type=gate,
        metavar="METRIC=LIMIT",
        help=f"exit with status 1 {when}; repeatable",
    )


def failures(floors: Iterable[Gate], values: Mapping[str, float], ceilings: Iterable[Gate] = ()) -> list[str]:
    under = [
        f"{metric} is {values[metric]:.6g}, under the required {limit:g}"
        for metric, limit in floors
        if not _value(metric, values) >= limit - _ROUNDING
    ]
    return under + [
        f"{metric} is {values[metric]:.6g}, over the allowed {limit:g}"
        for metric, limit in ceilings
        if not _value(metric, values) <= limit + _ROUNDING
    ]


def _value(metric: str, values: Mapping[str, float]) -> float:
    if metric in values:
        return values[metric]
    if f"macro_{metric}" in values and "accuracy" in values:
        cause = f"It is the positive class's, so name that with --positive, or gate on macro_{metric}."
    elif metric.endswith("_mismatch") and "exact_match" in values and "critical_mismatch" not in values:
        cause = "Mismatches are flagged only with --profile clinical."
    else:
        cause = f"Choose from {listed(values, 30)}."
    raise InputError(f"There is no metric {quoted(metric)} to gate on. {cause}")


def exit_status(failed: Iterable[str]) -> int:
    status = 0
    for failure in failed:
        note(f"gate failed: {failure}")
        status = GATE_FAILED
    return status
