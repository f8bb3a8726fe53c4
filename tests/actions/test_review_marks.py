"""The review's safeguards, through the Library and without a screen."""

import pytest

from photod import Library
from photod.errors import PhotodError
from tests.actions.helpers import on_disk
from tests.media.additions import packet
from tests.photos import save

SHOT = {"taken_at": "2024:05:01 09:00:00", "camera": "Q1"}
RETAKE = SHOT | {"taken_at": "2024:05:01 09:00:03"}


def _scan(library, **fields):
    library.configure("workers = 1")
    save("motorcycle", library.folder / "1.jpg", **SHOT)
    save("motorcycle again", library.folder / "2.jpg", **RETAKE | fields)
    library.scan()


def _retake(library):
    """Whether the retake starts as kept, and the warnings about it."""
    with Library.open(config=library.config) as opened, opened.review() as review:
        place = [member.path.name for member in review.marks.members].index("2.jpg")
        review.marks.pick(1 - place)
        return review.marks.is_kept(place), "; ".join(review.marks.warnings(place))


def test_a_retake_starts_as_kept_only_with_something_of_its_own(library):
    _scan(library)
    assert _retake(library) == (False, "")
    for name, content, kept, said in [
        ("2.xmp", packet(attributes='exif:DateTimeOriginal="2024-05-01T09:00:03"'), False, "goes with 2.xmp"),
        ("2.xmp", packet(attributes='dc:title="Ours"'), True, "its title in the sidecar 2.xmp"),
        ("2.CR2", b"sensor data", True, "the RAW file 2.CR2"),
        ("2.WAV", b"a few words", True, "the voice memo 2.WAV"),
    ]:
        (library.folder / name).write_bytes(content)
        is_kept, warnings = _retake(library)
        assert (is_kept, said in warnings) == (kept, True)
        (library.folder / name).unlink()
    library.run("annotate", library.folder / "2.jpg", "-m", "The better smile")
    assert _retake(library) == (True, "you have annotated it")


def test_a_similar_shot_from_another_day_or_camera_starts_as_kept(library):
    _scan(library, camera="Q2")
    library.run("annotate", library.folder / "2.jpg", "--date", "2024-05-02")
    is_kept, warnings = _retake(library)
    assert is_kept
    assert "another day, 2024-05-02; it is from another camera, Q2" in warnings


def test_no_retake_goes_unseen_and_the_keeper_cannot_be_marked(library):
    _scan(library)
    with Library.open(config=library.config) as opened, opened.review() as review:
        with pytest.raises(PhotodError, match="not been shown"):
            review.accept()
        with pytest.raises(PhotodError, match="the keeper"):
            review.marks.mark(0, keep=False)
        review.marks.seen.update([0, 1])
        assert review.accept().result().files == 1
        assert review.marks is None
        assert review.undo().problems == ()
        assert review.position == (1, 1)
    assert len(on_disk(library)) == 2
