"""Mentions and relations, read from a document's objects."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from operator import itemgetter, lt
from typing import Any, NamedTuple

from qaeval.errors import quoted
from qaeval.extraction import columns
from qaeval.extraction.columns import first_named
from qaeval.extraction.replies import listed_items
from qaeval.readers import cells
from qaeval.readers.table import is_record

# The type, then the start and end of each fragment in rising order. Plain tuples, as millions are made.
Mention = tuple[Any, ...]
Relation = tuple[str, Mention, Mention]

# From fragments as they were given to a mention's offsets.
Joiner = Callable[[Sequence[tuple[int, int]]], Sequence[int]]

UNTYPED = "(untyped)"
FRAGMENTS = 100

_ENDS = (
    ("arg1", "arg2"),
    ("head", "tail"),
    ("head", "child"),
    ("from", "to"),
    ("from_id", "to_id"),
    ("arg1_id", "arg2_id"),
    ("source", "target"),
)


class Annotations(NamedTuple):
    """`objects` are the mentions as they were given, which hold their ids and texts."""

    mentions: Sequence[Mention]
    objects: Sequence[Any]
    keys: "Keys"
    relations: Sequence[Relation] = ()


class Keys(NamedTuple):
    type: str | None
    start: str | None
    end: str | None
    fragments: str | None
    text: str | None
    id: str | None


@lru_cache(maxsize=256)
def _keys(names: frozenset[str]) -> Keys:
    usual = (
        columns.TYPE_KEYS,
        columns.START_KEYS,
        columns.END_KEYS,
        columns.FRAGMENT_KEYS,
        ("text", "mention"),
        ("id",),
    )
    return Keys(*(first_named(names, wanted) for wanted in usual))


def is_mention(item: Any) -> bool:
    """Whether an item has offsets. A record's `start` and `end` may be dates, so they are not enough."""
    if not is_record(item):
        return (
            cells.is_list(item) and len(item) == 3 and all(type(offset) is int for offset in list(item)[:2])
        )
    keys = _keys(frozenset(item))
    if first_named(item, columns.KEY_FIELDS[:-1]) or not (keys.type or {*item} <= {*keys}):
        return False
    return cells.is_list(item.get(keys.fragments)) or (
        keys.end is not None and str(item.get(keys.start)).strip().lstrip("-").replace(".", "", 1).isdecimal()
    )


def read_annotations(value: Any, join: Joiner) -> Annotations:
    objects = listed_items(value)
    if not {dict}.issuperset(map(type, objects)):
        objects = list(map(_as_object, objects))
    keys = _keys(frozenset().union(*objects))
    whole = [item for item in objects if item.get(keys.fragments) is None] if keys.fragments else objects
    mentions = _plain_mentions(whole, keys)
    if mentions is None:
        mentions = [_mention(item, join) for item in objects]
    elif len(whole) < len(objects):
        plain = iter(mentions)
        mentions = [
            next(plain) if item.get(keys.fragments) is None else _mention(item, join) for item in objects
        ]
    annotations = Annotations(mentions, objects, keys)
    return with_relations(annotations, value.get("relations"), join) if is_record(value) else annotations


def read_at_once(documents: Sequence[Any], join: Joiner) -> list[Annotations] | None:
    """Read sound lists of mentions as one, which is twice as fast. None leaves them to be read one by one."""
    if set(map(type, documents)) != {list}:
        return None
    try:
        mentions, objects, keys, _ = read_annotations(list(chain.from_iterable(documents)), join)
    except cells.BadCell:
        return None
    bounds = pairwise(accumulate(map(len, documents), initial=0))
    return [Annotations(mentions[start:end], objects[start:end], keys) for start, end in bounds]


def _as_object(item: Any) -> Mapping[str, Any]:
    if is_record(item):
        return dict(item)
    if cells.is_list(item) and len(item) == 3:
        return dict(zip(("start", "end", "type"), item, strict=True))
    raise cells.BadCell("a mention must be an object with start, end and type, or [start, end, type].")


