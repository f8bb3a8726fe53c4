"""What can be told from the names that cameras, scanners and editors leave in a file."""

import re
from datetime import datetime

from PIL.ExifTags import Base

from photod.media.exif import Exif
from photod.media.values import iso_date

_COMPANY_WORDS = re.compile(
    r"\b(corporation|corp|company|co|ltd|inc|ag|ab|gmbh|imaging|optical|electric|electronics|computer|techwin"
    r"|eastman|seiko|camera)\b[.,]*",
    re.IGNORECASE,
)
_PHONES = re.compile(
    r"^(apple|google|huawei|honor|xiaomi|redmi|oneplus|oppo|vivo|realme|motorola|lge?|htc|hmd|nothing|fairphone|asus)\b"
    r"|\b(iphone|ipad|pixel|nexus|lumia|xperia|galaxy|sm-|gt-[in])",
    re.IGNORECASE,
)
_SENSING_LINES = re.compile(
    r"\bEOS\b|NIKON (D[2-9]|D1\d|Z)|PowerShot (G|S\d|SD)|IXUS|\b(ILC[AE]|NEX|SLT|DSLR)-|PENTAX K", re.IGNORECASE
)
_SCANNERS = re.compile(
    r"scan|perfection|noritsu|frontier|\bSP-?\d{3,4}$|fastfoto|plustek|opticfilm|silverfast|\blide\b|\bLS-\d"
    r"|(office|desk|laser)jet|\bMFC-|pixma|\bseries$"
    r"|\b(GT-[XSF]\d{3}|GT-\d{4}|[ED]S-\d{3,5}[A-Z]*|fi-\d{4}\w*)$|\bDCP-|\bHP ENVY"
    r"|epson (ET|XP|WF|FF|stylus|expression|workforce)|canon (M[GPXF]|T[SR])\d{3}|xerox|lexmark|brother|bizhub|doxie"
    r"|reflecta|pacific image|primefilm|microtek|mustek|\bumax\b|imacon|flextight|pakon|\bQSS|EZ Controller",
    re.IGNORECASE,
)
_EDITORS = re.compile(
    r"adobe|photoshop|lightroom|gimp|picasa|darktable|rawtherapee|capture (one|nx)|viewnx|nx studio|affinity|pixelmator"
    r"|snapseed|instagram|vsco|acd ?s|irfan|xnview|faststone|paint|magick|luminar|dxo|topaz|aperture|iphoto|quicktime"
    r"|^photos\b|photo ?(editor|viewer|gallery|professional|scape|desk)|shotwell|digikam|gthumb|silkypix|ninja|picsart",
    re.IGNORECASE,
)
# Narrow, and mostly in capitals, so that a person's "My first digital camera" or "Rome2019" is kept.
_BOILERPLATE = re.compile(
    r"([A-Z]+ ){0,3}DIGITAL (STILL )?CAMERA|[A-Z]+ (DSC|CAMERA)( picture)?|(KODAK )?Digital (Still ?)?Camera"
    r"|Minolta DSC|DCIM[\\/].*|(IMG|IMAG|DSC[FN]?|DC|PICT|P)_?\d{4,}L?(\.\w{3,4})?|[Dd]efault|Exif_JPEG\w*"
    r"|Created with GIMP|cof|dav|hdr|mde|nor|ozedf|ptr|rbt|rhdr|sdr|btr|[-_. ]+"
)
_FILM_OR_PRINT_SCANNER = (b"\x01", b"\x02")  # values of FileSource
FIRST_SCANNING_YEAR = 1995  # an earlier date on a scan is one that a person gave the picture
_SENSORS_USUAL_FROM = "2012"
_SAVING_SECONDS = 120  # a camera may stamp the file a while after a long exposure


def camera_name(make: str | None, model: str | None) -> str | None:
    """`NIKON CORPORATION` and `NIKON D300` give `NIKON D300`; `Apple` and `iPhone 7` give `Apple iPhone 7`."""
    brand = " ".join(_COMPANY_WORDS.sub("", make or "").split()).strip(" ,.")
    if not model or not brand:
        return model or brand or None
    return model if brand.split()[0].lower() in model.lower() else f"{brand} {model}"


def is_phone(camera: str) -> bool:
    return bool(_PHONES.search(camera))


def is_boilerplate(caption: str, exif: Exif) -> bool:
    """Whether a caption is what a camera writes in every file, such as `OLYMPUS DIGITAL CAMERA`."""
    if caption in (exif.text(Base.Make), exif.text(Base.Model)):
        return True
    return len(caption) < 80 and bool(_BOILERPLATE.fullmatch(caption))


def is_scanner(exif: Exif, camera: str | None) -> bool:
    """Some cameras have a scanner's model number or FileSource, but a scanner has no shutter and aperture."""
    names = f"{exif.text(Base.Software)} {camera}"
    if exif.quantity(Base.ExposureTime) and exif.quantity(Base.FNumber):
        return "scan" in names.lower()
    return bool(_SCANNERS.search(names)) or exif.capture.data(Base.FileSource) in _FILM_OR_PRINT_SCANNER


def scanning_time(exif: Exif, file_made_at: str | None) -> str | None:
    """When a scanner made the file. A time on the hour, or before there were scanners, was typed by a person."""
    time = exif.digitized_at or file_made_at
    if not time and exif.taken_at and exif.taken_at[:19] == iso_date(exif.text(Base.DateTime)):
        time = exif.taken_at
    return time if time and int(time[:4]) >= FIRST_SCANNING_YEAR and time[13:19] not in ("", ":00:00") else None


def senses_orientation(exif: Exif, camera: str | None, taken_at: str | None) -> bool:
    """Whether an orientation of 1 means "upright". Scanners and cameras without a sensor write it regardless."""
    if not camera or is_scanner(exif, camera):
        return False
    if is_phone(camera) or _SENSING_LINES.search(camera):
        return True
    # The version dates the camera, which the date does not when an old camera is still in use.
    version = exif.text(Base.ExifVersion)
    return version >= "0230" if version else (taken_at or "") >= _SENSORS_USUAL_FROM


def shows_editing(exif: Exif, size: tuple[int, int], xmp_software: str | None) -> bool:
    """Whether the tags name an editor, a later saving, or another size than the picture has."""
    if _EDITORS.search(exif.text(Base.Software) or "") or _EDITORS.search(xmp_software or ""):
        return True
    recorded = {exif.capture.integer(Base.ExifImageWidth), exif.capture.integer(Base.ExifImageHeight)}
    if all(recorded) and recorded != set(size):
        return True
    taken, saved = iso_date(exif.text(Base.DateTimeOriginal)), iso_date(exif.text(Base.DateTime))
    if not taken or not saved or min(len(taken), len(saved)) < 19:
        return False
    delay = datetime.fromisoformat(saved[:19]) - datetime.fromisoformat(taken[:19])
    return delay.total_seconds() > _SAVING_SECONDS
