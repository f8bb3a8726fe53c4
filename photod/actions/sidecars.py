"""Which XMP sidecars speak for a photo."""

from pathlib import Path

from photod.media.companions import CompanionFinder, new_xmp_sidecar

new_sidecar_for = new_xmp_sidecar


def sidecars_of(photo: Path) -> list[Path]:
    return CompanionFinder().xmp_sidecars(photo)
