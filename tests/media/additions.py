"""Ways of adding some bytes to a picture's file, as cameras and programs do, that leave the picture as it is."""

import io
import struct
import zlib

import pillow_heif
from PIL import Image, PngImagePlugin

from tests.media.files import iptc, with_segment

pillow_heif.register_heif_opener()
SUFFIXES = {"JPEG": "jpg", "PNG": "png", "WEBP": "webp", "TIFF": "tif", "HEIF": "heic", "AVIF": "avif"}
_OPTIONS = {"HEIF": {"enc_params": {"preset": "ultrafast"}}, "AVIF": {"speed": 10}, "WEBP": {"method": 0}}


def saved(image, kind, **options):
    image.copy().save(data := io.BytesIO(), kind, **_OPTIONS.get(kind, {}), **options)
    return data.getvalue()


def packet(body="", attributes=""):
    namespaces = {
        "dc": "http://purl.org/dc/elements/1.1/",
        "exif": "http://ns.adobe.com/exif/1.0/",
        "tiff": "http://ns.adobe.com/tiff/1.0/",
        "xmp": "http://ns.adobe.com/xap/1.0/",
        "new": "http://example.org/unheard-of/",
    }
    declared = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in namespaces.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="" {declared} {attributes}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


def _xmp(secret, random):
    text = secret.decode()
    languages = '<rdf:li xml:lang="x-default">Lake</rdf:li>' + f'<rdf:li xml:lang="de">{text}</rdf:li>'
    bodies = [
        f"<new:Thing>{text}</new:Thing>",
        f'<new:Thing rdf:parseType="Resource"><new:Inner new:Deep="{text}"/></new:Thing>',
        f"<dc:subject><rdf:Bag><rdf:li>{text}</rdf:li></rdf:Bag></dc:subject>",
        f"<dc:description><rdf:Alt>{languages}</rdf:Alt></dc:description>",
        f"<exif:UserComment><rdf:Alt>{languages}</rdf:Alt></exif:UserComment>",
        f"<xmp:Nickname>{text}</xmp:Nickname>",
    ]
    return packet(random.choice(bodies))


def xmp_property(image, kind, secret, random):
    xmp, text = _xmp(secret, random), PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp)
    return saved(image, kind, **{"PNG": {"pnginfo": text}, "TIFF": {"tiffinfo": {700: xmp}}}.get(kind, {"xmp": xmp}))


def exif_tag(image, kind, secret, random):
    tags = Image.Exif()
    directory, tag = random.choice([(0, 0x010D), (0, 0xC9A1), (0x8769, 0x9286), (0x8769, 0x927C), (0x8825, 0x1C)])
    (tags.get_ifd(directory) if directory else tags)[tag] = secret if directory else secret.decode()
    return saved(image, kind, exif=tags.tobytes())


def trailer(image, kind, secret, random):
    return saved(image, kind) + bytes(random.choice([0, 100])) + secret


def _segment(image, kind, secret, random):
    marker = random.choice([*range(0xE0, 0xF0), 0xFE])
    return with_segment(saved(image, kind), marker, secret)


def _late_segment(image, kind, secret, random):
    data = saved(image, kind, progressive=True)
    at = data.rindex(b"\xff\xda")
    return data[:at] + b"\xff\xe7" + struct.pack(">H", len(secret) + 2) + secret + data[at:]


def _extended_xmp(image, kind, secret, random):
    xmp, data = _xmp(secret, random), saved(image, kind)
    for start, end in ((0, 200), (200, None)):
        header = b"http://ns.adobe.com/xmp/extension/\0" + b"A" * 32 + struct.pack(">II", len(xmp), start)
        data = with_segment(data, 0xE1, header + xmp[start:end])
    return data


def _iptc_field(image, kind, secret, random):
    return with_segment(saved(image, kind), 0xED, iptc((random.choice([25, 92, 120, 200]), secret)))


def _second_picture(image, kind, secret, random):
    second = Image.frombytes("L", (len(secret), 1), secret).resize((64, 64))
    return saved(image, "MPO" if kind == "JPEG" else kind, save_all=True, append_images=[second])


def _png_chunk(image, kind, secret, random):
    name, payload = random.choice([(b"prVt", secret), (b"tEXt", b"Comment\0" + secret), (b"tEXt", b"Own\0" + secret)])
    chunk = struct.pack(">I", len(payload)) + name + payload + struct.pack(">I", zlib.crc32(name + payload))
    data = saved(image, kind)
    return data[:-12] + chunk + data[-12:]


def _riff_chunk(image, kind, secret, random):
    data = saved(image, kind, xmp=packet()) + b"NOTE" + struct.pack("<I", len(secret)) + secret
    return data[:4] + struct.pack("<I", len(data) - 8) + data[8:]


def _box(image, kind, secret, random):
    return saved(image, kind) + struct.pack(">I", len(secret) + 8) + random.choice([b"uuid", b"free", b"mdat"]) + secret


_COMMON = [xmp_property, exif_tag, trailer]
ADDITIONS = {
    "JPEG": [*_COMMON, _segment, _late_segment, _extended_xmp, _iptc_field, _second_picture],
    "PNG": [*_COMMON, _png_chunk],
    "WEBP": [*_COMMON, _riff_chunk],
    "TIFF": [*_COMMON, _second_picture],
    "HEIF": [*_COMMON, _box, _second_picture],
    "AVIF": [*_COMMON, _box],
}


def new_secret(random):
    """Bytes that occur nowhere else. They are text of even length, so that any container takes them."""
    return b"only " + random.randbytes(12).hex().encode() + b"!"
