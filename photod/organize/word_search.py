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

type Places = NDArray[np.intp]  # among the indexed pictures

SHORTEST_KNOWN = 3  # letters; a shorter word is found in some file's name by accident
MOST_KNOWN = 3  # each costs a run of the text tower
EXACT_BONUS = 10  # strength, in the order of results, for the share of the words that match exactly
NEAREST = 1000  # pictures that are looked at where the cut is lifted
_FIRST_CHECKED = 1000  # matches that are put to the filters before the rest, since a screen needs only the best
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

    Some wanted or unwanted term must have a `text`. Exact matches come first, then what photos show, and last those
    that match by a computed word such as `orange`.
    """
    stated = replace(query, terms=[_stated(term) for term in query.terms])
    unwanted = [term.text for term in query.without if term.text]
    exact = None if unwanted else search.newest_first(catalog, stated, limit)
    if exact is not None and len(exact) == limit:
        return Matches(exact, {}, [])  # without loading the model

    readings = list(_readings(catalog, query.terms))
    library = _Strengths(catalog, [*unwanted, *(sentence for reading in readings for sentence in reading.sentences)])
    if exact is None:
        hidden = {lead_id for each in unwanted for lead_id in library.by_lead(each, library.showing([each]))}
        query = replace(query, not_among=hidden)
        exact = search.newest_first(catalog, replace(stated, not_among=hidden), limit)
    ranks, strengths = dict[int, float](), dict[int, float]()
    for reading in readings:
        sentence = reading.sentences[0]
        places = library.nearest(sentence, NEAREST) if nearest else library.showing(reading.sentences)
        for lead_id, strength in library.passing(sentence, places, replace(query, terms=reading.exact), limit).items():
            if (rank := strength + reading.bonus) > ranks.get(lead_id, -np.inf):
                ranks[lead_id], strengths[lead_id] = rank, strength
    found = dict.fromkeys([*exact, *sorted(ranks, key=lambda lead_id: (-ranks[lead_id], lead_id))])
    if not 0 <= limit <= len(found):
        found |= dict.fromkeys(search.newest_first(catalog, query, limit))
    nearby = library.themes_near(readings[0].sentences[0]) if readings and not found else []
    return Matches(list(found)[: None if limit < 0 else limit], strengths, nearby)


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
    if not free:
        return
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

    def showing(self, sentences: Sequence[str]) -> Places:
        """The pictures that show them all, in order of strength for the first."""
        places = matches(self._strengths[sentences[0]])
        for other in sentences[1:]:
            places = places[self._strengths[other][places] > 0]
        return places

    def nearest(self, sentence: str, count: int) -> Places:
        strengths = self._strengths[sentence]
        places = np.argpartition(-strengths, min(count, len(strengths) - 1))[:count]
        return places[np.argsort(-strengths[places], kind="stable")]

    def by_lead(self, sentence: str, places: Places) -> dict[int, float]:
        """These pictures' leads, each with the strength of the first that stands for it."""
        picture_ids = self._ids[places].tolist()
        leads, found = search.leads_of_copies(self._catalog, picture_ids), dict[int, float]()
        for picture_id, strength in zip(picture_ids, self._strengths[sentence][places].tolist(), strict=True):
            found.setdefault(leads.get(picture_id, picture_id), strength)
        return found

    def passing(self, sentence: str, places: Places, query: Query, limit: int) -> dict[int, float]:
        """As `by_lead`, for those that the query lets through. It may stop once it has the first `limit`."""
        passing, size = dict[int, float](), _FIRST_CHECKED
        while len(places) and not 0 <= limit <= len(passing):
            leads = self.by_lead(sentence, places[:size])
            for lead_id in search.newest_first(self._catalog, replace(query, among=leads), -1):
                passing.setdefault(lead_id, leads[lead_id])
            places, size = places[size:], 2 * size
        return passing

    def themes_near(self, sentence: str) -> list[str]:
        """What the nearest pictures show, where none shows the sentence."""
        places = self.nearest(sentence, _HINTED)
        near = self._ids[places[self._strengths[sentence][places] > _NEAR]].tolist()
        if len(near) < _HINTED / 2 or len(self.showing([sentence])):
            return []
        return themes_of(list(word_embeddings.load(self._catalog, near).values()))
