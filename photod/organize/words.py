"""Text as search compares it: without case, accents or punctuation."""

import re
import unicodedata

_ASCII_WORD = re.compile("[a-z]+|[0-9]+")
# Scripts that are written without spaces are indexed a character at a time, so that any part of a run is found.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\U00020000-\U0003ffff"
_WORD = re.compile(rf"\d+|[{_UNSPACED}]|[^\s\d{_UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f]")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_SPELLINGS = {"color": "colour", "gray": "grey", "centered": "centred", "person": "people", "bw": "monochrome"}


def words_of(text: str) -> str:
    """Separated by single spaces. Digits part from letters, so that `Italy2019` is found by either."""
    if text.isascii():
        return " ".join(_ASCII_WORD.findall(text.lower()))
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_UNACCENTED)
    return " ".join(_WORD.findall("".join(map(_spaced, plain))))


def _spaced(character: str) -> str:
    category = unicodedata.category(character)
    return character if category[0] in "LNM" else f" {character} " if category == "So" else " "


def spellings(words: str) -> tuple[str, ...]:
    """A phrase with its singular or plural. A stemmer would go further, and take Julie for July."""
    forms = [words, _SPELLINGS.get(words, words)]
    if re.search("[a-z]{3}$", words):
        plural = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|ch|sh)$", r"\1e", words)) + "s"
        endings = (("(?<=[a-z]{2}[^s])s$", ""), ("(?<=[a-z]{2})ies$", "y"), ("(s|x|ch|sh)es$", r"\1"))
        forms += [plural, *(re.sub(ending, singular, words) for ending, singular in endings)]
    return tuple(dict.fromkeys(forms))
