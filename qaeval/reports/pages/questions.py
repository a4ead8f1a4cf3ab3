"""Fills the explorer with one system's questions, or with those on which systems disagree."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress

from qaeval.display.blocks import percent
from qaeval.metrics.naming import metric_label
from qaeval.profiles.profile import Answer
from qaeval.profiles.scorer import spans_of
from qaeval.readers import cells
from qaeval.readers.names import distinct_names, question_column
from qaeval.readers.table import Absent
from qaeval.reports.pages.colouring import Colourer, written
from qaeval.reports.pages.explorer import DIVIDER, Explorer, Line, Mark, Run, column_label
from qaeval.reports.summary import slice_name
from qaeval.scoring.audit import located_answers
from qaeval.scoring.explanation import score_question
from qaeval.scoring.mismatches import ANY_MISMATCH, MISMATCH_BY_KIND, direction
from qaeval.scoring.misses import CORRECT, KINDS, error_kinds
from qaeval.scoring.result import Result
from qaeval.scoring.slices import built_in

_MOST_REFERENCES = 8
_OUTCOMES = {kind: metric_label(kind) for kind in (CORRECT, *KINDS)}


class _Cards:
    """The texts of the questions, and each system's answers to them."""

    def __init__(self, results: Mapping[str, Result], metric: str, slices: Sequence[str]) -> None:
        self._results, self._metric = results, metric
        gold = next(iter(results.values()))
        columns, self._scorer, self._colourer = gold.table.columns, gold.scorer, Colourer(gold.scorer)
        self._label = metric_label(metric, gold.settings.beta)
        self._ids, self._references = list(columns["id"]), list(columns["references"])
        asked = question_column(columns)
        self._questions = list(map(_text, columns[asked])) if asked else [""] * gold.count
        self._passages = list(located_answers(gold.table)) or [("", [])] * gold.count
        self._answers = {name: list(result.column("prediction")) for name, result in results.items()}
        self.kinds = {name: error_kinds(result) for name, result in results.items()}
        self._tags: list[Sequence[str | list[str]]] = [
            [slice_name(_cell(key)) for key in gold.column(name)] for name in slices
        ]
        derived = [built_in(name, columns) for name in slices]
        labels, orders = list(map(column_label, slices)), [each.order if each else () for each in derived]
        self._flags = {name: _mismatches(result) for name, result in results.items()}
        if ANY_MISMATCH in gold.scores:
            found = ([*dict.fromkeys(chain(*row))] for row in zip(*self._flags.values(), strict=True))
            self._tags.append([["any kind", *kinds] if kinds else ["none"] for kinds in found])
            labels.append("Critical mismatch")
            orders.append(["any kind", *MISMATCH_BY_KIND, "none"])
        self.filters = dict(zip(distinct_names(["Outcome", *labels])[1:], orders, strict=True))

    def add(self, explorer: Explorer, row: int, outcome: str, ranks: Sequence[float]) -> None:
        references = list(dict.fromkeys(self._scorer.select(self._references[row])))
        lines, closest = [], []
        for name, result in self._results.items():
            answer, kind = self._answers[name][row], self.kinds[name][row]
            is_silent = kind == "missing" or bool(result.is_abstained and result.is_abstained[row])
            answer = "" if is_silent or answer == self._scorer.profile.no_answer else answer
            closest.append((answer, reference := self._closest(answer, references)))
            note = f"{self._label} {percent(result.scores[self._metric][row])}"
            note += f" · {_OUTCOMES[kind]}" if len(self._results) > 1 else ""
            note += f" · Mismatch: {', '.join(flags)}" if (flags := self._flags[name][row]) else ""
            lines.append(Line(name, self._colourer.runs(answer, reference, "extra"), note))
        passage, located = self._passages[row]
        explorer.add(
            self._ids[row],
            self._questions[row],
            [self._reference_line(references, closest), *lines],
            tags=[outcome, *(column[row] for column in self._tags)],
            ranks=ranks,
            passage=passage,
            marks=_marks(passage, dict(reversed(located)), closest),
        )

    def _closest(self, answer: Answer, references: Sequence[Answer]) -> Answer:
        if answer in references or len(references) < 2:
            return answer if answer in references else references[0] if references else ""
        return score_question(self._scorer, answer, references).reference or ""

    def _reference_line(self, references: Sequence[Answer], closest: Sequence[tuple[Answer, Answer]]) -> Line:
        """With one system, its best reference comes first and is coloured."""
        answer, best = closest[0]
        ordered = sorted(references, key=lambda reference: reference != best)
        shown: list[list[Run]] = [[(written(reference), "")] for reference in ordered[:_MOST_REFERENCES]]
        if shown and len(closest) == 1:
            shown[0] = self._colourer.runs(best, answer, "missed")
        runs = [run for reference in shown for run in [DIVIDER, *reference]][1:]
        hidden = len(references) - len(shown)
        return Line(
            "References" if len(shown) > 1 else "Reference", runs, f"and {hidden:,} more" * bool(hidden)
        )


