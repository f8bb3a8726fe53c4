"""Search by words: exact matches of text and tags, and then the pictures that show what the words say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from photod.catalog import search, word_embeddings
from photod.catalog.database import Catalog
from photod.catalog.search import STATED, Query, Term
from photod.config import Config
from photod.features.description import Floats
from photod.features.weights import SiglipFiles
from photod.features.word_matching import Matcher, matches, themes_of

if TYPE_CHECKING:
    from photod.features.siglip import TextTower

SHORTEST_KNOWN = 3  # letters; a shorter word is found in some file's name by accident
MOST_KNOWN = 3  # each costs a run of the text tower
EXACT_BONUS = 10  # strength, in the order of results, for the share of the words that match exactly
NEAREST = 1000  # pictures that are looked at where the cut is lifted
_FIRST_CHECKED = 2000  # matches that are put to the filters before the rest, since a screen needs only the best
_THEME_SAMPLE = 200
_HINTED = 6  # the nearest pictures that a hint is drawn from
_NEAR = -2  # the strength below which a picture has nothing to do with the words


@dataclass(frozen=True)
class Reading:
    """One way to take a search: `rosa beach` may ask for Rosa's name on a picture of a beach."""

    exact: Sequence[Term]
    sentences: Sequence[str]  # a picture must show them all, and is ranked by the first
    bonus: float = 0


class Matches(NamedTuple):
    lead_ids: list[int]
    strengths: dict[int, float]  # of those that were found by what they show
    nearby: list[str]  # where nothing was found, the themes of the nearest pictures


def is_ready(catalog: Catalog, config: Config) -> bool:
    """Whether words can be matched to pictures now. Nothing here downloads the model."""
    return config.search_by_words and word_embeddings.any_stored(catalog) and SiglipFiles.in_cache().ready


def find(catalog: Catalog, query: Query, limit: int, nearest: bool = False) -> Matches:
    """At most `limit` leads, or all for -1. With `nearest`, the list goes on past where the matches stop.

    Exact matches come first, then what photos show, and last those that match by a computed word such as `orange`.
    """
    query = _without_shown(catalog, query)
    stated = replace(query, terms=[_stated(term) for term in query.terms])
    found = dict.fromkeys(search.newest_first(catalog, stated, limit))
    if len(found) == limit or not any(term.text for term in query.terms):
        return Matches(list(found) if len(found) == limit else search.newest_first(catalog, query, limit), {}, [])

    readings = list(_readings(catalog, query.terms))
    library = _Strengths(catalog, [sentence for reading in readings for sentence in reading.sentences])
    ranks, strengths = dict[int, float](), dict[int, float]()
    for reading in readings:
        shown = library.nearest(reading.sentences[0], NEAREST) if nearest else library.showing(reading.sentences)
        for lead_id in _passing(catalog, replace(query, terms=reading.exact), list(shown), limit):
            if (rank := shown[lead_id] + reading.bonus) > ranks.get(lead_id, -np.inf):
                ranks[lead_id], strengths[lead_id] = rank, shown[lead_id]
    found |= dict.fromkeys(sorted(ranks, key=lambda lead_id: -ranks[lead_id]))
    if not 0 <= limit <= len(found):
        found |= dict.fromkeys(search.newest_first(catalog, query, limit))
    nearby = [] if found else library.themes_near(readings[0].sentences[0])
    return Matches(list(found)[: None if limit < 0 else limit], strengths, nearby)


def _without_shown(catalog: Catalog, query: Query) -> Query:
    """The query, leaving out as well the pictures that show one of its unwanted words."""
    if not (sentences := [term.text for term in query.without if term.text]):
        return query
    library = _Strengths(catalog, sentences)
    return replace(query, not_among={lead_id for each in sentences for lead_id in library.showing([each])})


