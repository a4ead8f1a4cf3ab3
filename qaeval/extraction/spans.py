"""Typed mentions with offsets, and the relations between them."""

import sys
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar

from qaeval.display.blocks import counted
from qaeval.errors import InputError
from qaeval.extraction import overlaps
from qaeval.extraction.columns import TEXT_NAMES, first_named
from qaeval.extraction.counts import MODES, Mode, Tally, tally
from qaeval.extraction.documents import Documents
from qaeval.extraction.mentions import (
    UNTYPED,
    Annotations,
    Mention,
    Relation,
    has_offsets,
    in_order,
    read_annotations,
    read_at_once,
)
from qaeval.extraction.offsets import check_offsets
from qaeval.extraction.relations import with_relations
from qaeval.extraction.replies import listed_items, written_value
from qaeval.extraction.scheme import Alignment, Counted, Pairing, Scheme
from qaeval.extraction.type_names import mention_types, respelled
from qaeval.metrics.matching import equal_pairing, largest_pairing
from qaeval.readers import cells
from qaeval.readers.brat import OTHER_ANNOTATIONS
from qaeval.readers.table import Absent, Table, is_record
from qaeval.readers.values import convert

if TYPE_CHECKING:
    from qaeval.extraction.result import ExtractionResult

_LONG_DOCUMENT = 1000
_TYPE = itemgetter(0)


def _bulk_size() -> int:
    """The number of gold mentions from which NumPy pays, with the time to import it if that is still due."""
    return 200 if "numpy" in sys.modules else 40_000


