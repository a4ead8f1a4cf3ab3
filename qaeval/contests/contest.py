"""Scores a leaderboard's folder. Its test set may be hidden, so no message from here quotes from a file."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from qaeval.analysis.comparison.leaderboard import Leaderboard
from qaeval.analysis.comparison.ranking import check_system_count, rank
from qaeval.api.comparing import Referee
from qaeval.contests.folder import WHOLE, Files, find_gold, find_submissions
from qaeval.contests.manifest import MANIFEST, Credit, GoldSet, Manifest
from qaeval.errors import InputError
from qaeval.scoring.result import Result

# From a message's first opening quote to its last closing one. Whatever the quotes hold, all of it goes.
_QUOTED = re.compile(r"""(?<!\w)['"].*['"](?!\w)(?:, \.\.\.)?""", re.DOTALL)
# A parser's own words, and sentences that offer an option: a submitter can use neither.
_ASIDES = re.compile(r"(?<=not valid JSON) \(.*\)(?=\.)|(?<=\.) [^.]* in Python\).*")
# These messages say little once their quotations are gone.
_SIMPLER = {
    "have no id in common": "None of its ids is in the gold. Check that it is for this test set.",
    "is repeated": "It has the same id twice. Remove one.",
    "has no prediction column": "It has no column named prediction.",
    "is keyed by id, but": f"It has ids, but the gold has none. Set id_column or profile in {MANIFEST}.",
    "seem to be swapped": "It holds gold, not predictions.",
}


class Contest(NamedTuple):
    """`board` is None if no submission could be scored. `broken` gives the reason for each that could not."""

    manifest: Manifest
    board: Leaderboard | None
    credits: Mapping[str, Credit]
    broken: Mapping[str, str]

    def to_dict(self) -> dict[str, Any]:
        """The Leaderboard's data, with the title, each system's credit and the broken submissions."""
        data: dict[str, Any] = self.board.to_dict() if self.board else {"systems": [], "pairs": []}
        for system in data["systems"]:
            _, submitter, date, link = self.credits[system["name"]]
            system |= {
                "submitter": submitter or None,
                "date": date and date.isoformat(),
                "link": link or None,
            }
        broken = [{"name": name, "reason": reason} for name, reason in self.broken.items()]
        return {"title": self.manifest.title, **data, "broken": broken}


def without_quotations(message: str, *paths: Path) -> str:
    """A message without the ids and column names that it quotes: either can be a question or an answer."""
    for number, path in enumerate(paths):
        message = message.replace(str(path), f"\0{number}\0")
    message = _QUOTED.sub("[withheld]", message)
    for number, path in enumerate(paths):
        message = message.replace(f"\0{number}\0", path.name)
    return message


def score_folder(folder: Path, manifest: Manifest, keep: tuple[str, ...] = ()) -> Contest:
    gold = find_gold(folder, manifest)
    submissions = find_submissions(folder, gold)
    check_system_count(len(submissions))
    referees = {name: _referee(gold_set, manifest, keep) for name, gold_set in gold.items()}
    stems = sorted({*submissions, *manifest.credits})
    credits = {stem: manifest.credits.get(stem, Credit()) for stem in stems}
    # A name that is taken twice gives way to the files' own.
    taken = Counter([*stems, *(credit.name for stem, credit in credits.items() if credit.name != stem)])
    names = {stem: name if (name := credits[stem].name) and taken[name] == 1 else stem for stem in stems}

    results, broken = {}, {}
    for stem, name in names.items():
        try:
            paths = _paths(submissions.get(stem, {}), referees)
            scored = {each: _score(referees[each], gold[each].path, paths[each], each) for each in gold}
            results[name] = scored if len(gold) > 1 else {WHOLE: scored.popitem()[1]}
        except InputError as error:
            broken[name] = str(error)
    board = _board(results, referees, manifest) if results else None
    return Contest(manifest, board, {names[stem]: credit for stem, credit in credits.items()}, broken)


def _referee(gold: GoldSet, manifest: Manifest, keep: tuple[str, ...]) -> Referee:
    try:
        return Referee(gold.path, {**gold.options, "keep": keep}, manifest.cluster)
    except InputError as error:
        message = without_quotations(str(error), gold.path)
        hint = " `qaeval score` shows what is withheld." if "[withheld]" in message else ""
        raise InputError(message + hint) from None


def _paths(files: Files, referees: Mapping[str, Referee]) -> dict[str, Path]:
    """A submission's file for each gold set."""
    if not files:
        raise InputError(f"It has no file of predictions, only a folder or an entry in {MANIFEST}.")
    paths = {}
    for name in referees:
        found = files.get(name) or files.get(WHOLE, ())
        place = f" for the gold set {name}" if len(referees) > 1 else ""
        naming = f", named NAME.{name}.json or NAME/{name}.json" if place else ""
        if len(found) != 1:
            raise InputError(f"It has {len(found) or 'no'} files{place}, and needs one{naming}.")
        paths[name] = found[0]
    pooled = [referee.gold.ids or () for name, referee in referees.items() if name not in files]
    if len(pooled) > 1 and not (all(pooled) and len(set().union(*pooled)) == sum(map(len, pooled))):
        raise InputError("Ids do not tell the gold sets apart, so it needs a file for each: NAME.SET.json.")
    return paths


def _score(referee: Referee, gold: Path, path: Path, gold_set: str) -> Result:
    if not path.is_file() or path.samefile(gold):
        raise InputError(f"{path.name} is not a file of predictions.")
    try:
        return referee.score(path, path.name)
    except InputError as error:
        simpler = next((text for sign, text in _SIMPLER.items() if sign in str(error)), None)
        reason = simpler or _ASIDES.sub("", without_quotations(str(error), path, gold))
        raise InputError(f"For the gold set {gold_set}: {reason}" if gold_set else reason) from None
    except Exception as error:
        # One submission must not stop the rest, and another library's message may quote anything.
        raise InputError(f"{path.name} cannot be read ({type(error).__name__}).") from None


def _board(
    results: dict[str, dict[str, Result]], referees: Mapping[str, Referee], manifest: Manifest
) -> Leaderboard:
    by_set = zip(*(sets.values() for sets in results.values()), strict=True)
    signatures = dict.fromkeys(map(Referee.signature, referees.values(), by_set))
    board = rank(results, manifest.metric, manifest.cluster, None, manifest.seed)
    return replace(board, signature="; ".join(signatures))
