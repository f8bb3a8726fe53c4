"""What a correction to a picture's tags implies, and what it teaches each head."""

import difflib
import unicodedata
from collections.abc import Collection, Iterable, Mapping

from photod.classify.tags import CHOICES, LABELLED, OUTDOOR_ONLY, TAGS, WILD
from photod.errors import PhotodError

LONGEST_NAME = 100

_SETTINGS = CHOICES["setting"]
_IMPOSSIBLE = [*CHOICES.values(), *(("indoor", setting) for setting in _SETTINGS)]
# The heads never give these together, but a person may: the sea can be seen from a room.
_UNLIKELY = [*(("indoor", tag) for tag in OUTDOOR_ONLY), *(("manmade", tag) for tag in WILD)]


def tag_name(text: str, known: Iterable[str]) -> str:
    """As typed, with spaces tidied. A tag that is in use keeps its spelling, whatever the case."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise PhotodError(f"a tag's name must have 1 to {LONGEST_NAME} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") or character == "," for character in name):
        raise PhotodError(f"a tag's name must be text without commas or control codes, not '{name}'")
    return {tag.casefold(): tag for tag in (*known, *TAGS)}.get(name.casefold(), name)


def hint(name: str, known: Iterable[str]) -> str:
    return "".join(f"; did you mean '{tag}'?" for tag in difflib.get_close_matches(name, list(known), 1))


def check_change(add: Collection[str], remove: Collection[str]) -> None:
    for tag in add:
        if tag in remove:
            raise PhotodError(f"'{tag}' cannot be both added and removed")
        for rival in _rivals(tag, _IMPOSSIBLE) & set(add):
            raise PhotodError(f"a photo cannot be both {tag} and {rival}")
        if tag in _SETTINGS and "outdoor" in remove:
            raise PhotodError(f"only an outdoor photo can be {tag}")


def corrected(said: Mapping[str, bool], add: Collection[str], remove: Collection[str]) -> dict[str, bool]:
    """All that the user has said of a picture, once these tags are added and removed."""
    given = {*add, *(["outdoor"] if set(add) & set(_SETTINGS) else [])}
    taken = {*remove, *(rival for tag in given for rival in _rivals(tag, _IMPOSSIBLE))}
    taken |= set(_SETTINGS) if "outdoor" in taken else set()
    # What an earlier correction ruled out is open again once that correction is taken back.
    reopened = {rival for tag in taken if said.get(tag) for rival in _rivals(tag, _IMPOSSIBLE + _UNLIKELY)}
    tags = {tag: present for tag, present in said.items() if present or tag not in reopened}
    tags |= dict.fromkeys(taken, False) | dict.fromkeys(given, True)
    ruled_out = {rival for tag in tags if tags[tag] for rival in _rivals(tag, _IMPOSSIBLE + _UNLIKELY)}
    return dict.fromkeys(ruled_out, False) | tags


def labels_of(said: Mapping[str, bool]) -> dict[str, int]:
    """The class of a picture, for each head that the user's word settles."""
    labels = {head: int(said[head]) for head in LABELLED if head in said and head not in CHOICES}
    for head, pair in CHOICES.items():
        first, second = ({True: 1, None: 0, False: -1}[said.get(tag)] for tag in pair)
        if first != second:
            labels[head] = int(second > first)
    return labels


def _rivals(tag: str, pairs: Iterable[tuple[str, str]]) -> set[str]:
    return {other for pair in pairs if tag in pair for other in pair if other != tag}
