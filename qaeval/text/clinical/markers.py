"""The tokens on which an answer's meaning turns, and the kinds in which two answers differ.

A firm marker counts when the other answer lacks it. A weak one, such as the 19 of COVID-19 or the
word `daily`, counts only when the other answer has a different one of its kind.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from string import ascii_lowercase

from qaeval.runtime import lazy_pattern
from qaeval.text.clinical import KINDS
from qaeval.text.clinical.patterns import is_number
from qaeval.text.clinical.units import UNITS, USUAL_SPELLING
from qaeval.text.phrases import Phrases

# A value, and whether it is firm.
Marker = tuple[str, bool]
# Those of each kind, in order.
Markers = dict[str, list[Marker]]

# By kind: each value, and the tokens that spell it.
_FIRM = {
    "sign": {"+": "+ positive pos", "-": "- negative neg", "±": "±", "↑": "↑", "↓": "↓"},
    "comparator": {"<": "<", ">": ">", "≤": "≤", "≥": "≥", "≠": "≠", "~": "~ ∼ ≈"},
    "negation": {
        "no": "no not non none never neither without absent absence deny denies denied denying cannot cant "
        "isnt arent wasnt werent dont doesnt didnt hasnt havent hadnt wont wouldnt couldnt shouldnt"
    },
    "side": {"left": "left lt", "right": "right rt", "both": "bilateral bilaterally"},
}
_NUMBER_WORDS = (
    "zero, one once, two twice ii, three thrice iii, four, five, six vi, seven vii, eight viii, nine ix, "
    "ten, eleven xi, twelve xii, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WEAK = {
    "number": {str(value): words for value, words in enumerate(_NUMBER_WORDS.split(","))}
    | {str(10 * tens): word for tens, word in enumerate(_TENS, 2)}
    | {"half": "half"},
    "unit": {"hour": "hourly", "day": "daily", "week": "weekly", "month": "monthly", "year": "yearly"},
    "comparator": {
        "<": "less fewer lower below under",
        ">": "more greater higher above over",
        "≤": "upto max maximum",
        "≥": "minimum",
        "~": "about approximately",
        "=": "=",
    },
    "negation": {"no": "nor"},
    "letter": {
        name: name for name in [*ascii_lowercase, "alpha", "beta", "gamma", "delta", "kappa", "lambda"]
    },
}
_PHRASES = {
    "<": "less than, fewer than, lower than, smaller than, younger than",
    ">": "more than, greater than, higher than, larger than, older than",
    "≤": "at most, no more than, not more than, less than or equal to, or less, or fewer, or younger",
    "≥": "at least, no less than, not less than, greater than or equal to, or more, or greater, or older",
    "no": "negative for, neg for, ruled out, free of, w / o",
    "for": "positive for, pos for",
    "upto": "up to, maximum of",
    "minimum": "minimum of",
}
_MAGNITUDES = ("hundred", "thousand", "million", "billion")
# Units that the normalizer has no need to know, as it has no other spelling for them.
_MORE_UNITS = "pg fl cc mol nmol pmol mosm m m2 nm lb lbs oz kcal gy cgy kpa bpm sec second seconds".split()
_SPOONS = {"tsp": "tsp tsps teaspoon teaspoons", "tbsp": "tbsp tbsps tbs tablespoon tablespoons"}
# After one of these a Roman numeral is a number, even the `IV` that is otherwise a route.
_RANKS = frozenset("stage grade class type phase factor level".split())
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii".split()
# Between two numbers these are part of the value, as in 2-3 and 2/3.
_LINKS = frozenset("-/:^x")

_DIGITS = lazy_pattern(r"\d++(?:[.,]\d++)*+")
# As in `influenza A virus`; neither the first word of a sentence nor an initial.
_CAPITAL_AS_NAME = lazy_pattern(r"[A-Z](?<=[a-z][ -].)(?![\w'’]|\.\s*+[a-z])")
# A bullet, or a dash with space on both sides, and the start of what follows it.
_LOOSE_DASH = lazy_pattern(r"(?m)(?:^\s*+[-‐-―](?![\d.])|\s[-‐-―]\s)\s*+(?i:the\s++)?(\w)")


class _Tables:
    """The tables above, turned round for look-up."""

    def __init__(self) -> None:
        self.markers = {
            token: (kind, (value, table is _FIRM))
            for table in (_WEAK, _FIRM)
            for kind, values in table.items()
            for value, tokens in values.items()
            for token in tokens.split()
        }
        self.markers |= {word: ("number", (word, True)) for word in _MAGNITUDES}
        self.units = {unit: USUAL_SPELLING.get(unit, unit) for unit in [*UNITS, *_MORE_UNITS]}
        self.units |= {word: unit for unit, words in _SPOONS.items() for word in words.split()}
        self.ranks = {
            numeral + letter: (str(value), letter)
            for value, numeral in enumerate(_ROMAN, 1)
            for letter in ("", "a", "b", "c")
        }
        self.phrases = Phrases({each: sign for sign, some in _PHRASES.items() for each in some.split(", ")})
        # A text without a phrase's longest word need not be searched for it.
        self.phrase_words = {max(phrase.split(), key=len) for phrase in self.phrases.table}
        self.known = {*self.markers, *self.units, *self.ranks, *self.phrase_words}


_tables = cache(_Tables)


def candidates(normalized: str) -> list[str]:
    """The tokens that may be markers. Answers that agree in these need no closer look."""
    known = _tables().known
    return [token for token in normalized.split() if token in known or not (token.isalpha() or token in ",.")]


def find_markers(given: str, normalized: str) -> Markers:
    """An answer's markers, from its text as given and as normalized."""
    tables, tokens = _tables(), normalized.split()
    if not tables.phrase_words.isdisjoint(tokens):
        tokens = tables.phrases.replace(tokens)
    known, units = tables.known, tables.units
    found: Markers = defaultdict(list)
    capitals = None
    # How often a dose is taken may stand before or after it, so it is compared last.
    frequencies: list[Marker] = []
    after_dashes = "".join(_LOOSE_DASH.findall(given)).lower() if "-" in tokens else ""
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token not in known and token.isalpha():
            continue
        if is_number(token):
            found["number"].append((token.removeprefix("-"), True))
            if token[0] == "-":
                found["sign"].append(("-", True))
        elif before == "°" or (token in units and (before in ("/", "per") or is_number(before))):
            found["unit"].append((units.get(token, token), True))
        elif (
            token in _LINKS and is_number(after) and (is_number(before) or (token == "-" and before in units))
        ):
            found["number"].append((token, True))
        elif before in _RANKS and token in tables.ranks:
            value, letter = tables.ranks[token]
            found["number"].append((value, True))
            found["letter"] += [(letter, False)] * len(letter)
        elif token == "-" and after and after[0] in after_dashes:
            found["sign"].append((token, False))
        elif token in tables.markers:
            kind, (value, is_firm) = tables.markers[token]
            if kind == "number" and value != "1" and (token in ("twice", "thrice") or after == "times"):
                frequencies.append((value, True))
                continue
            if kind == "letter":
                capitals = set(_CAPITAL_AS_NAME.findall(given)) if capitals is None else capitals
                is_firm = bool(before and not after) or token.upper() in capitals
            found[kind].append((value, is_firm or (value in "<>≤≥" and is_number(after))))
        elif token in units:
            found["unit"].append((units[token], False))
        elif len(token) > 1:
            found["number"] += [(digits, False) for digits in _DIGITS.findall(token)]
    if frequencies:
        found["number"] += frequencies
    return found


def differing_kinds(ours: Markers, theirs: Markers) -> list[str]:
    """The kinds in which two answers' markers disagree."""
    if ours == theirs:
        return []
    return [
        kind
        for kind in KINDS
        if ours.get(kind) != theirs.get(kind) and _disagree(ours.get(kind, []), theirs.get(kind, []))
    ]


def _disagree(ours: list[Marker], theirs: list[Marker]) -> bool:
    if not _holds(ours, theirs, firm=True) or not _holds(theirs, ours, firm=True):
        return True
    return not (_covers(ours, theirs) or _covers(theirs, ours))


def _covers(ours: list[Marker], theirs: list[Marker]) -> bool:
    """Whether we have each of their values as often, and their weak ones in order: T1N2 is not T2N1."""
    return Counter(_values(theirs)) <= Counter(_values(ours)) and _holds(ours, theirs, firm=False)


def _holds(ours: list[Marker], theirs: list[Marker], *, firm: bool) -> bool:
    """Whether their firm or weak markers are all among ours, in the same order: 120/80 is not 80/120."""
    remaining = _values(ours)
    return all(value in remaining for value, is_firm in theirs if is_firm == firm)


def _values(markers: list[Marker]) -> Iterator[str]:
    return map(itemgetter(0), markers)
