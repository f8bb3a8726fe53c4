"""Which XMP sidecars speak for a photo."""

from pathlib import Path

from photod.media.names import companions, is_photo_name, is_raw_name


def sidecars_of(photo: Path) -> list[Path]:
    """IMG_1.JPG.xmp, and IMG_1.xmp unless that is a RAW twin's."""
    beside = companions(photo)
    has_raw_twin = any(is_raw_name(path.name) for path in beside)
    return [path for path in beside if path.suffix.lower() == ".xmp" and (is_photo_name(path.stem) or not has_raw_twin)]


def new_sidecar_for(photo: Path) -> Path:
    """Lightroom looks for a RAW file's under the bare name. Others would share that, so they keep their suffix."""
    return photo.with_suffix(".xmp") if is_raw_name(photo.name) else photo.with_name(f"{photo.name}.xmp")
