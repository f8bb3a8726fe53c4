"""What EXIF and TIFF tags say, whether they stand in a directory or are echoed in XMP."""

import math
import re
from collections.abc import Iterator, Mapping

from PIL.ExifTags import GPSTAGS, TAGS

from photod.media.parts.part import Content, Fact, Part, comment_parts, fact, field_key, is_padding, text_parts
from photod.media.values import decoded, degrees, iso_date, position, tidy

type TagValue = str | bytes | tuple[float, ...]

# How the picture is laid out and coded, what it was last saved with, and padding.
_WORTHLESS = frozenset(
    """NewSubfileType SubfileType ImageWidth ImageLength BitsPerSample Compression PhotometricInterpretation
    Thresholding FillOrder StripOffsets SamplesPerPixel RowsPerStrip StripByteCounts MinSampleValue MaxSampleValue
    XResolution YResolution ResolutionUnit PlanarConfiguration T4Options T6Options PageNumber TransferFunction Predictor
    WhitePoint PrimaryChromaticities ColorMap TileWidth TileLength TileOffsets TileByteCounts ExtraSamples SampleFormat
    SMinSampleValue SMaxSampleValue InkSet JPEGTables JPEGProc JpegIFOffset JpegIFByteCount JpegRestartInterval
    JpegQTables JpegDCTables JpegACTables YCbCrCoefficients YCbCrSubSampling YCbCrPositioning ReferenceBlackWhite
    InterColorProfile ColorSpace Gamma ExifVersion FlashPixVersion ComponentsConfiguration CompressedBitsPerPixel
    ExifImageWidth ExifImageHeight RelatedImageWidth RelatedImageLength RelatedImageFileFormat InteropIndex 0x0002
    GPSVersionID Software ProcessingSoftware SubsecTime 0xea1c 0xea1d 0x0301 0x0303 0x5110 0x5111 0x5112
    """.split()  # noqa: SIM905
)
# What the standard takes an absent tag to mean. Converters fill these in.
_DEFAULTS = {"SceneCaptureType": "0", "CustomRendered": "0", "LightSource": "0", "FileSource": "3", "SceneType": "1"}
_DEFAULTS |= {"ExposureProgram": "0", "MeteringMode": "0", "RatingPercent": "0", "GPSMapDatum": "WGS-84"}
_FACTS = {"ImageDescription": Fact.CAPTION, "Artist": Fact.AUTHOR, "Copyright": Fact.COPYRIGHT, "Rating": Fact.RATING}
_WINDOWS_FACTS = {"XPTitle": Fact.TITLE, "XPComment": Fact.CAPTION, "XPSubject": Fact.CAPTION}
_WINDOWS_LISTS = {"XPKeywords": Fact.KEYWORD, "XPAuthor": Fact.AUTHOR}
_FIRST_EXIF_TAG, _LAST_PLAIN_XMP_TAG = 0x829A, 0xA40C
# XMP has these as structures, lists or parts of a date.
_NOT_PLAIN_IN_XMP = ("Flash", "ISOSpeedRatings", "SubsecTimeOriginal", "SubsecTimeDigitized", "GPSDateStamp")
_OF_THE_POSITION = ("GPSLatitude", "GPSLongitude", "GPSAltitude")  # fields only where they are malformed
_PORTABLE = {name for tag, name in TAGS.items() if _FIRST_EXIF_TAG <= tag <= _LAST_PLAIN_XMP_TAG}
_PORTABLE = (_PORTABLE | {*GPSTAGS.values(), "Make", "Model"}) - {*_NOT_PLAIN_IN_XMP, *_OF_THE_POSITION}
_GENERATED_ID = re.compile(r"[0-9a-f]{32}")  # as Google Photos and Picasa add to what they save
_LONGEST_LIST = 16
ORIENTATION = "tiff:Orientation"


def tag_name(tag: int, in_gps: bool = False) -> str:
    return (GPSTAGS if in_gps else TAGS).get(tag) or f"{'GPS ' if in_gps else ''}{tag:#06x}"


