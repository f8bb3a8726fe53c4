"""The models' files on this machine: downloaded, checked and converted once."""

import fcntl
import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from photod.config import cache_home
from photod.errors import PhotodError
from photod.features.description import GRID
from photod.own_files import replacing

log = logging.getLogger(__name__)

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.model"
DINOV2_VERSION = 2  # raise these with any change to what dinov2_graph.py and siglip_graph.py write
SIGLIP_VERSION = 2


@dataclass(frozen=True)
class PublishedModel:
    repository: str
    revision: str
    digests: Mapping[str, str]  # the SHA-256 of each file
    way_round: str  # how to do without it

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    def file(self, name: str, folder: Path | None) -> Path:
        """One of its files, checked: from the folder if one is given, else downloaded with a progress bar."""
        path = folder / name if folder else self._download(name)
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise PhotodError(
                f"cannot read the model {path}: {error.strerror}. Fetch {self._address(name)} and put it there; "
                f"or {self.way_round}."
            ) from error
        if digest != self.digests[name]:
            raise PhotodError(f"the model {path.resolve()} is incomplete or damaged; delete it and fetch it again")
        return path

    def _address(self, name: str) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{name}"

    def _download(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.repository, name, revision=self.revision, token=False))
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise PhotodError(
                f"cannot download the model {self.repository} ({type(error).__name__}). Connect to the network once; "
                f"or fetch {self._address(name)} elsewhere and put it in a folder {self.name} inside the config's "
                f"`model_folder`; or {self.way_round}."
            ) from error


DINOV2 = PublishedModel(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    {WEIGHTS: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
    "use `--features classic`, which needs no model but is far less accurate",
)
SIGLIP = PublishedModel(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    {
        WEIGHTS: "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        TOKENIZER: "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
    },
    "set `search_by_words = false`, and search names, tags and notes alone",
)


def network_file(model_folder: Path | None) -> Path:
    """DINOv2's graph, downloaded and converted if it is not there yet."""
    target = cache_home() / f"{DINOV2.name}-{GRID}-v{DINOV2_VERSION}.onnx"
    if not target.exists():
        from photod.features.dinov2_graph import write_graph

        if model_folder and (model_folder / DINOV2.name).is_dir():
            model_folder /= DINOV2.name
        weights = DINOV2.file(WEIGHTS, model_folder)
        with _converting(), replacing(target) as file:
            write_graph(weights, file, GRID)
    return target


@dataclass(frozen=True)
class SiglipFiles:
    """Where the converted SigLIP 2 is, or will be."""

    pictures: Path
    text: Path
    tokens: Path
    tokenizer: Path

    @classmethod
    def in_cache(cls) -> SiglipFiles:
        folder = cache_home() / f"{SIGLIP.name}-v{SIGLIP_VERSION}"
        return cls(folder / "pictures.onnx", folder / "text.onnx", folder / "tokens.bin", folder / TOKENIZER)

    @property
    def ready(self) -> bool:
        return all(path.exists() for path in vars(self).values())


def siglip_files(model_folder: Path | None) -> SiglipFiles:
    """SigLIP 2's files, downloaded and converted if they are not there yet."""
    files = SiglipFiles.in_cache()
    if not files.ready:
        log.info("preparing the model for search by words (%s, 1.5 GB); this is done once", SIGLIP.name)
        folder = model_folder / SIGLIP.name if model_folder else None
        tokenizer, weights = SIGLIP.file(TOKENIZER, folder), SIGLIP.file(WEIGHTS, folder)
        with _converting():
            if not files.ready:
                _convert_siglip(weights, tokenizer, files)
    return files


def _convert_siglip(weights_path: Path, tokenizer: Path, files: SiglipFiles) -> None:
    from photod.features.graph import Graph, Weights
    from photod.features.siglip_graph import write_picture_tower, write_text_tower, write_token_table

    weights = Weights(weights_path)
    for target, write in ((files.pictures, write_picture_tower), (files.text, write_text_tower)):
        beside = target.with_suffix(".weights")
        with replacing(target) as file, replacing(beside) as constants:
            write(weights, Graph(file, (beside.name, constants)))
    with replacing(files.tokens) as file:
        write_token_table(weights, file)
    with replacing(files.tokenizer) as file:
        file.write(tokenizer.read_bytes())


@contextmanager
def _converting() -> Iterator[None]:
    """One process converts at a time."""
    cache_home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with (cache_home() / "converting.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            yield
        except OSError as error:
            raise PhotodError(f"cannot write the converted model to {cache_home()}: {error.strerror}") from error
