"""Photos as a search or an event lists them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from photod.catalog import search
from photod.catalog.database import Catalog


@dataclass(frozen=True)
class FoundPhoto:
    """The file that stands for a picture and its copies."""

    path: Path
    date: str | None
    date_source: str | None
    tags: list[str]
    event_id: int | None
    event: str | None
    camera: str | None
    lat: float | None
    lon: float | None
    width: int
    height: int
    sha256: str
    rotation: int
    id: int  # of the file
    duration: float | None  # of a video, in seconds
    lead_id: int
    score: float | None = None


@dataclass(frozen=True)
class FoundPhotos:
    """Photos in order. They are read as they are iterated over, so the library must still be open."""

    catalog: Catalog = field(repr=False)
    lead_ids: Sequence[int] = field(repr=False)
    scores: Mapping[int, float] = field(default_factory=dict, repr=False)
    more: bool = False  # whether a limit cut them short
    unindexed: int = 0  # pictures that could not be searched by what they show
    nearby: Sequence[str] = ()  # where words found nothing, what the nearest photos show instead

    def __len__(self) -> int:
        return len(self.lead_ids)

    def part(self, start: int, count: int) -> FoundPhotos:
        """Some of them, without reading the rest."""
        return replace(self, lead_ids=self.lead_ids[start : start + count])

    def __iter__(self) -> Iterator[FoundPhoto]:
        for row in search.results(self.catalog, self.lead_ids):
            row |= {"path": Path(row["path"]), "score": self.scores.get(row["lead_id"])}
            yield FoundPhoto(**row)