def _mismatches(result: Result) -> list[list[str]]:
    """Each question's kinds of critical mismatch."""
    if ANY_MISMATCH not in result.scores:
        return [[]] * result.count
    columns = [result.scores[metric] for metric in MISMATCH_BY_KIND.values()]
    return [list(compress(MISMATCH_BY_KIND, flags)) for flags in zip(*columns, strict=True)]


def _cell(cell: object) -> object:
    return None if cell is Absent or cells.is_null(cell) else cell


def _text(cell: object) -> str:
    return "" if _cell(cell) is None else written(str(cell))


def _marks(passage: str, offsets: Mapping[str, int], closest: Sequence[tuple[Answer, Answer]]) -> list[Mark]:
    """Where the best reference stands in the passage, and each prediction's nearest occurrence."""

    def find(text: str, near: int) -> int:
        found = passage.find(text, max(0, near)), passage.rfind(text, 0, max(0, near) + len(text))
        return min(found, key=lambda start: (start < 0, abs(start - near))) if text.strip() else -1

    marks = [
        Mark(start, start + len(span), "reference")
        for span in spans_of(closest[0][1])
        if (start := find(span, offsets.get(span, 0))) >= 0
    ]
    near = marks[0].start if marks else 0
    spans = dict.fromkeys(span for answer, _ in closest for span in spans_of(answer))
    return marks + [Mark(at, at + len(span), "prediction") for span in spans if (at := find(span, near)) >= 0]


def question_explorer(result: Result, slices: Sequence[str]) -> Explorer:
    cards, f1 = _Cards({"Prediction": result}, "f1", slices), result.scores["f1"]
    orders = ["Lowest F1 first", "Highest F1 first", "As in the gold"]
    explorer = Explorer({"Outcome": list(_OUTCOMES.values()), **cards.filters}, orders)
    for row in explorer.within_cap(range(result.count), f1, "with the lowest F1"):
        cards.add(explorer, row, _OUTCOMES[cards.kinds["Prediction"][row]], [f1[row], -f1[row], row])
    return explorer


def disagreement_explorer(results: Mapping[str, Result], metric: str, slices: Sequence[str]) -> Explorer:
    cards, names = _Cards(results, metric, slices), list(results)
    columns = (
        [direction(metric) * round(score, 12) for score in result.scores[metric]]
        for result in results.values()
    )
    scores = list(zip(*columns, strict=True))
    gaps = [min(row) - max(row) for row in scores]
    leaders = [f"{name} is ahead" for name in names]
    orders = ["Widest gap first", "Narrowest gap first", "As in the gold"]
    explorer = Explorer({"Outcome": leaders, **cards.filters}, orders)
    for row in explorer.within_cap([row for row, gap in enumerate(gaps) if gap], gaps, "with the widest gap"):
        best = max(scores[row])
        outcome = leaders[scores[row].index(best)] if scores[row].count(best) == 1 else "The lead is shared"
        cards.add(explorer, row, outcome, [gaps[row], -gaps[row], row])
    return explorer
