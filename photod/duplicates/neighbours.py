"""The pictures worth comparing with a new one: its neighbours in time, in file sequence and in the index."""

from collections import OrderedDict
from collections.abc import Collection

from photod.catalog import pairs
from photod.catalog.database import Catalog
from photod.duplicates.candidates import shortlist
from photod.duplicates.circumstances import can_stand_in
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.index import Index
from photod.features.signature import Signature

SECONDS_APART = 60  # nine retakes in ten lie within it; the index finds the rest
PICTURES_EACH_WAY = 6  # bounds the work in a burst
NUMBERS_APART = 3  # in file names, for pictures without times
STOPPED_CLOCK = 24  # this many pictures with one capture time mean that the clock was never set
_REMEMBERED = 256

Numbered = tuple[int, ComparedPicture]  # with its picture id


class Neighbours:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._index = Index()
        self._recent: OrderedDict[int, Numbered] = OrderedDict()

    def forget_paths(self) -> None:
        """To be called when files may have moved."""
        self._recent.clear()

    def candidates(self, picture_id: int, serial: int) -> list[tuple[Numbered, Numbered]]:
        if serial > self._index.last_serial:
            for batch in pairs.fingerprints_after(self._catalog, self._index.last_serial):
                self._index.add(batch)
        in_sequence = {
            *pairs.near_in_time(self._catalog, picture_id, serial, SECONDS_APART, PICTURES_EACH_WAY),
            *pairs.near_in_sequence(self._catalog, picture_id, serial, NUMBERS_APART),
        }
        known = self.load({serial} | in_sequence | self._index.nearest_earlier(serial))
        if serial not in known:
            return []
        own = known.pop(serial)
        others = {picture.sha256: (id_, picture) for id_, picture in known.values() if can_stand_in(picture, own[1])}
        beside = {known[other][1].sha256 for other in in_sequence & known.keys()}
        chosen = shortlist(own[1], [others[sha256][1] for sha256 in sorted(others)], beside) if others else []
        return [(others[picture.sha256], own) for picture in chosen]

    def load(self, serials: Collection[int]) -> dict[int, Numbered]:
        unknown = [serial for serial in serials if serial not in self._recent]
        for serial, row in pairs.stored_pictures(self._catalog, unknown, STOPPED_CLOCK).items():
            signature = Signature.from_bytes(row.summary, row.grid)
            trusted = 0 < row.sharing_its_time < STOPPED_CLOCK
            picture = ComparedPicture(
                row.sha256, row.path, row.metadata, row.rotation, signature, row.fingerprint, trusted
            )
            self._recent[serial] = (row.picture_id, picture)
        found = {serial: self._recent[serial] for serial in serials if serial in self._recent}
        while len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)
        return found
