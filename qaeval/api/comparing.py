"""Several systems on the same gold."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from qaeval.analysis.comparison.leaderboard import Leaderboard
from qaeval.analysis.comparison.pairing import check_signatures, paired
from qaeval.analysis.comparison.ranking import check_system_count, rank
from qaeval.api.evaluator import Evaluator
from qaeval.api.options import Options
from qaeval.errors import InputError, listed
from qaeval.readers.gather import PASSAGE_KEY
from qaeval.readers.names import distinct_names
from qaeval.readers.sources import stem_and_suffix
from qaeval.readers.table import LazyColumns
from qaeval.runtime import collection_paused
from qaeval.scoring.memo import Memo
from qaeval.scoring.result import Result


def compare(
    systems: Mapping[str, Any] | Iterable[str | os.PathLike[str]],
    *,
    references: Any = None,
    metric: str | None = None,
    cluster: str | None = None,
    shared: bool = False,
    resamples: int | None = None,
    seed: int = 0,
    **options: Unpack[Options],
) -> Leaderboard:
    """Rank systems by `metric`, and test the gap between each two.

    `systems` maps names to Results. Given `references` and the options of `evaluate`, it maps them to
    predictions, or lists files. `shared` keeps only the questions that every system answered.
    """
    named = _named(systems)
    with collection_paused():
        if references is None:
            results = _checked_results(named, options)
            first = next(iter(results.values()))
            signature, cluster = first.signature, cluster or first.sampling.cluster
        else:
            referee = Referee(references, options, cluster)
            results = {name: referee.score(predictions, name) for name, predictions in named.items()}
            signature = referee.signature(results.values())
        results, left_out = paired(results, shared)
        entries = {name: {"": result} for name, result in results.items()}
        board = rank(entries, metric, cluster, resamples, seed)
    return replace(board, signature=signature, left_out=left_out)


class Referee:
    """Scores system after system against gold that is read and normalized once."""

    def __init__(self, references: Any, options: Options, cluster: str | None = None) -> None:
        keep = options.get("keep") or ()
        keep = [*([keep] if isinstance(keep, str) else keep), *([cluster] if cluster else [])]
        self._evaluator = Evaluator(references, {**options, "keep": keep})
        self._evaluator.memo = Memo()
        self.gold = self._evaluator.gold

    def score(self, predictions: Any, name: str) -> Result:
        try:
            result = self._evaluator.score(predictions)
        except InputError as error:
            # A file's errors name it already.
            if isinstance(predictions, str | os.PathLike):
                raise
            raise InputError(f"System {name!r}: {error}") from None
        # A system's own columns must not decide the clusters or weights, and need not stay in memory.
        columns, gold = result.table.columns, self.gold.table.columns
        own = ["id", "prediction", "references", *(n for n in columns if n[:1] == "<" and n != PASSAGE_KEY)]
        held = {column: columns[column] for column in own}
        if not result.skipped:
            columns = gold
            held["id"] = range(result.count) if self.gold.ids is None else self.gold.ids
        kept = LazyColumns([*held, *gold], lambda column: held[column] if column in held else columns[column])
        return replace(result, table=replace(result.table, columns=kept))

    def signature(self, results: Iterable[Result]) -> str:
        """A benchmark's default threshold is in the signature of only the systems that gave it scores."""
        signatures = {result.signature for result in results}
        return signatures.pop() if len(signatures) == 1 else self._evaluator.settings.signature


def _named(systems: Any) -> dict[str, Any]:
    if isinstance(systems, Mapping):
        names, given = list(map(str, systems)), list(systems.values())
    else:
        given = list(systems) if isinstance(systems, Iterable) and not isinstance(systems, str) else [None]
        if not all(isinstance(path, str | os.PathLike) for path in given):
            raise InputError('Give the systems by name, as in {"bert": result_a, "xlnet": result_b}.')
        names = _file_names(given)
    if len(names) < 2:
        raise InputError(
            f"A comparison needs at least two systems, and has {len(names)}. Name each one's file."
        )
    check_system_count(len(names))
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two systems are named {listed(repeated)}. Rename one.")
    return dict(zip(names, given, strict=True))


def _file_names(paths: list[Any]) -> list[str]:
    """Stems. Those that repeat get their folder, as `run-1/predictions`, and failing that a number."""
    paths = [Path(os.path.abspath(path)) for path in paths]
    stems = [path.name if path.is_dir() else stem_and_suffix(path)[0] for path in paths]
    return distinct_names(
        f"{path.parent.name}/{stem}"
        if len({other.parent for other, its in zip(paths, stems, strict=True) if its == stem}) > 1
        else stem
        for path, stem in zip(paths, stems, strict=True)
    )


def _checked_results(named: dict[str, Any], options: Options) -> dict[str, Result]:
    if not all(isinstance(result, Result) for result in named.values()):
        raise InputError("Give a Result for each system, or give predictions with references=.")
    if options:
        raise InputError(
            f"Results are scored already, so {listed(options)} cannot apply. Give it to evaluate."
        )
    check_signatures(named)
    return named
