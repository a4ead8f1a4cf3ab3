"""qaeval threshold"""

import argparse

from qaeval.analysis.labels.confusion import METRICS
from qaeval.analysis.labels.inputs import LABEL, open_labels
from qaeval.analysis.thresholds.abstention import AbstentionReport
from qaeval.analysis.thresholds.report import ThresholdReport
from qaeval.analysis.thresholds.selective import Outcome
from qaeval.api.abstaining import abstention_threshold
from qaeval.api.labels import LabelOptions, best_threshold
from qaeval.cli import gates
from qaeval.cli.options import add_evaluation_arguments, evaluation_options
from qaeval.cli.output import add_output_arguments, note, show
from qaeval.errors import InputError
from qaeval.readers.harnesses import HARNESS_SAMPLES
from qaeval.readers.names import PREDICTION, REFERENCES, candidates
from qaeval.readers.sources import Part
from qaeval.readers.table import BARE, Source
from qaeval.reports.curves import check_plot_format, plot_curves
from qaeval.reports.files import check_outputs
from qaeval.reports.rows import check_format, write_rows

_QA_COLUMNS = ("prediction_column", "reference_column", "no_answer_column")
_COLUMNS = ("id_column", "label_column", "score_column", *_QA_COLUMNS)

# The options that only one kind of input takes, and their defaults.
_FOR_LABELS = dict.fromkeys(["positive", "min_precision", "min_recall", "label_column"]) | {"beta": 1.0}
_FOR_QA = dict.fromkeys(["na_prob_file", "metric", "min_accuracy", "profile", "overlap", *_QA_COLUMNS])
_FOR_QA |= {"missing": "zero", "extract": [], "abstain": [], "contains": False}

_GATED = (*METRICS, "roc_auc", "average_precision", *Outcome._fields)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a table with the columns label and score, or QA gold")
    parser.add_argument(
        "predictions",
        metavar="PREDICTIONS",
        nargs="?",
        help="QA predictions or scores, unless FILE holds them",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="NUMBER",
        help="apply this one, from another split, instead of tuning",
    )
    parser.add_argument("--score-column", metavar="NAME", help="the scores; in QA, the confidences")
    parser.add_argument("--seed", type=int, default=0, help="for the folds of cross-validation (default: 0)")

    labels = parser.add_argument_group("for labels (with --beta, --id-column, --config and --split)")
    labels.add_argument("--positive", metavar="CLASS", help="the class that a high score stands for")
    labels.add_argument(
        "--min-precision", type=float, metavar="SHARE", help="the best recall at this precision"
    )
    labels.add_argument("--min-recall", type=float, metavar="SHARE", help="the best precision at this recall")
    labels.add_argument("--label-column", metavar="NAME")

    answers = parser.add_argument_group("for QA (with the options of `qaeval score`, below)")
    answers.add_argument("-n", "--na-prob-file", metavar="FILE", help="no-answer scores by id")
    answers.add_argument(
        "--metric", choices=["f1", "exact_match"], help="default: f1, and exact_match for --min-accuracy"
    )
    answers.add_argument(
        "--min-accuracy",
        type=float,
        metavar="SHARE",
        help="answer as often as possible while this often right",
    )

    output = add_output_arguments(parser)
    output.add_argument("--plot", metavar="FILE", help="draw the curves: .png or .svg")
    output.add_argument(
        "--curve", metavar="FILE", help="write the curve's points: .jsonl, .csv, .xlsx, .parquet"
    )
    gates.add_gate_argument(output)
    add_evaluation_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    inputs = [arguments.file, arguments.predictions, arguments.na_prob_file]
    check_outputs([arguments.out_file, arguments.plot, arguments.curve], inputs)
    if arguments.plot:
        check_plot_format(arguments.plot)
    if arguments.curve:
        check_format(arguments.curve)
    report = _report(arguments)

    data = report.to_dict()
    failed = gates.failures(
        arguments.fail_under, {name: data[name] for name in _GATED if data.get(name) is not None}
    )
    if arguments.curve:
        write_rows(
            arguments.curve, {name: values.tolist() for name, values in report.curve._asdict().items()}
        )
    if arguments.plot:
        plot_curves(report, arguments.plot)
    show(arguments, data, report.blocks)
    for message in report.notes:
        note(message)
    return gates.exit_status(failed)


def _report(arguments: argparse.Namespace) -> ThresholdReport | AbstentionReport:
    given, second = vars(arguments), arguments.predictions
    if None not in (arguments.threshold, arguments.no_answer_threshold):
        raise InputError("--threshold and --na-prob-thresh both give the threshold. Keep one.")
    threshold = arguments.no_answer_threshold if arguments.threshold is None else arguments.threshold
    part = Part(arguments.config, arguments.split, arguments.streaming)
    first = open_labels(arguments.file, "", [given[name] for name in _COLUMNS], part)
    for_labels, for_qa = (
        [name for name in kind if given[name] != kind[name]] for kind in (_FOR_LABELS, _FOR_QA)
    )
    is_qa = _holds_questions(arguments, first, has_qa_options=bool(for_qa))
    if stray := for_labels if is_qa else for_qa:
        reading, other = ("QA gold", "--label-column") if is_qa else ("labels", "--reference-column")
        raise InputError(
            f"{first.name} was read as {reading}, to which --{stray[0].replace('_', '-')} does not apply. "
            f"Leave it out, or if the file is something else, name its column with {other}."
        )

    options = {"threshold": threshold, "seed": arguments.seed, "score_column": arguments.score_column}
    options |= {"table": first} if second is None else {"references": first}
    if not is_qa:
        options |= {name: given[name] for name in [*_FOR_LABELS, *LabelOptions.__annotations__]}
        return best_threshold(scores=second, **options)
    options |= {"metric": arguments.metric, "min_accuracy": arguments.min_accuracy}
    options |= evaluation_options(arguments)
    return abstention_threshold(predictions=second, no_answer_scores=arguments.na_prob_file, **options)


def _holds_questions(arguments: argparse.Namespace, source: Source, *, has_qa_options: bool) -> bool:
    if arguments.label_column or arguments.reference_column:
        return not arguments.label_column
    has_answers = bool(candidates(source.columns, REFERENCES))
    has_qa_arguments = has_qa_options or arguments.predictions is not None
    if candidates(source.columns, LABEL):
        return has_answers and has_qa_arguments
    has_predictions = bool(candidates(source.columns, PREDICTION))
    is_gold = source.document is not None and BARE in source.columns
    return has_qa_arguments or is_gold or HARNESS_SAMPLES.matches(source) or (has_answers and has_predictions)