class Spans(Scheme):
    """Strict wants the same type and offsets; lenient, the same type and one shared character."""

    kind = "spans"
    noun = "mention"
    part = macro_over = "type"
    relation_scheme: ClassVar[type["Spans"]]
    join = staticmethod(in_order)
    follows_file_order = False

    def read(self, value: Any) -> Annotations:
        annotations = read_annotations(listed_items(value), self.join)
        return (
            with_relations(annotations, value.get("relations"), self.join)
            if is_record(value)
            else annotations
        )

    def read_all(self, documents: Documents) -> list[Any]:
        table = documents.table
        found: list[Any] = read_at_once(documents.cells, self.join) or super().read_all(documents)
        if name := first_named(table.columns, ["relations"]):
            given = list(zip(found, table.columns[name], strict=True))
            found = convert(table, given, self._related, documents.ids)
        if others := sum(table.columns.get(OTHER_ANNOTATIONS, ())):
            self.notes.append(
                f"{table.name} has {counted(others, 'annotation')} beside mentions and relations "
                "(attributes, events, normalizations or equivalences), which are not scored."
            )
        types = mention_types(found)
        if documents.is_gold:
            self._gold_types, self._spellings = types, dict[str, str]()
        elif types == {UNTYPED} and self._gold_types and UNTYPED not in self._gold_types:
            raise InputError(f"{table.name}: no mention has a type, as the gold's do. Call it 'type'.")
        # An official scorer takes types as they are written.
        return found if self.profile else respelled(found, self._spellings, is_gold=documents.is_gold)

    def fits(self, item: Any) -> bool:
        return has_offsets(item)

    def _related(self, given: tuple[Annotations | None, Any]) -> Annotations | None:
        annotations, cell = given
        if annotations is None or cell is Absent or cells.is_null(cell):
            return annotations
        value = written_value(cell, is_gold=True) if isinstance(cell, str) else cell
        return with_relations(annotations, value, self.join)

    def prepare(self, gold: Sequence[Any], predicted: Sequence[Any], table: Table) -> None:
        counts = {"gold": 0, "predicted": 0}
        if name := first_named(table.columns, TEXT_NAMES):
            for side, documents in zip(counts, (gold, predicted), strict=True):
                counts[side], note = check_offsets(side, documents, table.columns[name], table.columns["id"])
                self.notes += [note] if note else []
        self.findings["offset_mismatches"] = counts

    def relations(self, gold: Sequence[Any], predicted: Sequence[Any]) -> Scheme | None:
        return (
            self.relation_scheme(self.rules)
            if any(each.relations for each in chain(gold, predicted))
            else None
        )

    def items(self, annotations: Annotations) -> Sequence[Any]:
        return annotations.mentions

    def anchors(self, items: Sequence[Any]) -> Sequence[Mention]:
        """For each item, a mention that any partner's must overlap."""
        return items

    def overlapping(self, items: Sequence[Any]) -> overlaps.Finder:
        return overlaps.overlapping_mentions(items)

    def align(self, gold: Any, predicted: Any, row: int) -> Alignment:
        return self._align_items(self.items(gold), self.items(predicted))

    def count_all(self, gold: Sequence[Any], predicted: Sequence[Any]) -> Counted | None:
        # A document costs about as much as three mentions. Subclasses have other rules than the bulk counter.
        if type(self) is not Spans or sum([3 + each.end - each.start for each in gold]) < _bulk_size():
            return None
        from qaeval.extraction.bulk import count_spans

        return count_spans(gold, predicted, self._align_items)

    def fates(self, result: "ExtractionResult") -> tuple[int, int, int]:
        return int(result.lenient.tp), int(result.lenient.fn), int(result.lenient.fp)

    def _align_items(self, gold: Sequence[Any], predicted: Sequence[Any]) -> Alignment:
        if len(gold) + len(predicted) <= _LONG_DOCUMENT:
            return Alignment(gold, predicted, *self.pair(gold, predicted))
        modes: list[tuple[dict[int, int], set[int]]] = [({}, set()), ({}, set())]
        ours, theirs = self.anchors(gold), self.anchors(predicted)
        for columns, rows in overlaps.stretches(ours, theirs):
            if not self.follows_file_order:
                # The matcher tries the last column first. Earliest ends first leaves it little to mend.
                columns.sort(key=lambda column: -ours[column][-1])
                rows.sort(key=lambda row: theirs[row][-1])
            pairings = self.pair([gold[column] for column in columns], [predicted[row] for row in rows])
            for (pairs, discarded), pairing in zip(modes, pairings, strict=True):
                pairs.update((rows[row], columns[column]) for row, column in pairing.pairs.items())
                discarded.update(map(rows.__getitem__, pairing.discarded))
        return Alignment(gold, predicted, *(Pairing(pairs, None, discarded) for pairs, discarded in modes))

    def pair(self, gold: Sequence[Any], predicted: Sequence[Any]) -> tuple[Pairing, Pairing]:
        strict = Pairing(pairs := equal_pairing(predicted, gold))
        if len(pairs) in (len(gold), len(predicted)):
            return strict, strict
        return strict, Pairing(largest_pairing(self.overlapping(gold), predicted, pairs))

    def parts(self, alignments: Sequence[Alignment]) -> dict[Mode, dict[str, Tally]]:
        expected, found, *modes = zip(*alignments, strict=True)
        gold, predicted = (Counter(map(_TYPE, chain.from_iterable(side))) for side in (expected, found))
        kinds, tallies = sorted({*gold, *predicted}), {}
        for mode, pairings in zip(MODES, modes, strict=True):
            pairs, _, discarded = zip(*pairings, strict=True)
            hits, ignored = (
                Counter([items[row][0] for items, rows in zip(found, chosen, strict=True) for row in rows])
                for chosen in (pairs, discarded)
            )
            tallies[mode] = {
                kind: tally(hits[kind], predicted[kind] - ignored[kind], gold[kind]) for kind in kinds
            }
        return tallies

    def shown(self, item: Any, text: str | None) -> Any:
        pieces = [list(piece) for piece in zip(item[1::2], item[2::2], strict=True)]
        shown = {"type": item[0], "start": item[1], "end": item[-1]}
        shown |= {"fragments": pieces} if len(pieces) > 1 else {}
        return shown if text is None else shown | {"text": " ".join(text[start:end] for start, end in pieces)}

    def signature_parts(self) -> dict[str, object]:
        return {"overlap": None, "rules": None}


class Relations(Spans):
    """A relation needs its type and both its ends to match, in their order."""

    noun = "relation"

    def overlapping(self, items: Sequence[Any]) -> overlaps.Finder:
        return overlaps.overlapping_relations(items)

    def items(self, annotations: Annotations) -> Sequence[Any]:
        return annotations.relations

    def anchors(self, items: Sequence[Relation]) -> Sequence[Mention]:
        return [((kind, first[0], second[0]), *first[1:]) for kind, first, second in items]

    def shown(self, item: Relation, text: str | None) -> Any:
        return {"type": item[0], "arg1": super().shown(item[1], text), "arg2": super().shown(item[2], text)}


Spans.relation_scheme = Relations
