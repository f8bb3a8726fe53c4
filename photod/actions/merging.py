"""Carrying a copy's facts over to its keeper's XMP sidecar."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from photod.actions import xmp_writer
from photod.catalog.files import FileStat, stat_file
from photod.media.companions import CompanionFinder, new_xmp_sidecar
from photod.media.limits import MAX_XMP_BYTES
from photod.media.names import is_raw_name
from photod.media.parts.part import Fact, Part, missing
from photod.media.parts.xmp import xmp_parts
from photod.organize.zones import local_time

_LISTS = (Fact.KEYWORD, Fact.KEYWORD_PATH, Fact.PERSON, Fact.AUTHOR)
_LINES = (Fact.CAPTION, Fact.TITLE)


class CannotMerge(Exception):
    """The keeper's sidecar cannot be written. The message says why."""


@dataclass(frozen=True)
class Merge:
    """A change to the keeper's sidecar, not yet made."""

    sidecar: Path
    seen: FileStat | None  # None if there is no such file yet
    old: bytes
    new: bytes
    carried: tuple[Part, ...]
    conflicting: tuple[Part, ...]  # the keeper says otherwise


def plan_merge(
    finder: CompanionFinder, keeper: Path, lacking: Sequence[Part], ours: Sequence[Part], theirs: Sequence[Part]
) -> Merge:
    """Work out how much of `lacking` the sidecar can take. `ours` and `theirs` are all the two photos' parts."""
    our_parts, their_parts = _by_key(ours), _by_key(theirs)
    properties: dict[str, str | Sequence[str]] = {}
    conflicts = set()
    position = next((part.value for part in (*theirs, *ours) if part.key == Fact.POSITION), None)
    for key in dict.fromkeys(part.key for part in lacking if part.portable):
        if key in _LISTS:  # other programs take a sidecar's list in place of the file's, so it must be whole
            properties[key] = [str(part.value) for part in (*their_parts[key], *our_parts[key])]
        elif missing(their_parts[key], our_parts[key]) or _would_overrule_date(key, our_parts, their_parts):
            conflicts.add(key)
        elif key in _LINES:
            properties[key] = "\n".join(dict.fromkeys(str(part.value) for part in our_parts[key]))
        elif fullest := [part for part in our_parts[key] if not missing(our_parts[key], [part])]:
            properties |= _properties(key, fullest[0].value, position)
        else:
            conflicts.add(key)

    sidecar = _sidecar_for(finder, keeper)
    seen = stat_file(sidecar)
    old = _read(sidecar, seen)
    new = xmp_writer.merged(old or xmp_writer.EMPTY, properties)
    written = list(xmp_parts(new))
    if missing(xmp_parts(old), written):
        raise CannotMerge(f"{sidecar.name} cannot be added to without loss")
    left = set(missing(lacking, written))
    carried = tuple(part for part in lacking if part not in left)
    return Merge(sidecar, seen, old, new, carried, tuple(part for part in lacking if part.key in conflicts))


def _by_key(parts: Sequence[Part]) -> dict[str, list[Part]]:
    found = defaultdict(list)
    for part in parts:
        found[part.key].append(part)
    return found


def _would_overrule_date(key: str, ours: dict[str, list[Part]], theirs: dict[str, list[Part]]) -> bool:
    """Programs take either of a sidecar's dates over both of the file's."""
    if key == Fact.OTHER_DATE:
        return bool(theirs[Fact.DATE])
    return key == Fact.DATE and not theirs[key] and bool(missing(theirs[Fact.OTHER_DATE], ours[key]))


def _properties(key: str, value: Any, position: Any) -> dict[str, str]:
    if key == Fact.POSITION:
        return xmp_writer.position_properties(*value)
    if key == Fact.ALTITUDE:
        return {key: f"{round(abs(value) * 100)}/100", "exif:GPSAltitudeRef": str(int(value < 0))}
    if key == Fact.DATE and value.endswith("Z"):  # Takeout gives no zone
        return {key: local_time(value, position)}
    whole, point, decimals = value.partition(".")
    if key.startswith("exif:") and point and whole.lstrip("-").isdecimal() and decimals.isdecimal():
        return {key: f"{int(whole + decimals)}/{10 ** len(decimals)}"}
    return {key: value}


def _sidecar_for(finder: CompanionFinder, keeper: Path) -> Path:
    """The keeper's own sidecar or a new one, and never one that speaks for another photo as well."""
    own = [path for path in finder.xmp_sidecars(keeper) if is_raw_name(keeper.name) or finder.owners(path) == [keeper]]
    return own[0] if own else new_xmp_sidecar(keeper)


def _read(sidecar: Path, seen: FileStat | None) -> bytes:
    if not os.access(sidecar.parent, os.W_OK):
        raise CannotMerge("the keeper's folder is read-only")
    if not os.path.lexists(sidecar):
        return b""
    if seen is None or seen.size > MAX_XMP_BYTES:
        raise CannotMerge(f"{sidecar.name} is a link, or is no sidecar")
    if not os.access(sidecar, os.R_OK | os.W_OK) or not sidecar.stat().st_mode & 0o222:
        raise CannotMerge(f"{sidecar.name} is read-only")
    return sidecar.read_bytes()
