"""When a QA system should abstain."""

from typing import Any, Literal, Unpack

from qaeval.analysis.labels.inputs import SCORE, LabelReading, open_labels, read_confidences
from qaeval.analysis.thresholds.abstention import AbstentionGoal, AbstentionReport, report_on_abstention
from qaeval.api.evaluating import evaluate
from qaeval.api.labels import check_floors, check_seed, check_threshold
from qaeval.api.options import Options, split_options
from qaeval.errors import InputError, option
from qaeval.profiles.profile import check_choice
from qaeval.readers.choosing import find_column
from qaeval.readers.names import NO_ANSWER_SCORE, candidates
from qaeval.scoring import row_columns as columns

Metric = Literal["f1", "exact_match"]


def abstention_threshold(
    table: Any = None,
    *,
    predictions: Any = None,
    references: Any = None,
    no_answer_scores: Any = None,
    confidences: Any = None,
    metric: Metric | None = None,
    min_accuracy: float | None = None,
    threshold: float | None = None,
    seed: int = 0,
    score_column: str | None = None,
    **options: Unpack[Options],
) -> AbstentionReport:
    """The threshold with the best total of `metric`, or that answers the most at `min_accuracy`.

    The inputs and options are `evaluate`'s. The scores are `no_answer_scores`, `confidences`, or a column
    of the predictions. `metric` is F1 by default, and exact match for `min_accuracy`.
    A `threshold` from another split is applied instead of tuning one.
    """
    threshold = check_threshold(options.get("no_answer_threshold") if threshold is None else threshold)
    floor = check_floors(threshold, min_accuracy=min_accuracy)["min_accuracy"]
    metric = metric or ("f1" if floor is None else "exact_match")
    check_choice("metric", metric, Metric)
    seed, reading = check_seed(seed), split_options(options)[0]
    has_no_answer_scores = no_answer_scores is not None or reading.no_answer_column is not None
    are_confidences = confidences is not None or score_column is not None
    if has_no_answer_scores and are_confidences:
        raise InputError("Give no-answer scores or confidences, not both.")

    named = [score_column, reading.id_column, reading.prediction_column, reading.reference_column]
    if confidences is not None:
        no_answer_scores = read_confidences(confidences, LabelReading(reading.id_column, None, score_column))
    elif not has_no_answer_scores and (table is not None or predictions is not None):
        if table is None:
            source = predictions = open_labels(predictions, "predictions", named)
        else:
            source = table = open_labels(table, "the table", named, reading.part)
        if score_column or not candidates(source.columns, NO_ANSWER_SCORE):
            options["no_answer_column"] = find_column(source.name, source.columns, score_column, SCORE)
            are_confidences = options["no_answer_column"] is not None

    # The scores from before any threshold are read, so this one only keeps `evaluate` from asking for it.
    options["no_answer_threshold"] = 0.0
    try:
        result = evaluate(
            table,
            predictions=predictions,
            references=references,
            no_answer_scores=no_answer_scores,
            **options,
        )
    except InputError as error:
        # Confidences travel as no-answer scores.
        message = str(error).replace(NO_ANSWER_SCORE.noun, "confidence") if are_confidences else str(error)
        raise InputError(message) from None
    if columns.NO_ANSWER_SCORE not in result.table.columns:
        raise InputError(
            "The predictions come with no scores to put a threshold on. Give no-answer scores with "
            "--na-prob-file (no_answer_scores= in Python), or name a column: of no-answer scores with "
            f"{option(NO_ANSWER_SCORE.option)}, of confidences with {option(SCORE.option)}."
        )
    goal = AbstentionGoal(metric, floor, threshold)
    return report_on_abstention(result, goal, are_confidences=are_confidences, seed=seed)
