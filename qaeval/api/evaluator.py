"""Reads gold once, chooses its profile, and scores any number of systems against it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from qaeval.api.options import Options, split_options
from qaeval.api.resolving import resolve
from qaeval.api.synonyms import with_synonyms
from qaeval.benchmarks.table import BENCHMARKS
from qaeval.errors import InputError, option
from qaeval.profiles.scorer import spans_of
from qaeval.readers import cells
from qaeval.readers.choosing import check_named_id
from qaeval.readers.harnesses import BEST_TEXT, HARNESS_SAMPLES, N_BEST
from qaeval.readers.layouts import Layout, first_match
from qaeval.readers.names import PREDICTION, candidates
from qaeval.readers.table import BARE, Column, Source, Table, is_record
from qaeval.readers.values import read_ids
from qaeval.scoring import inputs
from qaeval.scoring.benchmark import Benchmark
from qaeval.scoring.extracting import reply_text
from qaeval.scoring.inputs import Gold, Predictions
from qaeval.scoring.memo import Memo
from qaeval.scoring.result import Result
from qaeval.scoring.run import run

# Reversed, so that a layout that several benchmarks share ends up with the first of them.
_OWNERS = {layout: benchmark for benchmark in reversed(BENCHMARKS) for layout in benchmark.gold_layouts}
_DISTINCTIVE = [layout for benchmark in BENCHMARKS for layout in benchmark.gold_layouts if layout.distinctive]
_DISTINCTIVE = list(dict.fromkeys(_DISTINCTIVE))


class Evaluator:
    """With `holds_predictions`, the gold's table has the predictions too. A batch may have no answers."""

    # If set, it keeps scores and normalized texts from one system to the next.
    memo: Memo | None = None

    def __init__(
        self, references: Any, options: Options, *, holds_predictions: bool = False, is_batch: bool = False
    ) -> None:
        reading, changes = split_options(options)
        profile, overlap, self._reading = options.get("profile"), options.get("overlap"), reading
        named = None if profile is None else resolve(profile, overlap)
        original = reading.open(references, "the table" if holds_predictions else "references", reading.part)
        source = HARNESS_SAMPLES.apply(original) if HARNESS_SAMPLES.matches(original) else original
        layout = self._gold_layout(source, named.benchmark if named else None)
        # A harness has made one row of each question already.
        layout = None if layout and layout.rows and source is not original else layout
        self._owner = _OWNERS.get(layout) if layout else None
        likely = named.benchmark if named else self._owner

        source = layout.apply(source) if layout else source
        if layout and layout.rows and reading.reference_column is None and source.has("references"):
            reading = reading._replace(reference_column="references")
        paths, ids = inputs.reference_paths(source, layout, reading), inputs.id_paths(source, layout, reading)
        self._source = source
        if holds_predictions:
            check_named_id([source], reading.id_column)
        self._own_paths = self._own_prediction_paths(source) if holds_predictions else []
        table = inputs.read_table(
            source, [*ids, *paths, *self._own_paths], reading, likely.needs if likely else ()
        )
        rules = named.profile if named else likely.profile if likely else None
        keys, choices = inputs.read_gold_columns(
            table,
            ids,
            paths,
            multi_span=bool(rules and rules.compare_spans),
            keep_blank=bool(named and named.profile.unanswerable == "error"),
        )
        self.gold = Gold(table, keys, choices, layout, original.document)

        self.reason = "you named it"
        if named is None:
            benchmark, self.reason = next(
                (each, why) for each in BENCHMARKS if (why := each.claims(self.gold))
            )
            named = resolve(benchmark, overlap)
        self.settings = named._replace(**changes)
        if (synonyms := options.get("synonyms")) is not None:
            self.settings = self.settings._replace(profile=with_synonyms(named.profile, synonyms))
        self._is_named = profile is not None
        if not is_batch:
            self._refuse_blind_gold()

    def _gold_layout(self, source: Source, named: Benchmark | None) -> Layout | None:
        if BARE in source.columns and source.document is None:
            return None
        layout = first_match([*(named.gold_layouts if named else ()), *_DISTINCTIVE], source)
        # Naming a column of the rows as they stand sets a layout's own conversion aside.
        is_set_aside = layout and layout.rows and self._reading.reference_column and source.document is None
        return None if is_set_aside else layout

    def _own_prediction_paths(self, source: Source) -> list[str]:
        is_named = self._reading.prediction_column or candidates(source.columns, PREDICTION)
        if BARE in source.columns or not is_named:
            raise InputError(
                f"{source.name} has no predictions. Give them as a second input, "
                f"or name their column with {option(PREDICTION.option)}."
            )
        return inputs.prediction_paths(source, None, self._reading)

    def _refuse_blind_gold(self) -> None:
        profile, references = self.settings.profile, self.gold.references
        if any("".join(spans_of(answer)).strip() for answer in chain.from_iterable(references)):
            return
        # One question with a blank reference is an edge case, not a split.
        if len(references) == 1 and references[0]:
            return
        if self._is_named and profile.unanswerable == "empty" and (profile.empty_f1 or profile.no_answer):
            return
        raise InputError(
            f"{self.gold.table.name} has no answers at all, as in a blind test split. "
            "Use a split that has them. "
            "If every question really is unanswerable, "
            f"name a profile such as squad-v2 with {option('profile')}."
        )

    def score(self, predictions: Any = None, no_answer_scores: Any = None) -> Result:
        """Score one system: the given predictions, or those in the gold's own table."""
        if self._own_paths:
            read = self._answers(self.gold.table, self.gold.ids, self._own_paths)
        else:
            read = self._read_predictions(predictions)
        no_answer = read.no_answer
        if no_answer_scores is not None:
            no_answer = inputs.read_no_answer_scores(no_answer_scores, self._reading)
        result = run(self.settings, self.gold, read, no_answer, self.memo)
        notes = list(result.notes)
        if no_answer_scores is not None and result.settings.no_answer_threshold is None:
            notes.append(
                "No threshold was applied to the no-answer scores. "
                f"Set one with {option('no_answer_threshold')}."
            )
        return replace(result, reason=self.reason, notes=notes)

    def _read_predictions(self, predictions: Any) -> Predictions:
        reading, benchmark = self._reading, self.settings.benchmark
        source = reading.open(predictions, "predictions")
        own = [*benchmark.prediction_layouts, *(self._owner.prediction_layouts if self._owner else ())]
        layout = first_match([HARNESS_SAMPLES, N_BEST, *own], source)
        if layout is None:
            refuse_gold_as_predictions(source)
        source = layout.apply(source) if layout else source
        # Where the gold's layout keys by a column, as NQ-open does by the question, so do the predictions.
        gold_key = self.gold.layout.id_column if self.gold.layout else None
        keyed_as = self.gold.layout if gold_key and source.has(gold_key) else layout
        ids = inputs.id_paths(source, keyed_as, reading)
        paths = inputs.prediction_paths(source, layout, reading)
        check_named_id([self._source, source], reading.id_column)
        # The official scorers give 0 to a submission of no ids; anywhere else it is more likely a mistake.
        if not source.head.size and not (self._is_named and benchmark.has_official_scorer and self.gold.ids):
            raise InputError(f"{source.name} has no rows, so there is nothing to score.")
        table = inputs.read_table(source, [*ids, *paths], reading, [*benchmark.needs, BEST_TEXT])
        self._refuse_scores_as_answers(source, paths)
        return self._answers(table, read_ids(table, ids), paths)

    def _refuse_scores_as_answers(self, source: Source, paths: Sequence[str]) -> None:
        answers = source.columns[BARE][:100] if paths == [BARE] and source.document is not None else ()
        if len(answers) > 1 and all(isinstance(answer, float) and answer % 1 > 0 for answer in answers):
            references = chain.from_iterable(self.gold.references[:100])
            if not any(
                str(answer).lstrip("-").replace(".", "", 1).isdecimal() and "." in answer
                for answer in references
            ):
                raise InputError(
                    f"{source.name} holds scores, not answers. Give no-answer scores with "
                    "--na-prob-file (no_answer_scores= in Python), beside the predictions."
                )

    def _answers(self, table: Table, ids: Column | None, paths: Sequence[str]) -> Predictions:
        multi_span = self.settings.profile.compare_spans is not None

        def read(cell: Any) -> Any:
            if multi_span and cells.is_list(cell) and not any(map(is_record, cell)):
                return cells.spans(cell)
            return reply_text(cell) if self.settings.extract else cells.text(cell)

        return inputs.read_predictions(table, ids, paths, read, multi_span)


def refuse_gold_as_predictions(source: Source) -> None:
    if BARE in source.columns and source.document is None:
        return
    layout = None if candidates(source.columns, PREDICTION) else first_match(_DISTINCTIVE, source)
    if layout and layout.rows:
        raise inputs.swapped(source.name, f"gold in {layout.name}")
