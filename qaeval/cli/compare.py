"""qaeval compare"""

import argparse

from qaeval.api.comparing import compare
from qaeval.cli.options import add_evaluation_arguments, evaluation_options
from qaeval.cli.output import add_output_arguments, note, show
from qaeval.cli.statistics import add_statistics_arguments, kept_columns
from qaeval.reports.files import check_outputs
from qaeval.reports.slices import loss_grid, slice_grid, system_slices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file, a folder, hf:NAME, or - for standard input")
    parser.add_argument(
        "predictions", metavar="PREDICTIONS", nargs="+", help="two to a hundred files; each names its system"
    )
    output = add_output_arguments(parser, "latex")
    output.add_argument(
        "--by", action="append", default=[], metavar="COLUMN", help="slice by a column; repeatable"
    )
    output.add_argument("--html", metavar="FILE", help="write a report that shows where systems disagree")
    statistics = add_statistics_arguments(parser)
    statistics.add_argument(
        "--metric", metavar="NAME", help="what to rank by (default: f1; NQ-open has none, so exact_match)"
    )
    statistics.add_argument(
        "--shared", action="store_true", help="keep only the questions that every system answered"
    )
    add_evaluation_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = [arguments.gold, *arguments.predictions]
    check_outputs([arguments.out_file, arguments.html], inputs)
    board = compare(
        arguments.predictions,
        references=arguments.gold,
        metric=arguments.metric,
        cluster=arguments.cluster,
        shared=arguments.shared,
        resamples=arguments.resamples,
        seed=arguments.seed,
        keep=kept_columns(arguments),
        **evaluation_options(arguments),
    )
    results = {system.name: system.results[""] for system in board.systems}
    slices = {column: system_slices(results, column, board.metric) for column in arguments.by}
    if arguments.html:
        from qaeval.reports.pages.results import write_html

        write_html(board, arguments.html, by=arguments.by)
    *tables, method = board.blocks()
    data = board.to_dict() | ({"by": slices} if slices else {})
    errors = {name: result.errors() for name, result in results.items()}
    for system in data["systems"]:
        system["errors"] = errors[system["name"]]
    grids = [loss_grid(errors), *map(slice_grid, slices, slices.values())]
    show(arguments, data, lambda: [*tables, *grids, method])
    if len({bytes(result.is_missing) for result in results.values()}) > 1:
        note(
            "The systems answered different questions, and a missing answer scores 0. "
            "To compare only those that all answered, add --shared."
        )
    return 0
