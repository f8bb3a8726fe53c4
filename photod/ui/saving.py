"""Saving a picture that a command has drawn."""

from pathlib import Path

from PIL import Image

from photod.errors import PhotodError


def save_picture(image: Image.Image, path: Path) -> None:
    """Never over an existing file: a slip on the command line could name a photo."""
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise PhotodError(f"{path} must end in .png, .jpg or .webp")
    try:
        with path.open("xb") as file:
            image.save(file)
    except FileExistsError as error:
        raise PhotodError(f"{path} exists already; name a new file") from error
