"""The network's file on this machine: downloaded, checked and converted once."""

import hashlib
import os
import tempfile
from pathlib import Path

from photod.config import cache_home
from photod.errors import PhotodError
from photod.features.description import GRID

REPOSITORY, FILE = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
GRAPH_VERSION = 2  # raise it with any change to graph.py


def network_file(model_folder: Path | None) -> Path:
    target = cache_home() / f"dinov2-small-{GRID}-v{GRAPH_VERSION}.onnx"
    if not target.exists():
        from photod.features.graph import build_graph

        graph = build_graph(_checked(model_folder / FILE if model_folder else _download()), GRID)
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            with (Path(scratch) / target.name).open("wb") as file:
                file.write(graph)
                file.flush()
                os.fsync(file.fileno())
            (Path(scratch) / target.name).replace(target)
    return target


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, FILE, revision=REVISION, token=False))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise PhotodError(
            f"cannot download the model {REPOSITORY} ({type(error).__name__}). Connect to the network once; or fetch "
            f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{FILE} elsewhere and name its folder as "
            "`model_folder` in the config; or use `--features classic`, which needs no model but is far less accurate."
        ) from error


def _checked(weights: Path) -> Path:
    try:
        with weights.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise PhotodError(f"cannot read the model {weights}: {error.strerror}") from error
    if digest != SHA256:
        raise PhotodError(f"the model {weights.resolve()} is incomplete or damaged; delete it and fetch it again")
    return weights
