"""Every scheme, and how to tell from the gold which one it needs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from qaeval.errors import InputError, option
from qaeval.extraction.bioasq import BioAsq
from qaeval.extraction.documents import Documents
from qaeval.extraction.lists import Lists
from qaeval.extraction.mentions import has_offsets, is_mention, type_is_text
from qaeval.extraction.multispanqa import MultiSpanQa
from qaeval.extraction.n2c2 import N2c2
from qaeval.extraction.records import Records
from qaeval.extraction.replies import NoJson, has_values, is_reply, listed_items, unwrapped, written_value
from qaeval.extraction.scheme import Kind, Scheme
from qaeval.extraction.spans import Spans
from qaeval.readers import cells
from qaeval.readers.names import canonical
from qaeval.readers.table import SAMPLE_ROWS, is_record

KINDS: dict[Kind, type[Scheme]] = {scheme.kind: scheme for scheme in (Lists, Records, Spans)}
OFFICIAL: dict[str, type[Scheme]] = {"bioasq": BioAsq, "multispanqa": MultiSpanQa, "n2c2": N2c2}

_TAG = re.compile(r"O|[BIESLU]-\S+")


def _is_empty(item: Any) -> bool:
    return not len(item) if cells.is_list(item) or isinstance(item, str) else cells.is_null(item)


def _items(cell: Any) -> list[Any]:
    value = written_value(cell, is_gold=True) if is_reply(cell) else unwrapped(cell, has_values)
    return [item for item in listed_items(value) if not _is_empty(item)]


def _first_objects(gold: Documents) -> Iterator[Any]:
    for cell in gold.cells[:SAMPLE_ROWS]:
        with suppress(cells.BadCell):
            yield from filter(is_record, _items(cell)[:SAMPLE_ROWS])


def field_names(gold: Documents) -> set[str]:
    return set(map(canonical, set().union(*_first_objects(gold))))


def kind_of(gold: Documents, *, has_separator: bool) -> Kind:
    """The kind of the gold's first item."""
    has_text = False
    for row, cell in enumerate(gold.cells):
        if is_record(cell) and "answer_start" in cell:
            raise InputError(
                f"{gold.table.name} holds SQuAD's answers, which are alternatives: use qaeval score. "
                f"If all are required, name their text with {option('reference_column')}."
            )
        try:
            items = _items(cell)
        except NoJson:
            has_text = True
            continue
        except cells.BadCell as problem:
            raise gold.table.error(row, str(problem), gold.ids) from None
        if len(items) > 1 and all(isinstance(item, str) and _TAG.fullmatch(item) for item in items):
            advice = f"these look like BIO tags. Give spans with offsets, or set {option('kind')} to lists."
            raise gold.table.error(row, advice, gold.ids)
        if not items:
            continue
        if is_mention(items[0]) and not type_is_text(list(_first_objects(gold))):
            return "spans"
        if not is_record(items[0]) or (has_separator and len(items[0]) == 1):
            return "lists"
        if has_offsets(items[0]):
            advice = (
                "an item has a start and an end, but no type. Call its type 'type', "
                f"or set {option('kind')} to records, or to spans if they have no types."
            )
            raise gold.table.error(row, advice, gold.ids)
        return "records"
    if has_text and has_separator:
        return "lists"
    if has_text:
        raise InputError(
            f"{gold.table.name} holds plain text, not lists. Write each list as JSON, or say what parts its "
            f"items with {option('separator')}. For one answer to each question, use qaeval score."
        )
    raise InputError(
        f"{gold.table.name} has no items at all, as in a blind test split. Use a split that has them. "
        f"If there really is nothing to find, say what to look for with {option('kind')}."
    )
