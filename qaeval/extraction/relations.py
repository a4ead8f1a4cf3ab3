"""Relations, read from a document's objects."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from qaeval.errors import quoted
from qaeval.extraction.columns import TYPE_KEYS, first_named
from qaeval.extraction.mentions import (
    UNTYPED,
    Annotations,
    Joiner,
    Mention,
    Relation,
    as_object,
    read_mention,
)
from qaeval.extraction.replies import listed_items
from qaeval.readers import cells
from qaeval.readers.table import is_record

_ENDS = (
    ("arg1", "arg2"),
    ("arg1_id", "arg2_id"),
    ("head", "tail"),
    ("head", "child"),
    ("from", "to"),
    ("from_id", "to_id"),
    ("source", "target"),
)


def with_relations(annotations: Annotations, value: Any, join: Joiner) -> Annotations:
    """Add relations, whose ends are mentions, their ids, or their positions where they have no ids."""
    given = [] if value is None else listed_items(value)
    if not given:
        return annotations
    by_id = _by_id(annotations)

    def end(cell: Any) -> Mention:
        if type(cell) is str and (known := by_id.get(cell)):
            return known
        if is_record(cell) or cells.is_list(cell):
            return read_mention(as_object(cell), join)
        if (mention := by_id.get(key := cells.identifier(cell))) is None:
            # An end that is not shaped like an id may be the mention's text.
            name = quoted(key) if len(key) < 12 and key.lstrip("TE").isdecimal() else "an id"
            raise cells.BadCell(
                f"a relation names {name}, which is not the id of exactly one mention. Mend it."
            )
        return mention

    relations: list[Relation] = []
    for item in given:
        if not is_record(item) or not (names := _keys(tuple(item))):
            raise cells.BadCell("a relation must be an object with type, arg1 and arg2.")
        kind, first, second = names
        relations.append((cells.text(item.get(kind), "type") or UNTYPED, end(item[first]), end(item[second])))
    return Annotations(*annotations[:3], relations)


def _by_id(annotations: Annotations) -> dict[str, Mention | None]:
    """An id that several different mentions have stands for None."""
    mentions, key = annotations.mentions, annotations.columns.keys.id
    ids: Sequence[Any] = [item.get(key) for item in annotations.objects]
    if ids.count(None) == len(ids):
        ids = list(map(str, range(len(ids))))
    if set(map(type, ids)) == {str} and len(set(ids)) == len(ids):
        return dict(zip(ids, mentions, strict=True))
    by_id: dict[str, Mention | None] = {}
    for given, mention in zip(ids, mentions, strict=True):
        if given is not None:
            name = cells.identifier(given)
            by_id[name] = mention if by_id.get(name, mention) == mention else None
    return by_id


@lru_cache(maxsize=256)
def _keys(names: tuple[str, ...]) -> tuple[str | None, str, str] | None:
    for usual in _ENDS:
        first, second = (first_named(names, [name]) for name in usual)
        if first and second:
            return first_named(names, (*TYPE_KEYS, "relation")), first, second
    return None
