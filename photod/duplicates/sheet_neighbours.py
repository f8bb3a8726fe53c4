"""Finding a picture's neighbours through the prints on sheets as well."""

from collections.abc import Collection

from photod.catalog import prints
from photod.catalog.database import Catalog
from photod.duplicates.candidates import MOST_CANDIDATES
from photod.duplicates.index import Index
from photod.duplicates.neighbours import Neighbours, Numbered
from photod.duplicates.sheets import promising_prints, with_prints


class SheetNeighbours(Neighbours):
    """A sheet with one print has that print's fingerprint. The prints that share a sheet have an index of their own."""

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._prints = Index()
        self._prints_read_to = 0  # a serial

    def candidates(self, picture_id: int, serial: int) -> list[tuple[Numbered, Numbered]]:
        found = super().candidates(picture_id, serial)
        if serial > self._prints_read_to:
            if added := prints.fingerprints_after(self._catalog, self._prints.last_serial):
                self._prints.add(added)
            self._prints_read_to = self._index.last_serial
        if self._prints.last_serial and (own := self.load([serial]).get(serial)):
            known = {other[0] for other, _ in found}
            found += [(other, own) for other in self._through_prints(own, serial) if other[0] not in known]
        relatives = prints.cut_relatives(self._catalog, picture_id) if found else set()
        return [(other, own) for other, own in found if other[0] not in relatives]

    def load(self, serials: Collection[int]) -> dict[int, Numbered]:
        found = super().load(serials)
        records = prints.load(self._catalog, (id_ for id_, _ in found.values()))
        return {serial: (id_, with_prints(each, records.get(id_, ()))) for serial, (id_, each) in found.items()}

    def _through_prints(self, own: Numbered, serial: int) -> list[Numbered]:
        picture = own[1]
        parts = picture.prints or (picture,)
        indexes = (self._prints, self._index) if len(parts) > 1 else (self._prints,)
        near = set[int]().union(
            *(index.nearest_before(each.fingerprint, serial) for index in indexes for each in parts)
        )
        others = sorted(self.load(near).values(), key=lambda other: other[1].sha256)
        stills = [other for other in others if (other[1].metadata.duration, picture.metadata.duration) == (None, None)]
        return [other for other in stills if promising_prints(picture, other[1])][: MOST_CANDIDATES * len(parts)]
