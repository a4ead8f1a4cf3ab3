"""Arguments that several commands share. Each is named as the Python keyword that it becomes."""

import argparse
from typing import Any

from qaeval.api.options import Options
from qaeval.api.resolving import resolve
from qaeval.errors import InputError, quoted
from qaeval.profiles.clinical import CLINICAL, clinical_profile
from qaeval.reports.files import check_outputs


def add_rule_arguments(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("rules")
    group.add_argument(
        "--profile", metavar="NAME", help="a name from `qaeval profiles`, or FILE.py:NAME for your own"
    )
    group.add_argument("--overlap", choices=["multiset", "set"], help="whether repeated tokens count")
    group.add_argument("--beta", type=float, default=1.0, help="also report F-beta; above 1 favours recall")
    group.add_argument(
        "--synonyms", metavar="FILE", help="a CSV or JSON table of variants, each with its preferred term"
    )
    group.add_argument(
        "--keep-case",
        action="append",
        default=[],
        metavar="WORD",
        help="under clinical, a word that is not to be lower-cased, such as NO; repeatable",
    )
    return group


def add_evaluation_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `evaluate`."""
    rules = add_rule_arguments(parser)
    rules.add_argument(
        "--missing",
        choices=["zero", "skip", "error"],
        default="zero",
        help="what a question without a prediction gets (default: zero)",
    )
    rules.add_argument(
        "-t",
        "--na-prob-thresh",
        "--no-answer-threshold",
        dest="no_answer_threshold",
        type=float,
        metavar="NUMBER",
        help="abstain where the no-answer score is above this (default under squad-v2: 1.0)",
    )
    rules.add_argument(
        "--workers", type=int, default=1, metavar="N", help="processes to score with (default: 1)"
    )

    replies = parser.add_argument_group("language-model replies")
    replies.add_argument(
        "--extract",
        action="append",
        default=[],
        metavar="HOW",
        help="reply, answer-tag, boxed, answer-prefix, first-line, json:FIELD or regex:PATTERN; "
        "repeat to chain",
    )
    replies.add_argument(
        "--abstain",
        action="append",
        default=[],
        metavar="PHRASE",
        help="an answer that means 'no answer'; repeatable",
    )
    replies.add_argument(
        "--contains", action="store_true", help="also report how often the reply contains a reference"
    )

    columns = parser.add_argument_group("columns, if their names are not the usual ones (nested: a.b)")
    columns.add_argument(
        "--id-column", action="append", metavar="NAME", help="repeat for a key of several columns"
    )
    columns.add_argument("--prediction-column", metavar="NAME")
    columns.add_argument(
        "--reference-column", action="append", metavar="NAME", help="repeat for alternatives"
    )
    columns.add_argument("--no-answer-column", metavar="NAME")
    add_part_arguments(parser)


def add_part_arguments(parser: argparse.ArgumentParser) -> None:
    part = parser.add_argument_group("gold that is a data set (hf:NAME, or a folder)")
    part.add_argument("--config", metavar="NAME", help="the data set's configuration")
    part.add_argument("--split", metavar="NAME", help="the data set's split")
    part.add_argument(
        "--streaming", action="store_true", help="stream the data set instead of downloading it"
    )


def rule_options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {"profile": _profile(arguments.profile), "overlap": arguments.overlap, "beta": arguments.beta}
    if arguments.keep_case:
        if options["profile"] is None or resolve(options["profile"]).profile != CLINICAL:
            raise InputError(
                "--keep-case adds to a rule of the clinical profile. Give --profile clinical too."
            )
        options["profile"] = clinical_profile(keep_case=arguments.keep_case)
    if arguments.synonyms is not None:
        outputs = [vars(arguments).get(name) for name in ("out_file", "examples", "html")]
        check_outputs(outputs, [arguments.synonyms])
        options["synonyms"] = arguments.synonyms
    return options


def evaluation_options(arguments: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name, value in vars(arguments).items() if name in Options.__annotations__}
    return given | rule_options(arguments)


def _profile(name: str | None) -> Any:
    path, _, attribute = (name or "").rpartition(":")
    if not path.endswith(".py"):
        return name
    import runpy

    try:
        defined = runpy.run_path(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if attribute not in defined:
        raise InputError(f"{path} defines no {quoted(attribute)}. Name a Profile or a Benchmark in it.")
    return defined[attribute]
