"""Groups of edits and retakes. The best photo takes those that it was itself paired with, so likeness never chains."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence

from photod.catalog import similar
from photod.catalog.database import Catalog
from photod.catalog.groups import Choice, Group, Member
from photod.catalog.kinds import GroupKind
from photod.duplicates.copy_groups import Copies
from photod.duplicates.ranking import Adjacency, Merits, adjacency, group_of, ranked, stars

CERTAIN = 0.85  # the score from which a retake is seldom anything else, in albums left out of training
# Against the logarithm of the side: a visible blur, or a sixth of the frame burnt out, is as bad as a third less side.
SHARPNESS, CLIPPING = 2.5, 2.5


def is_only_probable(catalog: Catalog, keeper: Member, member: Member) -> bool:
    """Tell whether a member of a similar group is too doubtful a retake of the keeper to be marked for the trash."""
    return similar.best_score(catalog, keeper.picture.id, member.picture.id) < CERTAIN


def similar_groups(
    photos: Sequence[Copies],
    alike: Iterable[tuple[int, int]],
    apart: Adjacency,
    choices: Iterable[Choice],
    edited: Collection[int],
) -> Iterator[Group]:
    """Group photos, each of which takes part as the best of its copies."""
    chosen = {choice.picture_id: choice.order for choice in choices if choice.kind == GroupKind.SIMILAR}
    best_of = {id_: photo.best.picture.id for photo in photos for id_ in photo.picture_ids}

    def between_best(pairs: Iterable[tuple[int, int]]) -> Adjacency:
        return adjacency((best_of[a], best_of[b]) for a, b in pairs if a in best_of and b in best_of)

    def merits_of(photo: Copies) -> Merits:
        choice_order = max(chosen.get(id_, 0) for id_ in photo.picture_ids)
        return merits_among_similar(photo.best, choice_order, photo.best.picture.id in edited)

    merits = ((photo.best, merits_of(photo)) for photo in photos)
    ranks = {rank[0].picture.id: rank for rank in ranked(merits)}
    for star in stars(list(ranks), between_best(alike), between_best((a, b) for a in apart for b in apart[a])):
        if len(star) > 1:
            yield group_of(GroupKind.SIMILAR, [ranks[id_] for id_ in star])


def merits_among_similar(member: Member, choice_order: int, is_edit: bool) -> Merits:
    metadata, appearance = member.picture.metadata, member.picture.appearance
    sharp = SHARPNESS * math.log(appearance.sharpness + 1e-3)
    exposed = -CLIPPING * appearance.clipped
    large = math.log(metadata.width * metadata.height) / 2
    return [
        ("you chose it", choice_order),
        ("the camera's original", metadata.camera_original),
        ("the picture before it was edited", not is_edit),
        ("the best in sharpness, exposure and size", round(sharp + exposed + large, 3)),
    ]
