"""Files as cameras and editors write them, built byte by byte where no library writes the like."""

import io
import struct

import numpy as np
import pillow_heif
import tifffile
from PIL import Image, ImageCms

from tests.photos import exif, photo

SHOT = {"taken_at": "2024:05:01 09:00:00", "camera": "iPhone 7", "gps": (-33.5, 151.25)}


def encoded(image, kind="JPEG", **options):
    buffer = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(buffer, enc_params={"preset": "ultrafast"}, **options)
    else:
        image.save(buffer, kind, **({"speed": 10} if kind == "AVIF" else {}), **options)
    return buffer.getvalue()


def shot(kind, image=None, orientation=None):
    return encoded(image or photo("cat"), kind, exif=exif(orientation=orientation, **SHOT).tobytes())


def written(folder, data, name="photo.jpg"):
    (folder / name).write_bytes(data)
    return folder / name


def difference(pixels, image):
    """Mean error in levels against a picture of any size."""
    wanted = image.convert("RGB").resize(pixels.shape[1::-1], Image.Resampling.BOX)
    return np.abs(pixels.astype(int) - np.asarray(wanted)).mean()


def with_segment(jpeg, marker, payload):
    return jpeg[:2] + bytes([0xFF, marker]) + struct.pack(">H", len(payload) + 2) + payload + jpeg[2:]


def multi_picture(primary, second, kind):
    """`kind` is the second picture's type code: 0x010002 a preview, 0x020002 a stereo view, 0 a gain map."""
    directory = b"MPF\0MM\0*" + struct.pack(">IHHHIII", 8, 1, 0xB002, 7, 32, 26, 0)
    length = len(primary) + 4 + len(directory) + 32
    entries = struct.pack(">III4xIII4x", 0x030000, length, 0, kind, len(second), length - 10)
    return with_segment(primary, 0xE2, directory + entries) + second


def dng(image, preview=None, orientation=1):
    """A Bayer mosaic of the picture behind a thumbnail or a JPEG preview."""
    light = (np.asarray(image) / 255) ** 2.2 * 65535
    mosaic = light[..., 1].astype(np.uint16)
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    tags = [
        (50706, "B", 4, (1, 4, 0, 0)),
        (50728, "2I", 3, (1,) * 6),  # neutral white balance
        (271, "s", 0, "Acme"),
        (272, "s", 0, "One"),
        (274, "H", 1, orientation),
        (36867, "s", 0, SHOT["taken_at"]),
    ]
    buffer = io.BytesIO()
    with tifffile.TiffWriter(buffer) as file:
        first = {"subfiletype": 1, "subifds": 1, "extratags": tags, "metadata": None}
        if preview:
            strip = {"shape": (preview.height, preview.width, 3), "dtype": "uint8", "rowsperstrip": preview.height}
            file.write(iter([encoded(preview)]), compression="zlib", photometric="rgb", **strip, **first)
        else:
            file.write(np.asarray(image.resize((32, 24))), photometric="rgb", **first)
        pattern = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
        file.write(mosaic, photometric="cfa", extratags=pattern, metadata=None)
    if preview:  # tifffile has no JPEG encoder of its own, so the strip went in under another name
        buffer.seek(0)
        tifffile.TiffFile(buffer).pages[0].tags["Compression"].overwrite(7)
    return buffer.getvalue()


def profile_with_red_and_blue_swapped():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def iptc(*records):
    body = b"".join(struct.pack(">BBBH", 0x1C, 2, number, len(value)) + value for number, value in records)
    return b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(body)) + body


XMP = """<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
 xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:ps="http://ns.adobe.com/photoshop/1.0/"
 xmlns:rs="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/"
 xmp:Rating="4" tiff:Orientation="6" exif:GPSLatitude="48,30.0N" exif:GPSLongitude="2,15,0W">
<ps:DateCreated>1987-06</ps:DateCreated>
<dc:description><rdf:Alt><rdf:li xml:lang="de">Am Meer</rdf:li>
<rdf:li xml:lang="x-default">By the sea</rdf:li></rdf:Alt></dc:description>
<dc:subject><rdf:Bag><rdf:li>café</rdf:li><rdf:li>holiday</rdf:li></rdf:Bag></dc:subject>
<rs:Regions rdf:parseType="Resource"><rs:RegionList><rdf:Bag>
<rdf:li><rdf:Description rs:Name="Grandmother" rs:Type="Face"/></rdf:li>
<rdf:li rdf:parseType="Resource"><rs:Name>Uncle</rs:Name><rs:Type>Face</rs:Type></rdf:li>
<rdf:li rs:Name="Focus point" rs:Type="Focus"/>
</rdf:Bag></rs:RegionList></rs:Regions>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>""".encode()
