"""A profile with the user's synonyms."""

from typing import TYPE_CHECKING

from qaeval.api.resolving import ProfileLike, resolve
from qaeval.profiles.profile import Profile

if TYPE_CHECKING:
    from qaeval.readers.synonyms import SynonymTable


def with_synonyms(profile: ProfileLike, table: "SynonymTable") -> Profile:
    """The profile, replacing each variant by its preferred term: whole tokens, longest first.

    `table` is a CSV or JSON file, `{variant: preferred}`, `{preferred: [variant, ...]}`, or a list of pairs.
    """
    from qaeval.profiles.synonyms import add_synonyms
    from qaeval.readers.synonyms import read_synonyms

    name, synonyms = read_synonyms(table)
    return add_synonyms(resolve(profile).profile, synonyms, name)
