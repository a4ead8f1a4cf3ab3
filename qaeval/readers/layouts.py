"""A layout turns a format with a structure of its own into plain rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from qaeval.errors import InputError, quoted
from qaeval.readers.table import Record, Source, is_record, source_of_items, table_of


@dataclass(frozen=True)
class Layout:
    """`rows` yields one record per question, with `id` and `references` or `prediction`.

    A format that is flat already needs no `rows`, only the names of its columns.
    One that is not `distinctive` is tried only when the user names its benchmark.
    `caveat` says why the official score cannot be had from this layout.
    """

    name: str
    matches: Callable[[Source], bool]
    rows: Callable[[Source], Iterable[Record]] | None = None
    id_column: str | None = None
    answer_column: str | None = None
    distinctive: bool = True
    caveat: str = ""

    def apply(self, source: Source) -> Source:
        if self.rows is None:
            return source
        if source.read is None:
            return Source(table_of(source.name, list(self._checked_rows(source))), stem=source.stem)
        return source_of_items(source.name, self._checked_rows(source), source.stem)

    def _checked_rows(self, source: Source) -> Iterator[Record]:
        assert self.rows
        row: Record = {}
        try:
            for row in self.rows(source):
                yield row
        except InputError:
            raise
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            place = f"the entry after id {quoted(row['id'])}" if "id" in row else "an entry"
            problem = (
                f"lacks the key {quoted(error.args[0])}"
                if isinstance(error, KeyError)
                else "has the wrong shape"
            )
            raise InputError(
                f"{source.name}: {place} {problem} for {self.name}. Mend it, or get the file again."
            ) from None


def first_match(layouts: Iterable[Layout], source: Source) -> Layout | None:
    for layout in layouts:
        try:
            if layout.matches(source):
                return layout
        except (LookupError, TypeError, AttributeError):
            # Whatever lacks the parts that a test looks at is not in that layout.
            continue
    return None


def objects(cell: Any) -> list[Record]:
    """A list of objects, also where the Hub has turned it into an object of lists."""
    if is_record(cell):
        return [dict(zip(cell, values, strict=True)) for values in zip(*cell.values(), strict=True)]
    return [] if cell is None else list(cell)
