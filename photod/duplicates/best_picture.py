"""Whether trashing a copy would lose any of the picture."""

import re
from math import prod

from photod.catalog import pairs
from photod.catalog.database import Catalog
from photod.catalog.groups import Member
from photod.catalog.kinds import PairKind
from photod.catalog.pairs import Better, Pair
from photod.duplicates.keeper import is_export
from photod.errors import UnreadablePhoto
from photod.media.companions import CompanionFinder
from photod.media.metadata import Metadata

_FRAME_NUMBER = re.compile(r"_?([a-z]{1,5})[_-]?(\d{4,7})(?!\d)", re.IGNORECASE)  # IMG_0420, _DSC0420, P1010420
_FRAMES_APART = 9  # as far as a bracket or a few tries from one tripod reach


class _NotACopy(Exception):
    pass


def picture_loss(
    catalog: Catalog, candidate: Member, keeper: Member, finder: CompanionFinder | None = None
) -> str | None:
    """Say why the keeper's picture cannot stand in for the candidate's, or return None if it can.

    Where the catalog has no outcome for the two, their files are compared, and the outcome is stored.
    """
    if finder and is_export(keeper, finder) and not is_export(candidate, finder):
        return "the keeper is an export of it"
    if candidate.picture.id == keeper.picture.id:
        return None
    a, b = sorted((candidate, keeper), key=lambda member: member.picture.id)
    try:
        pair = _compared(catalog, a, b)
    except _NotACopy as error:
        return f"it is not a plain copy of the keeper: {error}"
    except UnreadablePhoto as error:
        return f"it cannot be compared with the keeper: {error}"

    ours, theirs = candidate.picture.metadata, keeper.picture.metadata
    if pair.better == (Better.A if a is candidate else Better.B):
        return "its picture is better than the keeper's"
    if pair.better != Better.EQUAL and _are_named_as_neighbours(candidate, keeper):
        return "its name says that it is the frame before or after the keeper"
    if pair.better == Better.NEITHER:
        return "its picture has something that the keeper's lacks"
    if pair.better == Better.UNKNOWN:
        return None if _only_one_is_the_cameras(theirs, ours) else "it cannot be told which picture is the better"
    if pair.better == Better.EQUAL and pair.turn and (keeper.picture.rotation or not candidate.picture.rotation):
        return "it is turned another way than the keeper, and may be the upright one"
    is_same_file_retagged = pair.better == Better.EQUAL and ours.format == theirs.format
    if ours.camera_original and not theirs.camera_original and not is_same_file_retagged:
        return "it is the camera's own file"
    return None


def _are_named_as_neighbours(a: Member, b: Member) -> bool:
    """Shrinking can remove the noise that tells two frames from a tripod apart. Without times, only names are left."""
    first, second = (_FRAME_NUMBER.match(member.path.name) for member in (a, b))
    if not (first and second) or (a.picture.metadata.taken_at and b.picture.metadata.taken_at):
        return False
    return first[1].lower() == second[1].lower() and 0 < abs(int(first[2]) - int(second[2])) <= _FRAMES_APART


def _only_one_is_the_cameras(keeper: Metadata, other: Metadata) -> bool:
    """A conversion that kept the EXIF can pass for a camera's file, so it must not be the smaller as well."""
    is_as_large = prod((keeper.width, keeper.height)) >= prod((other.width, other.height))
    return keeper.camera_original and not other.camera_original and is_as_large


def _compared(catalog: Catalog, a: Member, b: Member) -> Pair:
    if a.picture.metadata.duration is not None or b.picture.metadata.duration is not None:
        raise _NotACopy("only identical videos are copies")
    stored = pairs.between(catalog, a.picture.id, b.picture.id)
    if stored and not stored.provisional:
        if stored.kind in (PairKind.EDIT, PairKind.RETAKE):
            raise _NotACopy("one is an edit" if stored.kind == PairKind.EDIT else "it is a retake")
        if stored.better:
            return stored
    pair = _compare_files(a, b)
    with catalog.transaction():
        pairs.save(catalog, pair)
    return pair


def _compare_files(a: Member, b: Member) -> Pair:
    from photod.duplicates import copies  # most pairs are stored, and need no image libraries
    from photod.duplicates.prepared_picture import PreparedPicture
    from photod.media.native import PictureFile
    from photod.media.read import read_photo

    one, other = (PictureFile.read(each.path, each.picture.sha256, each.picture.metadata) for each in (a, b))
    turn: int | None = 0
    if not one.has_coding_of(other):
        first, second = (PreparedPicture(read_photo(each.path).pixels).miniature for each in (a, b))
        turn = copies.matching_turn(one.metadata, other.metadata, first, second)
    if turn is None:
        raise _NotACopy("they do not look the same")
    # Without the scan's knowledge of content and clocks, assume whatever is stricter.
    times = {file.metadata.taken_at[:19] for file in (one, other) if file.metadata.taken_at}
    may_be_print = one.metadata.camera is None and other.metadata.camera is None
    check = copies.check_files(one, other, turn, may_be_print, two_exposures=len(times) > 1)
    if check.fault:
        raise _NotACopy(check.fault)
    change = copies.name_copy(one.metadata, other.metadata, turn)
    return Pair(a.picture.id, b.picture.id, PairKind.COPY, 1, change, turn, better=check.better)
