"""qaeval extraction"""

import argparse
from typing import get_args

from qaeval.api.extraction import ExtractionOptions, evaluate_extraction
from qaeval.cli import gates
from qaeval.cli.options import add_part_arguments, add_rule_arguments, rule_options
from qaeval.cli.output import add_output_arguments, emit, note, show
from qaeval.cli.statistics import add_bootstrap_arguments
from qaeval.errors import InputError
from qaeval.extraction.scheme import Kind
from qaeval.readers.sources import stem_and_suffix
from qaeval.reports.extraction import extraction_blocks, extraction_data, gate_values
from qaeval.reports.files import check_outputs
from qaeval.reports.rows import check_format, to_json, write_rows
from qaeval.scoring.settings import Missing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "--profile also takes n2c2, bioasq and multispanqa, for those scorers' own numbers."
    parser.add_argument(
        "gold", metavar="GOLD", help="a file, a brat folder, hf:NAME, or - for standard input"
    )
    parser.add_argument("predictions", metavar="PREDICTIONS", help="the same, or a model's replies")
    output = add_output_arguments(parser, "official")
    output.add_argument(
        "--by", action="append", default=[], metavar="COLUMN", help="slice the documents; repeatable"
    )
    output.add_argument("--html", metavar="FILE", help="write a report that shows every document")
    output.add_argument(
        "--examples",
        metavar="FILE",
        help="write each document's counts and items: .jsonl, .csv, .xlsx, .parquet",
    )
    output.add_argument(
        "--fail-under",
        action="append",
        default=[],
        type=_gate,
        metavar="METRIC=LIMIT",
        help="exit with status 1 below this, as in f1=0.8 (strict) or lenient_recall=0.9; repeatable",
    )
    add_bootstrap_arguments(parser)

    rules = add_rule_arguments(parser)
    rules.add_argument("--kind", choices=get_args(Kind), help="what the items are (default: found from GOLD)")
    rules.add_argument(
        "--missing",
        choices=get_args(Missing),
        help="what a document without a prediction gets (default: zero, which is all missed)",
    )
    rules.add_argument("--key", metavar="FIELD", help="the field by which records are paired, such as drug")
    rules.add_argument(
        "--fields",
        action="extend",
        default=[],
        type=lambda names: names.split(","),
        metavar="A,B",
        help="the fields of records to score (default: all that the gold has)",
    )
    rules.add_argument("--separator", metavar="TEXT", help="what parts the items of a list in plain text")
    rules.add_argument(
        "--abstain",
        action="append",
        default=[],
        metavar="PHRASE",
        help="an item or value that means 'none', such as N/A; repeatable",
    )

    columns = parser.add_argument_group("columns, if their names are not the usual ones (nested: a.b)")
    columns.add_argument("--id-column", action="append", metavar="NAME", help="the document's id; repeatable")
    columns.add_argument("--reference-column", metavar="NAME", help="the gold's items")
    columns.add_argument("--prediction-column", metavar="NAME", help="the predicted items, or the reply")
    add_part_arguments(parser)


def _gate(text: str) -> gates.Gate:
    """A gate whose metric may be spelled as its path in the JSON, as in lenient.f1."""
    metric, limit = gates.gate(text)
    return gates.Gate(metric.replace(".", "_").removeprefix("fields_").removeprefix("by_type_"), limit)


def run(arguments: argparse.Namespace) -> int:
    if arguments.gold == arguments.predictions == "-":
        raise InputError("GOLD and PREDICTIONS cannot both be standard input. Save one as a file.")
    check_outputs(
        [arguments.out_file, arguments.examples, arguments.html], [arguments.gold, arguments.predictions]
    )
    if arguments.examples:
        check_format(arguments.examples)
    names = {*ExtractionOptions.__annotations__, "predictions", "kind", "key", "fields", "separator"}
    options = {name: value for name, value in vars(arguments).items() if name in names}
    result = evaluate_extraction(
        references=arguments.gold, keep=arguments.by, **options | rule_options(arguments)
    ).with_intervals(resamples=arguments.resamples, seed=arguments.seed)

    # Whatever can still be refused comes before anything is written.
    official = result.official() if arguments.format == "official" else None
    data = extraction_data(result, arguments.by)
    failed = gates.failures(arguments.fail_under, gate_values(data))
    if arguments.examples:
        write_rows(arguments.examples, result.to_columns(*arguments.by))
    if arguments.html:
        from qaeval.reports.pages.results import write_html

        title = stem_and_suffix(arguments.predictions)[0].strip("-")
        write_html(result, arguments.html, title=title, by=arguments.by)
    if official is None:
        show(arguments, data, lambda: extraction_blocks(result, data))
    else:
        emit(arguments, to_json(official, indent=2))
        if result.missing or result.unknown:
            note(
                f"{result.missing:,} documents have no prediction; "
                f"{result.unknown:,} predictions have no gold."
            )
    for message in result.notes:
        note(message)
    return gates.exit_status(failed)
