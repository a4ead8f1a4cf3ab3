"""The names under which the parts of a document are found unaided, in order of preference."""

from collections.abc import Iterable

from qaeval.readers.names import PREDICTION, REFERENCES, canonical

ITEM_NAMES = tuple(
    "entities spans mentions ents annotations items records medications meds drugs extractions".split()
)
_REPLY_NAMES = ("reply", "response", "output", "completion", "generation", "model_output")
GOLD_ITEMS = (REFERENCES, REFERENCES._replace(names=ITEM_NAMES))
MODEL_ITEMS = (PREDICTION, PREDICTION._replace(names=_REPLY_NAMES))
PREDICTED_ITEMS = (
    *MODEL_ITEMS,
    PREDICTION._replace(names=ITEM_NAMES),
    PREDICTION._replace(names=REFERENCES.names),
)
TEXT_NAMES = ("text", "note_text", "note", "document", "context")

# The field that says which record is which.
DRUG_FIELDS = (
    *("drug", "drug_name", "medication", "medication_name", "medicine", "med"),
    *("drugs", "medications", "meds", "generic", "generic_name"),
)
KEY_FIELDS = (*DRUG_FIELDS, "name")

# `entity` comes last, as it is more often the mention's text.
TYPE_KEYS = (
    *("type", "label", "entity_type", "entity_label", "entity_group", "annotation_type"),
    *("category", "class", "tag", "labels", "entity"),
)
START_KEYS = ("start", "start_offset", "start_char", "begin")
END_KEYS = ("end", "end_offset", "end_char")
FRAGMENT_KEYS = ("fragments", "offsets", "spans")


def first_named(names: Iterable[object], wanted: Iterable[str]) -> str | None:
    """The key of an item, as it is spelled, that comes first among the wanted ones."""
    spellings = {canonical(name): name for name in names if isinstance(name, str)}
    return next((spellings[name] for name in wanted if name in spellings), None)
