"""Classes and types that only the predictions have. A model wrote them, perhaps from a patient's note."""

OTHER = "(other)"

_LONGEST = 24


def stray_name(name: str) -> str:
    """What a summary may call one: a short word or code stays, and anything else is pooled."""
    return name if len(name) <= _LONGEST and name.isascii() and len(name.split()) <= 1 else OTHER
