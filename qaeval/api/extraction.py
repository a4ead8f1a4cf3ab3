"""Scores for lists, records and spans."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack, cast

from qaeval.api.options import Options, split_options
from qaeval.api.resolving import ProfileLike, resolve
from qaeval.api.synonyms import with_synonyms
from qaeval.errors import InputError, listed, option
from qaeval.extraction.documents import Expected, open_documents, read_documents
from qaeval.extraction.kinds import KINDS, OFFICIAL, field_names, kind_of
from qaeval.extraction.result import ExtractionResult
from qaeval.extraction.run import run
from qaeval.extraction.scheme import Kind, Rules, Scheme
from qaeval.metrics.overlap import Overlap
from qaeval.profiles.profile import Profile, check_choice
from qaeval.readers.choosing import check_named_id
from qaeval.readers.layouts import Layout, first_match
from qaeval.readers.names import canonical
from qaeval.readers.table import Source
from qaeval.runtime import collection_paused
from qaeval.scoring.settings import Missing, Settings

TEXT_PROFILE = "clinical"
_OFFSETS = Profile(name="offsets")


class ExtractionOptions(TypedDict, total=False):
    """Those that `evaluate` has too. docs/extraction.md describes each."""

    profile: ProfileLike | None
    overlap: Overlap | None
    synonyms: Any
    beta: float
    missing: Missing | None
    abstain: str | Sequence[str]
    id_column: str | Sequence[str] | None
    prediction_column: str | None
    reference_column: str | None
    keep: str | Sequence[str]
    config: str | None
    split: str | None
    streaming: bool


def evaluate_extraction(
    *,
    predictions: Any,
    references: Any,
    kind: Kind | None = None,
    key: str | None = None,
    fields: str | Sequence[str] = (),
    separator: str | None = None,
    **options: Unpack[ExtractionOptions],
) -> ExtractionResult:
    """Pair predicted items one to one with the gold's, and count hits and misses, strictly and leniently.

    Each side is whatever `evaluate` reads, or a brat folder. The `kind` of item is found from the gold.
    Records are paired by their `key` field and scored on their `fields`; `separator` splits plain text
    into a list.
    """
    if unknown := options.keys() - ExtractionOptions.__annotations__.keys():
        raise TypeError(f"Unknown option {listed(unknown)}. docs/extraction.md lists the options.")
    if kind is not None:
        check_choice("kind", kind, Kind)
    reading, changes = split_options(cast(Options, options))
    fields = [fields] if isinstance(fields, str) else list(fields)
    named = {canonical(name) for name in [key, *fields] if name}
    expected = Expected(kind or ("lists" if separator else None), named)
    with collection_paused():
        source = open_documents(references, reading, is_gold=True)
        owner = next((each for each in OFFICIAL.values() if _is_in(each.gold_layout, source)), None)
        source = _laid_out(owner.gold_layout if owner else None, source)
        gold = read_documents(source, reading, expected, is_gold=True)
        gold_source, source = source, open_documents(predictions, reading, is_gold=False)
        check_named_id([gold_source, source], reading.id_column)
        layouts = [each.prediction_layout for each in OFFICIAL.values() if each.prediction_layout]
        source = _laid_out(first_match(layouts, source), source)
        expected = expected._replace(fields=named | field_names(gold))
        predicted = read_documents(source, reading, expected, is_gold=False)

        kind = kind or kind_of(gold, has_separator=bool(separator))
        scheme, settings, reason = _choose(kind, owner, options)
        settings = settings._replace(**{"missing": scheme.missing, **changes})
        rules = Rules(settings, key, fields, separator)
        _refuse_unused(kind, rules)
        return replace(run(scheme(rules), gold, predicted), reason=reason)


def _is_in(layout: Layout | None, source: Source) -> bool:
    return layout is not None and first_match([layout], source) is not None


def _laid_out(layout: Layout | None, source: Source) -> Source:
    return layout.apply(source) if layout else source


def _choose(
    kind: Kind, owner: type[Scheme] | None, options: ExtractionOptions
) -> tuple[type[Scheme], Settings, str]:
    """The scheme, its text rules, and why they were chosen."""
    profile, scheme, reason = options.get("profile"), KINDS[kind], "you named it"
    if isinstance(profile, str) and (named := OFFICIAL.get(profile.strip().lower())):
        if named.kind != kind:
            raise InputError(f"The {profile} profile scores {named.kind}, but the gold holds {kind}.")
        scheme = named
    elif profile is None and owner and owner.gold_layout:
        scheme, reason = owner, f"the gold is in {owner.gold_layout.name}"
    elif profile is None:
        profile, reason = TEXT_PROFILE, f"the default for {kind}"
    settings = resolve(scheme.profile or profile, options.get("overlap"))
    # A benchmark's name and the version stand for its rules.
    settings = settings._replace(is_built_in=settings.is_built_in or scheme.profile is not None)
    if kind == "spans" and not scheme.profile:
        return scheme, resolve(_OFFSETS), "spans are compared by type and offsets, not by their text"
    if (synonyms := options.get("synonyms")) is not None:
        settings = settings._replace(profile=with_synonyms(settings.profile, synonyms))
    return scheme, settings, reason


def _refuse_unused(kind: Kind, rules: Rules) -> None:
    for name, is_given, kinds in [
        ("key", rules.key, ["records"]),
        ("fields", rules.fields, ["records"]),
        ("separator", rules.separator, ["lists"]),
        ("abstain", rules.settings.abstain, ["lists", "records"]),
    ]:
        if is_given and kind not in kinds:
            raise InputError(f"{option(name)} is for {' and '.join(kinds)}, but the gold holds {kind}.")
