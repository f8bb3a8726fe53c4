"""The work of a worker process: all that touches pixels."""

from functools import cache, cached_property, partial
from pathlib import Path

import cv2
import numpy as np

from photod.catalog.kinds import PairKind
from photod.catalog.pairs import Pair
from photod.catalog.pictures import PictureRecord
from photod.classify.model import Model
from photod.duplicates import sheets
from photod.duplicates.appearance import appearance_of
from photod.duplicates.cells import subject_of
from photod.duplicates.compare import Judge
from photod.duplicates.describing import features_of_photo
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.errors import UnreadablePhoto
from photod.features.backends import Backend, open_backend
from photod.media.digest import sha256_of
from photod.media.pixels import Pixels
from photod.media.previews import Previews
from photod.media.read import Photo, read_photo
from photod.pipeline.analysers import jobs
from photod.pipeline.tasks import Analyse, Compare, Failure, Read, Setup, Task
from photod.prints.outline import Outline
from photod.prints.read import print_hash, read_prints


class Worker:
    """Loads each model when a task first needs it."""

    def __init__(self, setup: Setup) -> None:
        cv2.setNumThreads(1)
        self._setup = setup
        self.previews = Previews(setup.preview_cache_mb)
        self._analyser = cache(lambda name: jobs()[name].start(setup))

    @cached_property
    def backend(self) -> Backend:
        return open_backend(self._setup.features, self._setup.model_folder)

    @cached_property
    def model(self) -> Model:
        return Model.from_bytes(self._setup.heads)

    @cached_property
    def judge(self) -> Judge:
        classifier = RetakeClassifier.from_bytes(self._setup.retake_classifier)
        return Judge(self.backend, self.model, classifier, partial(sheets.preview_of, self.previews))

    def __call__(self, task: Task) -> object:
        try:
            match task:
                case Read():
                    return self._read(task)
                case Compare():
                    return self._compare(task)
                case Analyse():
                    return self._analyser(task.analyser)(task)
        except UnreadablePhoto as error:
            return Failure(str(error), _is_lasting(error))

    def _read(self, task: Read) -> PictureRecord | int:
        path = Path(task.path)
        if task.known and (picture_id := task.known.get(sha256_of(path))):
            return picture_id
        return self.describe(path, task.rotation)

    def describe(self, path: Path, rotation: int | None = None) -> PictureRecord:
        photo = read_photo(path)
        return self.record_of(photo, read_prints(path, photo), rotation)

    def record_of(self, photo: Photo, prints: dict[Outline, Pixels], rotation: int | None = None) -> PictureRecord:
        self.previews.put(photo.sha256, photo.pixels)
        for outline, pixels in prints.items():
            self.previews.put(print_hash(photo.sha256, outline), pixels)
        if rotation is None and photo.metadata.duration is not None:
            rotation = 0  # a video's frame is upright as its player shows it
        features = features_of_photo(photo, prints, self.backend, self.model, rotation)
        analysis = features.analysis
        subject = subject_of(analysis.signature, self.model.regions(analysis.signature)["people"])
        side = max(photo.metadata.width, photo.metadata.height)
        appearance = appearance_of(photo.pixels, np.rot90(subject, analysis.rotation // 90), side)
        return PictureRecord(
            photo.sha256,
            photo.metadata,
            appearance,
            analysis.rotation,
            round(float(analysis.rotation_confidence), 3) if rotation is None else None,
            analysis.signature.summary_bytes(),
            analysis.signature.grid_bytes(),
            features.fingerprint,
            analysis.tags,
            features.prints,
        )

    def _compare(self, task: Compare) -> Pair:
        try:
            verdict = sheets.compare(self.judge, *task.pictures)
        except UnreadablePhoto as error:
            return Pair(*task.picture_ids, None, provisional=not _is_lasting(error))
        # Only the check for a copy needs the files, and it falls back to `edit` without them.
        provisional = verdict.kind == PairKind.EDIT and not all(picture.path.is_file() for picture in task.pictures)
        a, b = task.picture_ids
        return Pair(
            a,
            b,
            verdict.kind,
            verdict.score,
            verdict.change,
            verdict.turn,
            verdict.measures,
            provisional,
            verdict.better,
        )


def _is_lasting(error: UnreadablePhoto) -> bool:
    """A fault of the bytes, and not of the disk or the permissions."""
    return getattr(error.__cause__, "errno", None) is None
