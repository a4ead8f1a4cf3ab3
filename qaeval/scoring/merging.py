"""Joins the Results of batches or shards into the Result of one run.

It joins rows, not sums: a benchmark's weights, its best threshold and an interval all depend on every row.
"""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from qaeval.errors import InputError, listed, quoted
from qaeval.readers.columns import concatenate, first_repeat, positions
from qaeval.readers.table import Column, Table
from qaeval.scoring.result import Result
from qaeval.scoring.row_columns import MISSING, NO_ANSWER_ORDER, NO_ANSWER_SCORE

_COUNT = re.compile(r"\d[\d,]*")
_ONE_PART = "In one of the merged parts, and perhaps in others: "
_TIES_NOTE = (
    "Some no-answer scores are tied across the merged parts, and official best-threshold scores depend on "
    "the order of ties. To get exactly those of one run, give merge the ids in that run's order, as order=."
)


def merge_results(
    parts: Sequence[Result],
    *,
    drop_repeats: bool = False,
    order: Column | None = None,
    in_order: bool = False,
) -> Result:
    """`order` lists the ids as one run would have met them; `in_order` says that the parts do."""
    if not parts:
        raise InputError("No batch has been scored, so there is nothing to merge.")
    _check_alike(parts)
    own: dict[str, Column] = {"id": _ids(parts, are_needed=drop_repeats or order is not None)}
    notes = _notes(parts)
    if NO_ANSWER_ORDER in parts[0].table.columns:
        own[NO_ANSWER_ORDER], is_guessed = _tie_order(parts, own["id"], order)
        notes += [_TIES_NOTE] if is_guessed and not in_order and _TIES_NOTE not in notes else []

    whole = _concatenated(parts, own)
    rows = _distinct_rows(whole, drop_repeats)
    if order is not None:
        rows = sorted(rows or range(whole.count), key=_places(own["id"], order).__getitem__)
    if rows is not None:
        whole = whole.select(rows)

    # A question that one part skipped, or a prediction that it did not know, may be scored in another.
    skipped = _not_among(chain.from_iterable(part.skipped_ids for part in parts), own["id"])
    unknown = _not_among(chain.from_iterable(part.unknown_ids for part in parts), chain(own["id"], skipped))
    whole = replace(whole, skipped=len(skipped), skipped_ids=skipped, notes=notes)
    return replace(whole, unknown=len(unknown), unknown_ids=unknown)


def _check_alike(parts: Sequence[Result]) -> None:
    signatures = list(dict.fromkeys(part.signature for part in parts))
    if len(signatures) > 1:
        raise InputError(
            f"Results with different signatures cannot be merged: {signatures[0]} and {signatures[1]}. "
            "Score every part with the same options, and name the profile."
        )
    for part in parts:
        if differing := sorted(part.scores.keys() ^ parts[0].scores.keys()):
            raise InputError(
                f"Only some of the results have {listed(differing)}. "
                "Score every part with the same options and columns."
            )
    if len({NO_ANSWER_SCORE in part.table.columns for part in parts}) > 1:
        raise InputError("Only some of the results have no-answer scores. Give them for every part.")


def _ids(parts: Sequence[Result], *, are_needed: bool) -> Column:
    columns = [part.table.columns["id"] for part in parts]
    # An id is always text. A number is the position that stands in for one.
    have_ids = {isinstance(column[0], str) for column in columns}
    if len(have_ids) > 1:
        raise InputError("Only some of the results have ids. Give them for every part, or for none.")
    if True in have_ids:
        return concatenate(columns)
    if are_needed:
        raise InputError("drop_repeats= and order= need ids, and these results have none. Add an id column.")
    ids = concatenate(columns)
    return range(len(ids)) if first_repeat(ids) else ids


def _concatenated(parts: Sequence[Result], own: dict[str, Column]) -> Result:
    first, tables = parts[0], [part.table.columns for part in parts]
    columns = {
        name: own[name] if name in own else concatenate([table[name] for table in tables])
        for name in first.table.columns
        if all(name in table for table in tables)
    }
    scores = {metric: array("d") for metric in first.scores}
    for part in parts:
        for metric, values in scores.items():
            values.extend(part.scores[metric])
    table = Table(first.table.name, columns, len(own["id"]))
    caveat = next(filter(None, (part.caveat for part in parts)), "")
    return replace(first, table=table, scores=scores, caveat=caveat)


def _distinct_rows(whole: Result, drop_repeats: bool) -> list[int] | None:
    """One row for each id, or None if that is all of them. A row with a prediction replaces one without."""
    columns = whole.table.columns
    if not first_repeat(columns["id"]):
        return None
    missing, references = columns[MISSING], columns["references"]
    chosen: dict[str, int] = {}
    for row, key in enumerate(columns["id"]):
        if (earlier := chosen.setdefault(key, row)) == row:
            continue
        if list(references[earlier]) != list(references[row]):
            raise InputError(
                f"The id {quoted(key)} has other references in one part than in another. "
                "Give each question one id across all the parts."
            )
        if missing[earlier]:
            chosen[key] = row
        elif not missing[row] and not drop_repeats:
            raise InputError(
                f"The id {quoted(key)} is scored in more than one part. "
                "If a distributed sampler padded the shards, pass drop_repeats=True."
            )
    return list(chosen.values())


def _places(ids: Column, order: Column) -> list[int]:
    places = list(positions(ids, order))
    if None in places:
        raise InputError(f"order= lacks the id {quoted(ids[places.index(None)])}. List every question's id.")
    return [place for place in places if place is not None]


def _tie_order(parts: Sequence[Result], ids: Column, order: Column | None) -> tuple[Column, bool]:
    """Each row's place among the no-answer scores, and whether the order of the parts decided a tie."""
    if order is not None:
        return _places(ids, order), False
    own = [part.table.columns[NO_ANSWER_ORDER] for part in parts]
    places = concatenate(own)
    known = [(place, key) for place, key in zip(places, ids, strict=True) if place is not None]
    # Slices of one result, and parts that were each given all the scores, number their rows alike.
    if len(dict(known)) == len(set(known)):
        return places, False
    shifted: list[int | None] = []
    start = 0
    for column in own:
        shifted += [None if place is None else start + place for place in column]
        start += 1 + max(filter(None, column), default=0)
    distinct = [set(part.table.columns[NO_ANSWER_SCORE]) - {None} for part in parts]
    return shifted, len(set().union(*distinct)) < sum(map(len, distinct))


def _notes(parts: Sequence[Result]) -> list[str]:
    """One note of each kind. Its counts are those of its own part, and it says so."""
    kinds: dict[str, str] = {}
    for note in chain.from_iterable(part.notes for part in parts):
        kind = _COUNT.sub("", note)
        is_partial = kind != note and len(parts) > 1 and not note.startswith(_ONE_PART)
        kinds.setdefault(kind.removeprefix(_ONE_PART), _ONE_PART + note if is_partial else note)
    return list(kinds.values())


def _not_among(ids: Iterable[str], others: Iterable[str]) -> list[str]:
    distinct = set(ids)
    return sorted(distinct.difference(others)) if distinct else []
