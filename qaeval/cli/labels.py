"""qaeval labels"""

import argparse

from qaeval.analysis.labels.confusion import METRICS
from qaeval.analysis.labels.report import LabelReport
from qaeval.api.labels import LabelOptions, label_report
from qaeval.cli import gates
from qaeval.cli.options import add_part_arguments
from qaeval.cli.output import add_output_arguments, note, show
from qaeval.cli.statistics import add_bootstrap_arguments
from qaeval.errors import InputError
from qaeval.reports.files import check_outputs

_COUNTS = {"tp": "true positives", "fp": "false positives", "fn": "false negatives", "tn": "true negatives"}
_OPTIONS = ("positive", "beta", "missing", "prediction_column", *_COUNTS, *LabelOptions.__annotations__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="a table with the columns label and prediction"
    )
    parser.add_argument("predictions", metavar="PREDICTIONS", nargs="?", help="if FILE holds only the labels")
    rules = parser.add_argument_group("rules")
    rules.add_argument("--positive", metavar="CLASS", help="the class to give binary scores for")
    rules.add_argument("--beta", type=float, default=1.0, help="also report F-beta; above 1 favours recall")
    rules.add_argument(
        "--missing",
        choices=["zero", "skip", "error"],
        help="what a row without a prediction gets (default: zero, but an empty cell is an error)",
    )
    counts = parser.add_argument_group("counts, instead of a file (--tn is optional)")
    for name, meaning in _COUNTS.items():
        counts.add_argument(f"--{name}", type=int, metavar="N", help=meaning)
    gates.add_gate_argument(add_output_arguments(parser), "macro_f1=0.8")
    add_bootstrap_arguments(parser)
    columns = parser.add_argument_group("columns, if their names are not the usual ones (nested: a.b)")
    columns.add_argument(
        "--id-column", action="append", metavar="NAME", help="repeat for a key of several columns"
    )
    columns.add_argument("--label-column", metavar="NAME")
    columns.add_argument("--prediction-column", metavar="NAME")
    add_part_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    given = vars(arguments)
    if arguments.file is None and all(given[name] is None for name in _COUNTS):
        raise InputError("Give a file with the columns label and prediction, or --tp, --fp and --fn.")
    check_outputs([arguments.out_file], [arguments.file, arguments.predictions])
    sides = {"references": arguments.file, "predictions": arguments.predictions}
    report = label_report(
        **(sides if arguments.predictions is not None else {"table": arguments.file}),
        **{name: given[name] for name in _OPTIONS},
    ).with_intervals(resamples=arguments.resamples, seed=arguments.seed)
    failed = gates.failures(arguments.fail_under, _gated(report))
    show(arguments, report.to_dict(), report.blocks)
    for message in report.notes:
        note(message)
    return gates.exit_status(failed)


def _gated(report: LabelReport) -> dict[str, float]:
    groups = {"macro_": report.macro, "weighted_": report.weighted, "micro_": report.micro}
    groups |= {} if report.positive is None else {"": report.binary}
    values = {
        prefix + metric: getattr(scores, metric) for prefix, scores in groups.items() for metric in METRICS
    }
    return values if report.accuracy is None else values | {"accuracy": report.accuracy}
