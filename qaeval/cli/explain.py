"""qaeval explain"""

import argparse

from qaeval.api.pairs import explain
from qaeval.api.resolving import resolve
from qaeval.cli.options import add_rule_arguments, rule_options
from qaeval.cli.output import add_output_arguments, show
from qaeval.errors import InputError
from qaeval.readers.cells import BadCell
from qaeval.readers.written import written_list


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prediction", metavar="PREDICTION", help="under drop, a JSON list is several spans")
    parser.add_argument(
        "references", metavar="REFERENCE", nargs="*", help="give none for an unanswerable question"
    )
    add_rule_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    options, answers = rule_options(arguments), [arguments.prediction, *arguments.references]
    if options["profile"] and resolve(options["profile"]).profile.compare_spans:
        try:
            answers = [written_list(answer) or answer for answer in answers]
        except BadCell as problem:
            raise InputError(str(problem)) from None
    explanation = explain(answers[0], answers[1:], **options)
    show(arguments, explanation.to_dict(), explanation.blocks)
    return 0
