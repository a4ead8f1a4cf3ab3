"""The ExtractionResult: one row of counts for each document, from which every total and slice is read."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from qaeval.errors import InputError, listed, option, quoted
from qaeval.extraction.columns import TEXT_NAMES, first_named
from qaeval.extraction.counts import (
    METRICS,
    MODES,
    TALLY_NAMES,
    Counts,
    Mode,
    Tally,
    mean_scores,
    scored,
    total,
)
from qaeval.extraction.scheme import Alignment, Pairing, Scheme
from qaeval.extraction.summary import INVALID, document_columns, summary
from qaeval.metrics.intervals import RESAMPLES, check_resampling
from qaeval.profiles.profile import check_choice
from qaeval.readers import cells
from qaeval.readers.columns import take
from qaeval.readers.gather import column_at
from qaeval.readers.table import Absent, Column, LazyColumns, Table
from qaeval.scoring.row_columns import MISSING


class Outcome(NamedTuple):
    """What became of one document's items. Each match has `gold`, `predicted`, `exact` and `credit`."""

    matched: list[dict[str, Any]]
    missed: list[Any]
    invented: list[Any]


@dataclass(frozen=True, repr=False, eq=False)
class ExtractionResult:
    """Strict and lenient counts for every document, with the settings that made them."""

    scheme: Scheme
    table: Table
    alignments: Sequence[Alignment]
    tallies: Mapping[Mode, Sequence[Tally]]
    relations: "ExtractionResult | None" = None
    reason: str = ""
    unknown: int = 0
    skipped: int = 0
    notes: Sequence[str] = ()
    # Those of the parts, where they are known without the alignments.
    part_tallies: Mapping[Mode, Mapping[str, Tally]] | None = None
    resamples: int = RESAMPLES
    seed: int = 0

    @property
    def kind(self) -> str:
        return self.scheme.kind

    @property
    def profile(self) -> str:
        return self.scheme.rules.settings.profile.name

    @property
    def beta(self) -> float:
        return self.scheme.rules.settings.beta

    @property
    def signature(self) -> str:
        settings = dict(
            part.split(":", 1) for part in self.scheme.rules.settings.signature.split("|") if ":" in part
        )
        version = {"qaeval": settings.pop("qaeval")}
        parts = {"extraction": self.kind} | settings | self.scheme.signature_parts() | version
        return "|".join(f"{key}:{value}" for key, value in parts.items() if value is not None)

    @property
    def count(self) -> int:
        return self.table.size

    @property
    def missing(self) -> int:
        """How many gold documents had no prediction, whether they were all missed or skipped."""
        return self.skipped + int(sum(self.table.columns[MISSING]))

    @property
    def invalid(self) -> int:
        """How many replies could not be read. Their documents count as all missed."""
        return int(sum(self.table.columns[INVALID]))

    @cached_property
    def strict(self) -> Counts:
        return self._pooled("strict")

    @cached_property
    def lenient(self) -> Counts:
        return self._pooled("lenient")

    def _pooled(self, mode: Mode) -> Counts:
        sums = list(map(total, zip(*self.tallies[mode], strict=True)))
        return scored(sums, self.beta, self.scheme.empty * all(self._answered))

    @cached_property
    def _answered(self) -> list[bool]:
        columns = self.table.columns
        return [
            not (absent or broken) for absent, broken in zip(columns[MISSING], columns[INVALID], strict=True)
        ]

    def documents(self, mode: Mode = "strict") -> list[Counts]:
        """Each document's counts and scores."""
        check_choice("mode", mode, Mode)
        beta, empty = self.beta, self.scheme.empty
        return [
            scored(each, beta, empty * has)
            for each, has in zip(self.tallies[mode], self._answered, strict=True)
        ]

    def parts(self, mode: Mode = "strict") -> dict[str, Counts]:
        """The counts of each type of span, or of each field of the records."""
        check_choice("mode", mode, Mode)
        return self._parts[mode]

    @cached_property
    def _parts(self) -> dict[Mode, dict[str, Counts]]:
        tallies = self.part_tallies or self.scheme.parts(self.alignments)
        return {
            mode: {name: scored(each, self.beta) for name, each in tallies[mode].items()} for mode in MODES
        }

    def macro(self, mode: Mode = "strict") -> Mapping[str, float]:
        """The unweighted mean of the scores over types for spans, and otherwise over documents."""
        return mean_scores(
            self.parts(mode).values() if self.scheme.macro_over == "type" else self.documents(mode)
        )

    def with_intervals(self, *, resamples: int = RESAMPLES, seed: int = 0) -> "ExtractionResult":
        """The same scores, with intervals from other resamples."""
        check_resampling(resamples, seed)
        relations = self.relations and self.relations.with_intervals(resamples=resamples, seed=seed)
        return replace(self, relations=relations, resamples=int(resamples), seed=int(seed))

    def interval(self, metric: str = "f1", *, part: str | None = None) -> tuple[float, float]:
        """The 95% interval of a total such as `lenient_recall`, or of one type's or field's.

        A bare metric is the strict one.
        """
        mode: Mode = "lenient" if metric.startswith("lenient_") else "strict"
        if (name := metric.removeprefix(f"{mode}_")) not in METRICS:
            raise InputError(
                f"There is no interval of {quoted(metric)}. "
                f"Choose from {listed(METRICS)}, alone or after strict_ or lenient_."
            )
        if part is not None and part not in self.parts():
            raise InputError(f"This result has no type or field {quoted(part)}.")
        if (mode, part) not in self._intervals:
            from qaeval.extraction.intervals import tally_intervals

            tallies = self.tallies[mode] if part is None else self._document_parts[mode][part]
            self._intervals[mode, part] = tally_intervals(
                tallies, self.count, self.beta, self.resamples, self.seed
            )
        return self._intervals[mode, part][name]

    @cached_property
    def _intervals(self) -> dict[tuple[Mode, str | None], Mapping[str, tuple[float, float]]]:
        return {}

    @cached_property
    def _document_parts(self) -> dict[Mode, dict[str, list[Tally]]]:
        """Each part's tally in each document that has it."""
        found: dict[Mode, dict[str, list[Tally]]] = {mode: {} for mode in MODES}
        for alignment in self.alignments:
            for mode, parts in self.scheme.parts([alignment]).items():
                for name, each in parts.items():
                    found[mode].setdefault(name, []).append(each)
        return found

    def outcome(self, document_id: object, mode: Mode = "lenient") -> Outcome:
        """One document's matched, missed and invented items. Without ids, give its position from 0."""
        check_choice("mode", mode, Mode)
        key = "/".join(map(str, document_id)) if isinstance(document_id, tuple) else str(document_id)
        if key not in self._rows:
            raise InputError(
                f"No document has the id {quoted(key)}. The first ids are {listed(self._rows, 3)}."
            )
        row = self._rows[key]
        alignment, text = self.alignments[row], self.texts[row]
        gold, predicted = ([self.scheme.shown(item, text) for item in side] for side in alignment[:2])
        pairing: Pairing = getattr(alignment, mode)
        exact, taken = alignment.strict.pairs, set(pairing.pairs.values())
        matched = [
            {
                "gold": gold[column],
                "predicted": predicted[place],
                "exact": exact.get(place) == column or predicted[place] == gold[column],
                "credit": pairing.credits[place] if pairing.credits else 1.0,
            }
            for place, column in sorted(pairing.pairs.items())
        ]
        counted = {*pairing.pairs, *pairing.discarded}
        return Outcome(
            matched,
            [item for column, item in enumerate(gold) if column not in taken],
            [item for place, item in enumerate(predicted) if place not in counted],
        )

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {str(key): row for row, key in enumerate(self.table.columns["id"])}

    @cached_property
    def texts(self) -> list[str | None]:
        """Each document's text, where the input has it."""
        name = first_named(self.table.columns, TEXT_NAMES)
        return (
            [text if isinstance(text, str) else None for text in self.table.columns[name]]
            if name
            else [None] * self.count
        )

    def column(self, name: str) -> Column:
        """One value per document: a count such as `strict_tp`, or a column of the gold or the predictions."""
        mode, _, count = name.partition("_")
        if mode in MODES and count in TALLY_NAMES:
            return [each[TALLY_NAMES.index(count)] for each in self.tallies[mode]]
        return [
            None if cell is Absent or cells.is_null(cell) else cell for cell in column_at(self.table, name)
        ]

    def by(self, column: str) -> dict[Any, "ExtractionResult"]:
        """A result for each value of a column, in order of first appearance."""
        try:
            return self.group(self.column(column))
        except TypeError:
            raise InputError(
                f"{quoted(column)} holds lists or objects, which cannot slice documents."
            ) from None

    def group(self, keys: Iterable[Hashable]) -> dict[Any, "ExtractionResult"]:
        """A result for each distinct key, given one key per document."""
        members: dict[Hashable, list[int]] = {}
        for row, key in enumerate(keys):
            members.setdefault(key, []).append(row)
        return dict(zip(members, map(self.select, members.values()), strict=True))

    def select(self, rows: Sequence[int]) -> "ExtractionResult":
        """The result of the documents at these positions."""
        if not len(rows):
            raise InputError("No documents are selected, so there is nothing to score.")
        whole = self.table.columns
        return ExtractionResult(
            self.scheme,
            replace(
                self.table, columns=LazyColumns(whole, lambda name: take(whole[name], rows)), size=len(rows)
            ),
            take(self.alignments, rows),
            {mode: take(tallies, rows) for mode, tallies in self.tallies.items()},
            self.relations and self.relations.select(rows),
            self.reason,
            resamples=self.resamples,
            seed=self.seed,
        )

    @property
    def why_unofficial(self) -> str | None:
        """Why these are not a benchmark's official numbers, or None if they are."""
        scheme, settings = self.scheme, self.scheme.rules.settings
        if scheme.profile is None:
            return "the profile belongs to no benchmark"
        if settings.profile != scheme.profile or settings.abstain:
            return "its rules were changed"
        if self.missing and settings.missing != scheme.missing:
            return f"it treats documents without a prediction differently; leave out {option('missing')}"
        return None

    def official(self) -> dict[str, Any]:
        """The benchmark's official numbers, on its scale."""
        if self.scheme.profile and (why := self.why_unofficial):
            raise InputError(f"This is not an official {self.profile} result: {why}.")
        return self.scheme.official(self)

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain data. It holds no document's text and no item."""
        return summary(self)

    def to_columns(self, *others: str) -> dict[str, Column]:
        """The rows as columns: the id, the counts and scores, the items, and any others that are named."""
        return document_columns(self, others)

    def __repr__(self) -> str:
        return (
            f"ExtractionResult(strict_f1={self.strict.f1:.4f}, lenient_f1={self.lenient.f1:.4f}, "
            f"count={self.count}, signature={self.signature!r})"
        )
