"""The kinds and states that the catalog stores. Each value is the text in its column, and in the public views."""

from enum import StrEnum


class FileStatus(StrEnum):
    PRESENT = "present"
    MISSING = "missing"
    TRASHED = "trashed"


class PairKind(StrEnum):
    EXACT = "exact"
    COPY = "copy"
    EDIT = "edit"
    RETAKE = "retake"


class GroupKind(StrEnum):
    COPY = "copy"
    SIMILAR = "similar"  # edits and retakes


class UserVerdict(StrEnum):
    DUPLICATE = "duplicate"
    KEEP = "keep"  # duplicates, but all to be kept
    DIFFERENT = "different"


class TrashState(StrEnum):
    """A move is committed as under way before the disk is touched. After a kill, the disk says which way it went."""

    LEAVING = "leaving"
    TRASHED = "trashed"
    RETURNING = "returning"
    RETURNED = "returned"
    DELETING = "deleting"
    DELETED = "deleted"


class NoteOwner(StrEnum):
    PICTURE = "picture"
    EVENT = "event"
