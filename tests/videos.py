"""Small videos for tests, written through PyAV from real photos."""

import av
import numpy as np

from tests.photos import photo

RATE = 25
CODECS = {
    ".mp4": "mpeg4",
    ".mov": "mpeg4",
    ".3gp": "mpeg4",
    ".avi": "mpeg4",
    ".mts": "mpeg2video",
    ".mpg": "mpeg1video",
    ".mkv": "mpeg4",
    ".webm": "libvpx",
    ".wmv": "wmv2",
}


def film(path, *scenes, seconds=1.2, size=(320, 240), rotation=0, stretch=None, options=None, **tags):
    """Write a video that shows each scene (a picture, or a photo's name) in turn. Returns the path.

    `rotation` is counter-clockwise, `options` go to the muxer, and `tags` are the container's.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    stills = [np.asarray((photo(each) if isinstance(each, str) else each).resize(size)) for each in scenes or ["cat"]]
    count = round(seconds * RATE)
    with av.open(str(path), "w", container_options=options or {}) as container:
        container.metadata.update(tags)
        stream = container.add_stream(CODECS[path.suffix.lower()], RATE)
        stream.cctx.width, stream.cctx.height = size
        stream.cctx.bit_rate = 3_000_000
        if stretch:
            stream.cctx.sample_aspect_ratio = stretch
        if rotation:
            stream.set_display_rotation(rotation)
        for number in range(count):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(stills[number * len(stills) // count])))
        container.mux(stream.encode())
    return path
