"""Named columns, and a source that yields them in batches."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from qaeval.errors import InputError, quoted
from qaeval.readers.names import role_of

BATCH_ROWS = 8192
SAMPLE_ROWS = 256

# The column of an input that names none: a list of answers, or a mapping from id to answer.
BARE = "<value>"

Column = Sequence[Any]
Record = Mapping[str, Any]


class Absent:
    """Stands in a column where a record has no such key, which is not the same as null."""


class LazyColumns(Mapping[str, Column]):
    """Columns that are loaded when first asked for."""

    def __init__(self, names: Iterable[str], load: Callable[[str], Column]) -> None:
        self._names, self._load = dict.fromkeys(names), load
        self._loaded: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._loaded:
            if name not in self._names:
                raise KeyError(name)
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


@dataclass(frozen=True)
class Table:
    """Columns of equal length. `numbers` gives each row's line or row number in its file."""

    name: str
    columns: Mapping[str, Column]
    size: int
    numbers: Sequence[int] | None = None
    unit: str = "row"
    is_sheet: bool = False
    rows: Sequence[Record] | None = None
    # A pandas index, which is no id but can show that two inputs are in different orders.
    index: Column | None = None
    # Columns whose numbers stand for the names of classes.
    coded: Collection[str] = ()

    def __len__(self) -> int:
        return self.size

    def records(self) -> Iterator[Record]:
        if self.rows is not None:
            return iter(self.rows)
        names = list(self.columns)
        return (dict(zip(names, cells, strict=True)) for cells in zip(*self.columns.values(), strict=True))

    def position(self, row: int) -> str:
        return f"row {row + 1} (index {row})" if self.numbers is None else f"{self.unit} {self.numbers[row]}"

    def error(self, row: int, problem: str, ids: Column | None = None) -> InputError:
        identity = "" if ids is None else f", id {quoted(ids[row])}"
        return InputError(f"{self.name}, {self.position(row)}{identity}: {problem}")


@dataclass(frozen=True)
class Source:
    """An opened input, of which only the first batch has been read.

    `read` yields every batch, once, and may leave out the columns that are not named.
    It is None where `head` is the whole input. `document` is a JSON object's own structure.
    """

    head: Table
    read: Callable[[Collection[str]], Iterator[Table]] | None = None
    document: Mapping[Any, Any] | None = None
    stem: str = ""

    @property
    def name(self) -> str:
        return self.head.name

    @property
    def columns(self) -> Mapping[str, Column]:
        return self.head.columns

    @property
    def content(self) -> Mapping[Any, Any]:
        """The document, or an empty mapping where the input is rows."""
        return self.document or {}

    def has(self, *names: str) -> bool:
        return all(name in self.head.columns for name in names)

    def first(self, name: str) -> Any:
        """The first row's cell in a column, or None."""
        return self.columns[name][0] if self.head.size and name in self.columns else None

    def batches(self, names: Collection[str] | None = None) -> Iterator[Table]:
        return self.read(self.columns if names is None else names) if self.read else iter([self.head])

    def records(self) -> Iterator[Record]:
        return chain.from_iterable(batch.records() for batch in self.batches())


def is_record(item: object) -> bool:
    return type(item) is dict or isinstance(item, Mapping)


def _is_message(item: Record) -> bool:
    return "role" in item and "content" in item and not any(map(role_of, item))


def table_of(name: str, items: list[Any], numbers: Sequence[int] | None = None, unit: str = "row") -> Table:
    """A table of records, or of bare values."""
    # A chat message is a value, though it has keys.
    if not items or not is_record(items[0]) or _is_message(items[0]):
        return Table(name, {BARE: items}, len(items), numbers, unit)
    if set(map(type, items)) != {dict} and not all(map(is_record, items)):
        stray = next(row for row, item in enumerate(items) if not is_record(item))
        problem = "this is not an object with keys, as the rows before it are. Give every row one shape."
        raise Table(name, {}, len(items), numbers, unit).error(stray, problem)
    keys = [*items[0], *sorted(set().union(*items).difference(items[0]), key=str)]
    names = [key for key in keys if isinstance(key, str)]
    return Table(name, LazyColumns(names, partial(_cells, items)), len(items), numbers, unit, rows=items)


def _cells(records: list[Record], key: str) -> list[Any]:
    return [record.get(key, Absent) for record in records]


def source_of_batches(name: str, batches: Iterator[Table], stem: str = "") -> Source:
    head = next(batches, None) or Table(name, {}, 0)
    return Source(head, lambda _: chain([head], batches), stem=stem)


def source_of_items(name: str, items: Iterable[Any], stem: str = "") -> Source:
    """Read a stream of records, or of bare values, a batch at a time."""

    def batches() -> Iterator[Table]:
        remaining, size = iter(items), SAMPLE_ROWS
        while batch := list(islice(remaining, size)):
            yield table_of(name, batch)
            size = 4 * SAMPLE_ROWS

    return source_of_batches(name, batches(), stem)
