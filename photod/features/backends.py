"""The back ends, by name."""

from pathlib import Path
from typing import Protocol

from photod.features.description import Description, Pixels
from photod.features.signature import Signature
from photod.features.weights import network_file


class Backend(Protocol):
    name: str

    def describe(self, pixels: Pixels) -> Description: ...

    def sign(self, description: Description) -> Signature: ...


def prepare_backend(name: str, model_folder: Path | None) -> None:
    """Download and convert whatever the back end lacks. Call it once, before workers open the back end."""
    if name == "network":
        network_file(model_folder)


def open_backend(name: str, model_folder: Path | None) -> Backend:
    if name == "classic":
        from photod.features.classic import Classic

        return Classic()
    from photod.features.network import Network

    return Network(network_file(model_folder))
