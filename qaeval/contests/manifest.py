"""leaderboard.toml: what a leaderboard's folder says about itself."""

import datetime
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from qaeval.api.options import Options, split_options
from qaeval.api.resolving import resolve
from qaeval.errors import InputError, listed, quoted
from qaeval.readers.names import canonical

MANIFEST = "leaderboard.toml"

_TEXTS, _NUMBER = (str, list), (int, float)
_SCORING = {
    "profile": str,
    "overlap": str,
    "synonyms": str,
    "beta": _NUMBER,
    "no_answer_threshold": _NUMBER,
    "extract": _TEXTS,
    "abstain": _TEXTS,
    "contains": bool,
    "id_column": _TEXTS,
    "prediction_column": str,
    "reference_column": _TEXTS,
    "no_answer_column": str,
    "split": str,
}
_BOARD = {"title": str, "description": str, "metric": str, "cluster": str, "seed": int, "explorer": bool}
_CREDIT = {"name": str, "submitter": str, "date": (str, datetime.date), "link": str}


class Credit(NamedTuple):
    """What is known of a submission beside its predictions."""

    name: str = ""
    submitter: str = ""
    date: datetime.date | None = None
    link: str = ""


class GoldSet(NamedTuple):
    path: Path
    options: Options


class Manifest(NamedTuple):
    options: Options
    gold: Mapping[str, GoldSet]
    credits: Mapping[str, Credit]
    title: str = "Leaderboard"
    description: str = ""
    metric: str | None = None
    cluster: str | None = None
    seed: int = 0
    explorer: bool = False


def manifest_path(folder: Path) -> Path:
    return min(
        (path for path in folder.glob("*") if path.name.lower() == MANIFEST), default=folder / MANIFEST
    )


def read_manifest(folder: Path) -> Manifest:
    path = manifest_path(folder)
    try:
        return _manifest(folder, tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {})
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in UTF-8. Save it as that.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _manifest(folder: Path, document: dict[str, Any]) -> Manifest:
    given = _checked(document, _BOARD | _SCORING | {"gold": dict, "submissions": dict}, "the top level")
    gold = {}
    for name, entry in given.get("gold", {}).items():
        place = f"the gold set {quoted(name)}"
        entry = _checked(
            {"file": entry} if isinstance(entry, str) else entry, {"file": str} | _SCORING, place
        )
        if "file" not in entry:
            raise InputError(f'{place} names no file. Add one, as in file = "gold.{name}.json".')
        gold[name] = GoldSet(folder / entry["file"], _options(folder, given | entry))
    credits = {stem: _credit(stem, entry) for stem, entry in given.get("submissions", {}).items()}
    board = {key: given[key] for key in _BOARD if key in given}
    return Manifest(_options(folder, given), gold, credits, **board)


def _checked(table: Any, types: Mapping[str, Any], place: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"{place} must be a table, with keys among {listed(types, 30)}.")
    given = {canonical(key): value for key, value in table.items()}
    for key, value in given.items():
        if key not in types:
            hint = " A name with a dot needs quotes." if isinstance(value, dict) else ""
            raise InputError(f"{place} has an unknown key {quoted(key)}. It takes {listed(types, 30)}.{hint}")
        if not isinstance(value, types[key]):
            kind = types[key][0] if isinstance(types[key], tuple) else types[key]
            wanted = {str: "text in quotes", int: "a number", bool: "true or false", dict: "a table"}[kind]
            raise InputError(f"in {place}, {key} must be {wanted}.")
    return given


def _options(folder: Path, given: Mapping[str, Any]) -> Options:
    options = cast(Options, {key: given[key] for key in _SCORING if key in given})
    if "synonyms" in options:
        options["synonyms"] = folder / options["synonyms"]
    split_options(options)
    resolve(options.get("profile", "standard"), options.get("overlap"))
    return options


def _credit(stem: str, entry: Any) -> Credit:
    given = _checked(entry, _CREDIT, f"the submission {quoted(stem)}")
    if "date" in given:
        try:
            given["date"] = datetime.datetime.fromisoformat(str(given["date"]).strip()).date()
        except ValueError:
            raise InputError(
                f"write the date of {quoted(stem)} as year-month-day, as in 2025-03-31."
            ) from None
    return Credit(**given)
