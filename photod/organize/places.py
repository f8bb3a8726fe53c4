"""Place names: what a position is called, and where a name lies.

GeoNames gives each town a point and a population, but no outline. So a city is taken for a disc that holds its people.
"""

from functools import lru_cache

import numpy as np

from photod.catalog import places
from photod.catalog.database import Catalog
from photod.catalog.places import Place
from photod.errors import PhotodError
from photod.media.distances import Position
from photod.organize.gazetteer import Town, gazetteer
from photod.organize.words import words_of

_PEOPLE_PER_KM2 = 2500  # which makes Lisbon 8 km in radius, Paris 16 and Los Angeles 22
_WIDEST_CITY_KM = 25  # the largest cities are denser than the rest
_SUBURBS = 1.5  # they reach so many times as far as the city
_LARGER = 3  # a city has at least so many times the people of a town that it takes in
_DISTRICT_KM = 1.5  # the nearest named point of a city says little when it is further off
_TOWN_KM = 25  # further from a town, a photo has only its region and country
_COUNTRY_KM = 200  # further still, it was taken at sea or in a wilderness, and has no place name
_DECIMALS = 3  # positions within about 100 m share a look-up
_OTHER_COUNTRY_NAMES = {
    "United States": ["USA", "United States of America"],
    "United Kingdom": ["UK", "Britain", "Great Britain"],
    "The Netherlands": ["Netherlands", "Holland"],
    "Czechia": ["Czech Republic"],
    "Turkey": ["Türkiye"],
    "United Arab Emirates": ["UAE"],
    "South Korea": ["Korea"],
}


def place_at(position: Position) -> Place | None:
    return _place_at((round(position[0], _DECIMALS), round(position[1], _DECIMALS)))


@lru_cache(maxsize=4096)
def _place_at(position: Position) -> Place | None:
    towns = gazetteer()
    numbers, distances = towns.around(position, _WIDEST_CITY_KM * _SUBURBS)
    if not len(numbers):
        numbers, distances = towns.around(position, _COUNTRY_KM)
    if not len(numbers):
        return None
    nearest = towns.town(numbers[distances.argmin()])
    populations = towns.populations[numbers]
    depths = distances / _radius_km(populations)  # under 1 within the disc
    reaching = np.flatnonzero((depths <= _SUBURBS) & (populations > _LARGER * nearest.population))
    larger = [(towns.town(numbers[n]), depths[n]) for n in sorted(reaching, key=lambda n: -populations[n])]
    larger = [(town, depth) for town, depth in larger if town.country == nearest.country]
    city = next((town for town, depth in larger if depth <= 1 and town.region == nearest.region), nearest)
    if distances.min() > _TOWN_KM:
        return Place(None, None, nearest.region or None, nearest.country, _names(nearest, ()))
    names = _names(nearest, (nearest, city, *(town for town, _ in larger[:1])))
    district = nearest.name if city is not nearest and distances.min() <= _DISTRICT_KM else None
    return Place(district, city.name, nearest.region or None, nearest.country, names)


def _radius_km(population: np.ndarray | int) -> np.ndarray:
    return np.sqrt(np.maximum(population, 1) / (np.pi * _PEOPLE_PER_KM2)).clip(max=_WIDEST_CITY_KM)


def _names(nearest: Town, towns: tuple[Town, ...]) -> str:
    return _spelled((*(name for town in towns for name in (town.name, *town.other_names)), *_surroundings(nearest)))


@lru_cache(maxsize=1024)
def _spelled(names: tuple[str, ...]) -> str:
    return f"|{'|'.join(sorted({words_of(name) for name in names} - {''}))}|"


def _surroundings(town: Town) -> list[str]:
    return [town.region, town.country, *_OTHER_COUNTRY_NAMES.get(town.country, ())]


def locate(catalog: Catalog, text: str) -> tuple[Position, float]:
    """The centre and the radius in kilometres of a town such as `Lisbon` or `Paris, Texas`.

    Of several with that name, the one where most photos were taken is meant, else the largest.
    """
    name, *areas = (words_of(part) for part in text[:200].split(","))
    towns = [town for town in gazetteer().called(name) if set(areas) <= set(map(words_of, _surroundings(town)))]
    visited = places.photos_by_country_and_region(catalog, name)
    if not name or not towns:
        hint = f"for a region or country, `photod search {name}`" if visited else "try a larger one nearby"
        raise PhotodError(f"no town is called '{text}'; {hint}, or give a photo or degrees like 48.858,2.294")
    town = max(towns, key=lambda town: (visited.get((town.country, town.region or None), 0), town.population))
    return town.position, float(_radius_km(town.population))
