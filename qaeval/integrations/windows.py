"""Cuts passages into the overlapping windows that an extractive model reads."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from qaeval.benchmarks.squad import SQUAD_FILE
from qaeval.errors import InputError
from qaeval.readers import cells
from qaeval.readers.gather import column_at, gather
from qaeval.readers.layouts import first_match, objects
from qaeval.readers.table import Column, Table, is_record
from qaeval.readers.values import convert, read_ids, read_texts
from qaeval.scoring import inputs
from qaeval.scoring.inputs import Reading

if TYPE_CHECKING:
    import datasets

_BATCH_EXAMPLES = 512

Offsets = Sequence[tuple[int, int] | None]


class Examples(NamedTuple):
    table: Table
    ids: list[str]
    contexts: list[str]


def read_examples(data: Any, *others: str) -> Examples:
    """Questions with an id and a context, as rows or in SQuAD's layout. They need have no answers."""
    reading = Reading()
    source = reading.open(data, "examples")
    source = SQUAD_FILE.apply(source) if first_match([SQUAD_FILE], source) else source
    if not source.head.size:
        raise InputError(f"{source.name} has no rows.")
    paths = inputs.id_paths(source, None, reading)
    table = gather(source, [*paths, "context", *filter(source.has, others)])
    if (ids := read_ids(table, paths)) is None:
        raise without_ids(source.name)
    return Examples(table, list(ids), _texts(table, "context", ids))


def without_ids(name: str) -> InputError:
    return InputError(f"{name} has no ids, by which windows name their question. Add an id column.")


def _texts(table: Table, name: str, ids: Column) -> list[str]:
    # Unlike an answer, a passage has no limit on its length.
    def read(cell: Any) -> str:
        return cell if isinstance(cell, str) else cells.text(cell, name)

    return list(read_texts(table, column_at(table, name), ids, read))


def make_windows(
    examples: Any, tokenizer: Any, *, max_length: int = 384, stride: int = 128
) -> "datasets.Dataset":
    """Tokenize questions with their passages, in unpadded windows that overlap by `stride` tokens.

    Beside the model's inputs, each window has its `example_id`, an `offset_mapping` that is null outside the
    passage, and the first answer's `start_positions` and `end_positions`, which are 0 if it is not inside.
    """
    import datasets
    import pyarrow as pa

    if not getattr(tokenizer, "is_fast", False) or tokenizer.padding_side != "right":
        raise InputError('Windows need a fast tokenizer, for its offsets, with padding_side="right".')
    if not 0 <= stride < max_length <= tokenizer.model_max_length:
        raise InputError(
            f"stride must be from 0 to below max_length, and that at most {tokenizer.model_max_length:,}, "
            "the tokenizer's limit."
        )
    read = read_examples(examples, "question", "answers")
    questions = [question.strip() for question in _texts(read.table, "question", read.ids)]
    answers = read.table.columns.get("answers", [None] * read.table.size)
    spans = convert(read.table, answers, _first_span, read.ids)
    _check_room(read, tokenizer, questions, max_length - stride)

    def batches() -> Iterator[Any]:
        for start in range(0, len(questions), _BATCH_EXAMPLES):
            batch = slice(start, start + _BATCH_EXAMPLES)
            encoded = tokenizer(
                questions[batch],
                read.contexts[batch],
                truncation="only_second",
                max_length=max_length,
                stride=stride,
                return_overflowing_tokens=True,
                return_offsets_mapping=True,
            )
            rows = [start + row for row in encoded.pop("overflow_to_sample_mapping")]
            offsets = [
                [
                    pair if side == 1 else None
                    for pair, side in zip(pairs, encoded.sequence_ids(at), strict=True)
                ]
                for at, pairs in enumerate(encoded["offset_mapping"])
            ]
            starts, ends = zip(*map(_token_span, offsets, [spans[row] for row in rows]), strict=True)
            own = {
                "example_id": [read.ids[row] for row in rows],
                "offset_mapping": pa.array(offsets, pa.list_(pa.list_(pa.int32()))),
            }
            yield pa.table({**encoded, **own, "start_positions": starts, "end_positions": ends})

    return datasets.Dataset(pa.concat_tables(batches()))


def _check_room(examples: Examples, tokenizer: Any, questions: list[str], room: int) -> None:
    """Each window must move on by a token at least. The tokenizer's own failure names no row."""
    room -= tokenizer.num_special_tokens_to_add(pair=True)
    for row, tokens in enumerate(tokenizer(questions, add_special_tokens=False)["input_ids"]):
        if len(tokens) >= room:
            problem = "the question leaves no room for its passage. Raise max_length, or lower stride."
            raise examples.table.error(row, problem, examples.ids)


def _first_span(cell: Any) -> tuple[int, int] | None:
    answers = objects(cell) if is_record(cell) or cells.is_list(cell) else []
    if not answers or not is_record(first := answers[0]) or first.get("answer_start") is None:
        return None
    start = int(cells.number(first["answer_start"], "answer_start"))
    return start, start + len(cells.text(first.get("text"), "reference"))


def _token_span(offsets: Offsets, span: tuple[int, int] | None) -> tuple[int, int]:
    tokens = [(position, *pair) for position, pair in enumerate(offsets) if pair]
    if not span or not tokens or span[0] < tokens[0][1] or span[1] > tokens[-1][2]:
        return 0, 0
    inside = [position for position, start, end in tokens if start < span[1] and end > span[0]]
    return (inside[0], inside[-1]) if inside else (0, 0)