def themes_among(catalog: Catalog, picture_ids: Sequence[int]) -> list[str]:
    """What sets a group of pictures apart, such as "beach". Nothing until most are indexed. It loads no model."""
    sample = picture_ids[:: 1 + len(picture_ids) // _THEME_SAMPLE]
    stored = word_embeddings.load(catalog, sample)
    return themes_of(list(stored.values())) if 2 * len(stored) > len(sample) else []


def embed(sentence: str) -> Floats:
    """A sentence's word embedding. The tower stays loaded, for a program that searches many times."""
    return _embed(SiglipFiles.in_cache(), sentence)


@lru_cache(256)
def _embed(files: SiglipFiles, sentence: str) -> Floats:
    return _tower(files).embed(sentence)


@cache
def _tower(files: SiglipFiles) -> TextTower:
    from photod.features.siglip import TextTower

    return TextTower(files)


def _readings(catalog: Catalog, terms: Sequence[Term]) -> Iterator[Reading]:
    """The words as one sentence, and then with some of them taken for the text or tags that the library has.

    A name that the library knows narrows the search: a picture must carry it, or show it as it can Christmas.
    """
    fixed, free = [term for term in terms if not term.text], [term for term in terms if term.text]
    known = [term for term in free if len(term.text) >= SHORTEST_KNOWN and search.occurs(catalog, _stated(term))]
    names = [term for term in known if _is_name(catalog, term)]
    yield Reading(fixed, [_sentence(free), *([_sentence(names)] if names else [])])
    others = sorted((term for term in known if term not in names), key=lambda term: -len(term.text))
    for taken in (names, *([*names, term] for term in others[:MOST_KNOWN])):
        if taken and (rest := [term for term in free if term not in taken]):
            yield Reading([*fixed, *map(_stated, taken)], [_sentence(rest)], EXACT_BONUS * len(taken) / len(free))


def _is_name(catalog: Catalog, term: Term) -> bool:
    face = Term(term.spellings, ("faces",), (), "who", event_names=False)
    return bool(term.place_ids) or search.occurs(catalog, face) or _tower(SiglipFiles.in_cache()).is_name(term.text)


def _stated(term: Term) -> Term:
    return term if term.level else replace(term, columns=STATED)


def _sentence(terms: Sequence[Term]) -> str:
    return " ".join(term.text for term in terms)


def _passing(catalog: Catalog, query: Query, ranked: list[int], limit: int) -> list[int]:
    """Those that the query lets through. They include the first `limit` of them."""
    passing: list[int] = []
    for part in (ranked[:_FIRST_CHECKED], ranked[_FIRST_CHECKED:]):
        if part and not 0 <= limit <= len(passing):
            passing += search.newest_first(catalog, replace(query, among=part), -1)
    return passing


class _Strengths:
    """How strongly each indexed picture shows each of some sentences, from one pass over the catalog."""

    def __init__(self, catalog: Catalog, sentences: Sequence[str]) -> None:
        self._catalog, distinct = catalog, list(dict.fromkeys(sentences))
        matcher = Matcher.of(np.stack([embed(sentence) for sentence in distinct]))
        ids, strengths = [np.empty(0, int)], [np.empty((0, len(distinct)), np.float32)]
        for listed, stored in word_embeddings.runs(catalog):
            ids.append(np.fromstring(listed, int, sep=","))
            strengths.append(matcher.strengths(stored))
        self._ids = np.concatenate(ids)
        self._strengths = dict(zip(distinct, np.concatenate(strengths).T, strict=True))

    def showing(self, sentences: Sequence[str]) -> dict[int, float]:
        """The leads that show them all, with their strengths for the first, the best first."""
        places = matches(self._strengths[sentences[0]])
        for other in sentences[1:]:
            places = places[self._strengths[other][places] > 0]
        return self._by_lead(sentences[0], places)

    def nearest(self, sentence: str, count: int) -> dict[int, float]:
        return self._by_lead(sentence, np.argsort(-self._strengths[sentence], kind="stable")[:count])

    def themes_near(self, sentence: str) -> list[str]:
        """What the nearest pictures show, where none shows the sentence."""
        near = [lead_id for lead_id, strength in self.nearest(sentence, _HINTED).items() if strength > _NEAR]
        if len(near) < _HINTED / 2 or self.showing([sentence]):
            return []
        return themes_of(list(word_embeddings.load(self._catalog, near).values()))

    def _by_lead(self, sentence: str, places: NDArray[np.intp]) -> dict[int, float]:
        picture_ids = self._ids[places].tolist()
        leads, found = search.leads_of_copies(self._catalog, picture_ids), dict[int, float]()
        for picture_id, strength in zip(picture_ids, self._strengths[sentence][places].tolist(), strict=True):
            found.setdefault(leads.get(picture_id, picture_id), strength)
        return found
