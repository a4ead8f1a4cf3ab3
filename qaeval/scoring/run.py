"""From checked gold and predictions to a Result."""

from array import array
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, filterfalse

from qaeval.errors import InputError, listed, option, quoted
from qaeval.profiles.scorer import Scorer, no_references_message
from qaeval.readers.columns import has_empty_cell, take
from qaeval.readers.harnesses import BEST_TEXT
from qaeval.readers.table import Column, LazyColumns, Table
from qaeval.scoring.batches import score_columns
from qaeval.scoring.extracting import Extractor, apply_abstentions
from qaeval.scoring.inputs import Gold, NoAnswerScores, Predictions
from qaeval.scoring.joining import Rows, join
from qaeval.scoring.memo import Memo
from qaeval.scoring.mismatches import with_mismatches
from qaeval.scoring.result import Result
from qaeval.scoring.row_columns import ABSTAINED, MISSING, NO_ANSWER_ORDER, NO_ANSWER_SCORE, raw_column
from qaeval.scoring.settings import Settings

_METRIC_ORDER = ("exact_match", "precision", "recall", "f1", "f_beta", "contains")


def run(
    settings: Settings,
    gold: Gold,
    predictions: Predictions,
    no_answer: NoAnswerScores | None,
    memo: Memo | None = None,
) -> Result:
    rows = join(gold.table, gold.ids, predictions.table, predictions.ids)
    ids = gold.ids if gold.ids is not None else predictions.ids or range(gold.table.size)
    missing, unknown = _find_missing(gold.table.size, predictions, rows)
    if settings.missing == "error" and any(missing):
        raise InputError(
            f"{predictions.table.name} has no prediction for {sum(missing):,} of {len(missing):,} questions: "
            f"{listed(compress(ids, missing), 3)}. Add them, or change {option('missing')}."
        )
    columns: dict[str, Column] = {"id": ids, "references": gold.references, MISSING: missing}
    if no_answer:
        columns |= _join_no_answer_scores(gold, ids, missing, no_answer)
        if settings.no_answer_threshold is None:
            settings = settings._replace(no_answer_threshold=settings.benchmark.no_answer_threshold)
    answers = (
        predictions.table.columns.get(BEST_TEXT, predictions.answers) if no_answer else predictions.answers
    )
    answers, notes = _extract(settings, answers)
    if gold.ids is not None and predictions.ids is None:
        notes.append("The predictions have no ids, so they were paired with the questions by position.")
    columns["prediction"] = answers if rows is None else take(answers, rows, "")

    references = _scorable_references(settings, gold, missing)
    computed = (memo.score_columns if memo else score_columns)(settings, columns["prediction"], references)
    scores = {metric: computed[metric] for metric in _METRIC_ORDER if metric in computed}
    for row in compress(range(len(missing)), missing) if 1 in missing else ():
        for values in scores.values():
            values[row] = 0.0

    table = _joined_table(gold.table, predictions.table, rows, columns)
    borrowed = predictions.table.columns.keys() - gold.table.columns.keys()
    caveat = gold.layout.caveat if gold.layout else ""
    result = Result(settings, table, scores, caveat=caveat, system_columns=borrowed)
    if settings.no_answer_threshold is not None:
        result = apply_threshold(result, settings.no_answer_threshold)
    if extra := settings.benchmark.extra_scores(result):
        result = replace(result, scores={**result.scores, **extra})
    if settings.profile.flag_mismatches:
        result = replace(result, scores=with_mismatches(result, result.table.columns.get(ABSTAINED)))
    skipped = list(map(str, compress(ids, missing))) if settings.missing == "skip" else []
    strays = list(filterfalse(set(ids).__contains__, predictions.ids or ())) if unknown else []
    result = replace(result.answered() if skipped else result, unknown_ids=strays, skipped_ids=skipped)
    return replace(result, unknown=unknown, skipped=len(skipped), notes=notes)


def _find_missing(size: int, predictions: Predictions, rows: Rows | None) -> tuple[bytes, int]:
    """A flag for each gold row that has no prediction, and the number of predictions that have no gold."""
    if rows is None and not predictions.unanswered:
        return bytes(size), 0
    rows = list(range(size) if rows is None else rows)
    missing = bytes(map({None, *predictions.unanswered}.__contains__, rows))
    return missing, predictions.table.size - (size - rows.count(None))


def _extract(settings: Settings, answers: Column) -> tuple[Column, list[str]]:
    notes = []
    if settings.extract:
        extractor = Extractor(settings.extract)
        answers = [extractor(answer) if isinstance(answer, str) else answer for answer in answers]
        if extractor.not_found:
            notes.append(
                f"Extraction found nothing in {extractor.not_found:,} of {len(answers):,} replies, "
                "which were scored as they stood."
            )
    if settings.abstain:
        answers = apply_abstentions(Scorer(settings.profile), list(answers), settings.abstain)
    return answers, notes


def _scorable_references(settings: Settings, gold: Gold, missing: bytes) -> Column:
    """Refuse an unanswerable question that the profile cannot score, unless it has no prediction either."""
    references = gold.references
    if settings.profile.unanswerable != "error" or not has_empty_cell(references):
        return references
    for row, choices in enumerate(references):
        if not choices and not missing[row]:
            raise gold.table.error(row, no_references_message(settings.profile), gold.ids)
    return [choices or [""] for choices in references]


def _join_no_answer_scores(
    gold: Gold, ids: Column, missing: bytes, given: NoAnswerScores
) -> dict[str, Column]:
    rows = list(join(gold.table, gold.ids, given.table, given.ids) or range(len(missing)))
    for key, row, is_missing in zip(ids, rows, missing, strict=True):
        if row is None and not is_missing:
            raise InputError(f"{given.table.name} has no no-answer score for the id {quoted(key)}. Add one.")
    return {NO_ANSWER_SCORE: take(given.values, rows), NO_ANSWER_ORDER: rows}


def _joined_table(gold: Table, predictions: Table, rows: Rows | None, own: dict[str, Column]) -> Table:
    def load(name: str) -> Column:
        if name in own:
            return own[name]
        if name in gold.columns:
            return gold.columns[name]
        return predictions.columns[name] if rows is None else take(predictions.columns[name], rows)

    return Table("The result", LazyColumns([*own, *gold.columns, *predictions.columns], load), gold.size)


def apply_threshold(result: Result, threshold: float) -> Result:
    """Abstain wherever the no-answer score, which is 0 if none was given, is above the threshold."""
    before = result.table.columns
    given: Sequence[float] = before.get(NO_ANSWER_SCORE, [0.0] * result.count)
    abstained = [
        not is_missing and score > threshold for score, is_missing in zip(given, before[MISSING], strict=True)
    ]
    added: dict[str, Column] = {ABSTAINED: abstained}
    scores = dict(result.scores)
    for metric in filter(scores.__contains__, _METRIC_ORDER):
        raw = added[raw_column(metric)] = before.get(raw_column(metric), scores[metric])
        # An abstention is right on an unanswerable question, though it contains nothing.
        credit = [float(metric != "contains" and not has_answer) for has_answer in result.answerable]
        choices = zip(abstained, credit, raw, strict=True)
        scores[metric] = array("d", [earned if abstains else kept for abstains, earned, kept in choices])
    columns = LazyColumns([*before, *added], lambda name: added[name] if name in added else before[name])
    settings = result.settings._replace(no_answer_threshold=threshold)
    return replace(result, settings=settings, table=replace(result.table, columns=columns), scores=scores)
