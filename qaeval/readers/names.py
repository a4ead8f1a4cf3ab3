"""Finding a column by its usual names, or by the name that the user gives."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from qaeval.errors import InputError, listed, option, quoted
from qaeval.runtime import lazy_pattern


class Role(NamedTuple):
    """What a column is for: the option that names it, and the names under which it is found unaided."""

    noun: str
    option: str
    names: tuple[str, ...]


ID = Role("id", "id_column", ("id", "qid", "question_id"))
PREDICTION = Role(
    "prediction",
    "prediction_column",
    ("prediction", "predictions", "prediction_text", "pred", "predicted_answer"),
)
REFERENCES = Role(
    "reference",
    "reference_column",
    ("reference", "references", "answer", "answers", "gold", "gold_answer", "gold_answers", "ground_truth"),
)
NO_ANSWER_SCORE = Role("no-answer score", "no_answer_column", ("no_answer_probability", "no_answer_prob"))

QUESTION_NAMES = ("question", "query", "question_text")

_GAPS = lazy_pattern(r"[\s_-]+")
_NUMBERED = lazy_pattern(r"_?(?:\d+|\(\d+\))$")
_HEADER_WORD = lazy_pattern(
    r"(?:^|_)(?:id|question|answer|label|score|text|output|response|true|pred)s?(?:$|_)"
)
_NAME_LIKE = lazy_pattern(r"[^\W\d][\w.()-]*(?: [\w.()-]+){0,2}")


def canonical(name: object) -> str:
    return _GAPS.sub("_", str(name).strip()).casefold()


def role_name(name: object) -> str:
    """A canonical name without its number, so that `Answer 2` is an `answer`."""
    return _NUMBERED.sub("", canonical(name))


def is_known(name: object, known: Collection[str]) -> bool:
    return canonical(name) in known or (role_name(name) in REFERENCES.names and role_name(name) in known)


def distinct_names(names: Iterable[object]) -> list[str]:
    """Number the names that repeat, so that no column hides another."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in map(str, names):
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def describe_columns(names: Iterable[str]) -> str:
    """List column names. In a file without a header they are users' text, so only the name-like are shown."""
    public = [name for name in names if not name.startswith("<")]
    shown = [name for name in public if len(name) <= 30 and _NAME_LIKE.fullmatch(name)]
    if public and not any(role_of(name) or _HEADER_WORD.search(canonical(name)) for name in shown):
        return "None of its columns has a usual name: if its first row is data, add a header."
    return f"Its columns are {listed(shown, 20)}." if shown else "It has no named columns."


def candidates(names: Iterable[str], role: Role) -> list[str]:
    # Numbered references are alternatives; `id2` beside `id` is something else.
    key = role_name if role is REFERENCES else lambda name: canonical(name).partition("_(")[0]
    return [name for name in names if key(name) in role.names]


def split_path(source: str, names: Collection[str], path: str) -> list[str]:
    """A column's real name, then the keys inside it."""
    if not isinstance(path, str):
        raise InputError(f"A column is named by a string, not by a {type(path).__name__}.")
    parts = path.split(".")
    for length in range(len(parts), 0, -1):
        column = ".".join(parts[:length])
        matches = (
            [column] if column in names else [name for name in names if canonical(name) == canonical(column)]
        )
        if len(matches) == 1:
            return [matches[0], *parts[length:]]
    raise InputError(f"{source} has no column {quoted(path)}. {describe_columns(names)}")


def find(
    source: str, names: Collection[str], role: Role, given: str | Sequence[str] | None = None
) -> list[str]:
    """The paths of the columns that play a role; none if there is no such column."""
    if given:
        paths = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
        return [".".join(split_path(source, names, path)) for path in paths]
    found = candidates(names, role)
    are_alternatives = role is REFERENCES and all(role_name(name) != canonical(name) for name in found)
    if len(found) > 1 and not are_alternatives:
        several = ", or name several" if role in (ID, REFERENCES) else ""
        raise InputError(
            f"{source} has more than one {role.noun} column: {listed(found)}. "
            f"Name the right one with {option(role.option)}{several}."
        )
    return found


def not_found(source: str, names: Iterable[str], role: Role) -> InputError:
    return InputError(
        f"{source} has no {role.noun} column. {describe_columns(names)} "
        f"Call one {quoted(role.names[0])}, or name it with {option(role.option)}."
    )


def role_of(name: str) -> Role | None:
    return next(
        (role for role in (ID, PREDICTION, REFERENCES, NO_ANSWER_SCORE) if candidates([name], role)), None
    )


def question_column(names: Iterable[str]) -> str | None:
    return next((name for name in names if canonical(name) in QUESTION_NAMES), None)