def tag_parts(values: Mapping[str, TagValue]) -> Iterator[Part]:
    """The parts among one picture's tags, which are given by name."""
    tags = dict(values)
    yield from _dates(tags)
    yield from _place(tags)
    if _text(tags.get("Rating")).strip("0"):
        tags.pop("RatingPercent", None)
    for name, value in tags.items():
        if name in _FACTS:
            for text in _text(value).split("\0"):
                yield from text_parts(_FACTS[name], text)
        elif name in _WINDOWS_FACTS:
            yield from text_parts(_WINDOWS_FACTS[name], _windows_text(value))
        elif name in _WINDOWS_LISTS:
            for text in _windows_text(value).split(";"):
                yield from text_parts(_WINDOWS_LISTS[name], text)
        elif name == "UserComment":
            yield from comment_parts(_user_comment(value))
        elif name == "Orientation":
            yield Part(ORIENTATION, _text(value), "its rotation")
        elif name not in _WORTHLESS and not (name == "ImageUniqueID" and _GENERATED_ID.fullmatch(_text(value))):
            yield from _field(name, value)


def _field(name: str, value: TagValue) -> Iterator[Part]:
    is_camera = name in ("Make", "Model")
    key = field_key(("tiff:" if is_camera else "exif:") + name)
    shown = "the camera's name" if is_camera else f"the tag {name}"
    if isinstance(value, bytes) and len(value) > 1:
        if not is_padding(value):
            yield Part(key, Content.of(value), shown)
    elif isinstance(value, tuple) and len(value) > _LONGEST_LIST:
        yield Part(key, Content.of(repr(value).encode()), shown)
    else:
        text = _text(value).partition("\0")[0].strip() if is_camera else _text(value)
        if text and text != _DEFAULTS.get(name):
            yield Part(key, text, shown, portable=name in _PORTABLE and (isinstance(value, str) or len(value) == 1))


def _text(value: TagValue | None) -> str:
    """Fractions to four digits, since programs write them with other denominators."""
    if isinstance(value, bytes) and len(value) != 1:
        value = decoded(value)
    if isinstance(value, str):
        return value.strip("\0 \t\r\n")
    return " ".join(str(int(number)) if number % 1 == 0 else f"{number:.4g}" for number in value or ())


def _windows_text(value: TagValue) -> str:
    return value.decode("utf-16-le", "replace") if isinstance(value, bytes) else _text(value)


def _user_comment(value: TagValue) -> str:
    if not isinstance(value, bytes):
        return _text(value).removeprefix("ASCII\0")
    encoding, text = value[:8], value[8:]
    if encoding.upper().startswith(b"UNICODE"):  # in either byte order, whatever the file's
        return text.decode("utf-16-be" if text[::2].count(0) > text[1::2].count(0) else "utf-16", "replace")
    is_declared = encoding.startswith((b"ASCII", b"JIS")) or is_padding(encoding)
    return "" if is_padding(text if is_declared else value) else decoded(text if is_declared else value)


def _dates(tags: dict[str, TagValue]) -> Iterator[Part]:
    taken, digitized, saved = (_text(tags.pop(f"DateTime{end}", None)) for end in ("Original", "Digitized", ""))
    zones = [_text(tags.pop(f"OffsetTime{end}", None)).strip(" :") for end in ("Original", "Digitized", "")]
    has_date = iso_date(taken) or iso_date(digitized)
    if saved == taken and not zones[0]:
        zones[0] = zones[2]
    yield from text_parts(Fact.DATE, taken and taken + zones[0])
    yield from text_parts(Fact.OTHER_DATE if iso_date(taken) else Fact.DATE, digitized and digitized + zones[1])
    # The time of the last saving is worthless, unless it is all the date that a camera or scanner gave.
    if not has_date and ("Model" in tags or "Software" not in tags):
        yield from text_parts(Fact.DATE, saved and saved + zones[2])


def _place(tags: dict[str, TagValue]) -> Iterator[Part]:
    angles = []
    for name in ("GPSLatitude", "GPSLongitude"):
        side = tidy(_text(tags.pop(f"{name}Ref", None))) or ""
        value = tags.pop(name) if isinstance(tags.get(name), tuple) else ()
        angles.append(degrees(value, side[:1]) if isinstance(value, tuple) else math.nan)
    if fix := position(*angles):
        yield fact(Fact.POSITION, fix)
    elif any(angles):
        yield Part("position out of range", repr(angles), "its GPS position")
    is_below_sea = _text(tags.pop("GPSAltitudeRef", None)) in ("1", "\1")
    if isinstance(altitude := tags.get("GPSAltitude"), tuple) and len(altitude) == 1:
        del tags["GPSAltitude"]
        if altitude[0] and math.isfinite(altitude[0]):
            yield fact(Fact.ALTITUDE, -altitude[0] if is_below_sea else altitude[0])
