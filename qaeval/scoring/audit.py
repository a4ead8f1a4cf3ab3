"""Faults in the gold itself."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from qaeval.profiles.scorer import spans_of
from qaeval.readers import cells
from qaeval.readers.gather import passage_column
from qaeval.readers.layouts import objects
from qaeval.readers.names import canonical
from qaeval.readers.table import Table, is_record

if TYPE_CHECKING:
    from qaeval.scoring.result import Result


class Audit(NamedTuple):
    """The ids of the questions with each fault. `offsets` counts those that could be checked."""

    references: int
    empty_references: list[Any]
    offsets: int
    wrong_offsets: list[Any]


def audit_gold(result: "Result") -> Audit:
    scorer, ids = result.scorer, result.column("id")
    references = list(map(scorer.select, result.column("references")))
    answers = list(chain.from_iterable(references))
    normalized, tokenizer = scorer.normalize_all(answers), scorer.profile.tokenizer
    empty = {answer for answer in set(answers) if not any(tokenizer(normalized[s]) for s in spans_of(answer))}
    checked, wrong = 0, []
    for key, (passage, spans) in zip(ids, located_answers(result.table), strict=False):
        checked += len(spans)
        if not all(start >= 0 and passage.startswith(text, start) for text, start in spans):
            wrong.append(key)
    with_empty = [key for key, choices in zip(ids, references, strict=True) if not empty.isdisjoint(choices)]
    return Audit(len(answers), with_empty, checked, wrong)


def located_answers(table: Table) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """Each question's passage, and the text and offset of its answers. Nothing if there are no passages."""
    if (name := passage_column(table.columns)) is None:
        return
    named = {canonical(name): name for name in table.columns}
    answers: Any = table.columns[named["answers"]] if "answers" in named else [None] * table.size
    if starts := named.get("answers.answer_start") or named.get("answer_start"):
        pairs = zip(table.columns["references"], table.columns[starts], strict=True)
        answers = ({"text": texts, "answer_start": at if cells.is_list(at) else [at]} for texts, at in pairs)
    for passage, cell in zip(table.columns[name], answers, strict=True):
        yield (passage, _spans(cell)) if isinstance(passage, str) else ("", [])


def _spans(cell: Any) -> list[tuple[str, int]]:
    try:
        is_single = is_record(cell) and isinstance(cell["text"], str)
        return [
            (str(item["text"]), int(item["answer_start"])) for item in objects([cell] if is_single else cell)
        ]
    except (LookupError, TypeError, ValueError, OverflowError):
        # Offsets are optional, and play no part in a score.
        return []
