"""Choosing one column among roles in order of preference, where both sides may use the same names."""

from collections.abc import Collection, Iterable, Sequence

from qaeval.errors import InputError, listed, option
from qaeval.readers.names import ID, PREDICTION, Role, canonical, find
from qaeval.readers.table import BARE, Source
from qaeval.runtime import lazy_pattern

DOCUMENT_ID = ID._replace(names=("note_id", "doc_id", "document_id", "report_id", "noteid", "docid"))

# The header of a column that has none, such as the index that pandas writes.
UNNAMED = lazy_pattern(r"column \d+|Unnamed: \d+")
BY_A_MODEL = lazy_pattern(
    r"pred(?!n|is)|llm|gpt|^(?:model|system)_(?!name|id|version)"
    r"|(?:output|response|reply|completion)s?$|^(?:generat|extract)ed_(?!at$|on$)"
)
_BESIDE_PREDICTIONS = lazy_pattern(
    r"^<|^(?:file|folder|text|relations|model|model_name|model_version)$"
    r"|(?:^|_)(?:id|scores?|confidence|prob|probability|logits?)$"
)


def find_column(source: str, names: Collection[str], given: str | None, *roles: Role) -> str | None:
    """The named column, or that of the first role to have one. Two for one role are an error."""
    for role in roles:
        if found := find(source, names, role, given):
            if len(found) > 1:
                raise InputError(f"{source}: name one of {listed(found)} with {option(role.option)}.")
            return found[0]
    return None


def find_ids(
    source: str, names: Collection[str], given: str | Sequence[str] | None, *roles: Role
) -> list[str]:
    if given:
        try:
            return find(source, names, ID, given)
        except InputError:
            # The two sides may call a one-column id by different names.
            if not (isinstance(given, str) or len(given) == 1) or not find_ids(source, names, None, *roles):
                raise
    return next(filter(None, (find(source, names, role) for role in roles)), [])


def check_named_id(sources: Iterable[Source], given: str | Sequence[str] | None) -> None:
    """One side may call the id by a usual name instead, but not every side: then the name is misspelled."""
    errors = []
    for source in sources if given else ():
        try:
            if BARE not in source.columns:
                find(source.name, source.columns, ID, given)
                return
        except InputError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def refuse_kept_gold(source: str, unread: Iterable[str], gold: Iterable[str], *, is_copy: bool) -> None:
    """Predictions that were found under a name of the gold's may be the gold, kept beside the real ones.

    The sign is a column that the gold lacks: one named as a model's, or any where the two sides are equal.
    """
    # A `response` may as well be a patient's.
    shared = set(map(canonical, gold))
    rivals = [
        name
        for name in unread
        if (key := canonical(name)) not in shared
        and not (UNNAMED.fullmatch(name) or _BESIDE_PREDICTIONS.search(key))
        and (is_copy or (BY_A_MODEL.search(key) and key != "response"))
    ]
    if rivals:
        raise InputError(
            f"{source} seems to keep the gold beside its predictions, which may be in {listed(rivals, 5)}. "
            f"Name their column with {option(PREDICTION.option)}, or remove the gold's."
        )