def _plain_mentions(objects: Sequence[Any], keys: Keys) -> list[Mention] | None:
    """The mentions, if none needs mending. The checks run at C speed: only whole numbers add up to one."""
    try:
        kinds, starts, ends = (
            list(map(itemgetter(key), objects)) for key in (keys.type, keys.start, keys.end)
        )
        has_types = all(type(kind) is str and kind and kind == kind.strip() for kind in set(kinds))
        has_offsets = type(sum(starts) + sum(ends)) is int and min(starts) >= 0 and all(map(lt, starts, ends))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return list(zip(kinds, starts, ends, strict=True)) if has_types and has_offsets else None


def _mention(item: Mapping[Any, Any], join: Joiner) -> Mention:
    keys = _keys(frozenset(item))
    kind = cells.text(item.get(keys.type), "type").strip() or UNTYPED
    return kind, *join(list(given_fragments(item, keys)))


def in_order(fragments: Sequence[tuple[int, int]]) -> Sequence[int]:
    """Sort fragments and merge those that touch, so that the same characters make the same mention."""
    offsets: list[int] = []
    for start, end in sorted(fragments):
        if offsets and start <= offsets[-1]:
            offsets[-1] = max(offsets[-1], end)
        else:
            offsets += start, end
    if len(offsets) > 2 * FRAGMENTS:
        raise cells.BadCell(f"a mention has more than the limit of {FRAGMENTS} fragments. Split it.")
    return offsets


def given_fragments(item: Mapping[Any, Any], keys: Keys) -> Iterator[tuple[int, int]]:
    """A mention's fragments, checked, in the order given."""
    pieces: Any = item.get(keys.fragments)
    pieces = list(pieces) if cells.is_list(pieces) else []
    if pieces and not any(cells.is_list(piece) or is_record(piece) for piece in pieces):
        pieces = [pieces]
    for piece in pieces or [(item.get(keys.start), item.get(keys.end))]:
        ends = (piece.get("start"), piece.get("end")) if is_record(piece) else piece
        if not cells.is_list(ends) or len(ends) != 2:
            raise cells.BadCell("a fragment must be [start, end].")
        start, end = map(_offset, ends)
        if start >= end:
            raise cells.BadCell(
                f"a mention runs from {start} to {end}, so it is empty. "
                "Its end is the offset after its last character."
            )
        yield start, end


def _offset(cell: Any) -> int:
    if type(cell) is int and cell >= 0:
        return cell
    number = cells.number(cell, "offset") if not isinstance(cell, bool) and _is_numeral(cell) else -1.0
    if number < 0 or not number.is_integer():
        raise cells.BadCell("a mention needs a start and an end that are whole numbers from 0.")
    return int(number)


def _is_numeral(cell: Any) -> bool:
    return str(cell).strip().replace(".", "", 1).isdecimal()


def with_relations(annotations: Annotations, value: Any, join: Joiner) -> Annotations:
    """Add relations, whose ends are mentions, their ids, or their positions where they have no ids."""
    given = [] if value is None else listed_items(value)
    if not given:
        return annotations
    mentions, objects, keys, _ = annotations
    ids = (
        [cells.text(item.get(keys.id), "id") for item in objects]
        if keys.id
        else map(str, range(len(mentions)))
    )
    by_id: dict[str, Mention | None] = {}
    for key, mention in zip(ids, mentions, strict=True):
        by_id[key] = mention if by_id.get(key, mention) == mention else None

    def end(cell: Any) -> Mention:
        if is_record(cell) or cells.is_list(cell):
            return _mention(_as_object(cell), join)
        if (mention := by_id.get(key := cells.identifier(cell))) is None:
            # An end that is not shaped like an id may be the mention's text.
            name = quoted(key) if len(key) < 12 and key.lstrip("TE").isdecimal() else "an id"
            raise cells.BadCell(
                f"a relation names {name}, which is not the id of exactly one mention. Mend it."
            )
        return mention

    relations = []
    for item in given:
        if not is_record(item) or not (names := _relation_keys(frozenset(item))):
            raise cells.BadCell("a relation must be an object with type, arg1 and arg2.")
        kind, first, second = names
        relations.append((cells.text(item.get(kind), "type") or UNTYPED, end(item[first]), end(item[second])))
    return annotations._replace(relations=relations)


@lru_cache(maxsize=256)
def _relation_keys(names: frozenset[str]) -> tuple[str | None, str, str] | None:
    for usual in _ENDS:
        first, second = (first_named(names, [name]) for name in usual)
        if first and second:
            return first_named(names, chain(columns.TYPE_KEYS, ["relation"])), first, second
    return None
