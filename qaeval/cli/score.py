"""qaeval score"""

import argparse
import json

from qaeval.api.evaluating import evaluate
from qaeval.cli import gates
from qaeval.cli.options import add_evaluation_arguments, evaluation_options
from qaeval.cli.output import add_output_arguments, emit, note, show
from qaeval.cli.statistics import add_statistics_arguments, kept_columns
from qaeval.metrics.intervals import RESAMPLES
from qaeval.readers.sources import stem_and_suffix
from qaeval.reports.files import check_outputs
from qaeval.reports.rows import check_format, write_rows
from qaeval.reports.summary import summary_blocks, summary_data
from qaeval.runtime import leave_to_exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file, a folder, hf:NAME, or - for standard input")
    parser.add_argument(
        "predictions", metavar="PREDICTIONS", nargs="?", help="leave out if GOLD holds them too"
    )
    parser.add_argument("-n", "--na-prob-file", metavar="FILE", help="no-answer scores by id")
    output = add_output_arguments(parser, "official")
    output.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help="slice by a column, or by question_word, answer_length or error_kind; repeatable",
    )
    output.add_argument("--audit", action="store_true", help="check the gold's references and offsets")
    output.add_argument("--html", metavar="FILE", help="write a report that shows every question")
    output.add_argument(
        "--examples", metavar="FILE", help="write each question's row: .jsonl, .csv, .xlsx, .parquet"
    )
    gates.add_gate_argument(output)
    gates.add_ceiling_argument(output)
    statistics = add_statistics_arguments(parser)
    statistics.add_argument("--bootstrap", action="store_true", help="resample the intervals")
    statistics.set_defaults(resamples=RESAMPLES)
    add_evaluation_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = [arguments.gold, arguments.predictions, arguments.na_prob_file]
    check_outputs([arguments.out_file, arguments.examples, arguments.html], inputs)
    if arguments.examples:
        check_format(arguments.examples)
    sides = {"references": arguments.gold, "predictions": arguments.predictions}
    result = evaluate(
        **(sides if arguments.predictions is not None else {"table": arguments.gold}),
        no_answer_scores=arguments.na_prob_file,
        keep=kept_columns(arguments),
        **evaluation_options(arguments),
    ).with_intervals(
        cluster=arguments.cluster,
        bootstrap=arguments.bootstrap,
        resamples=arguments.resamples,
        seed=arguments.seed,
    )
    leave_to_exit(result)

    # Whatever can still be refused comes before anything is written.
    official = result.official() if arguments.format == "official" else None
    data = summary_data(result, arguments.by)
    data |= {"audit": result.audit()._asdict()} if arguments.audit else {}
    gated = {metric: data[metric] for metric in result.scores} | data["headline"]
    failed = gates.failures(arguments.fail_under, gated, arguments.fail_over)
    if arguments.examples:
        write_rows(arguments.examples, result.to_columns("error_kind", *arguments.by))
    if arguments.html:
        from qaeval.reports.pages.results import write_html

        title = stem_and_suffix(arguments.predictions or arguments.gold)[0].strip("-")
        write_html(result, arguments.html, title=title, by=arguments.by)
    if official is None:
        show(arguments, data, lambda: summary_blocks(result, data))
    else:
        emit(arguments, json.dumps(official, indent=result.settings.benchmark.indent))
        if result.missing or result.unknown:
            note(
                f"{result.missing:,} questions have no prediction; "
                f"{result.unknown:,} predictions have no question."
            )
    for message in result.notes:
        note(message)
    return gates.exit_status(failed)
