"""The slow analyser that embeds each picture for search by words. Its functions import what is heavy when called."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from photod.config import Config
from photod.progress import Progress

if TYPE_CHECKING:
    from photod.pipeline.tasks import Analyse, Setup


def is_on(config: Config) -> bool:
    """Classic features are for doing without models, so they do without this one too."""
    return config.search_by_words and config.features != "classic"


def prepare(config: Config, progress: Progress) -> None:
    from photod.features.weights import siglip_files

    siglip_files(config.model_folder)


def start(setup: Setup) -> Callable[[Analyse], list[bytes]]:
    from photod.features.description import turned
    from photod.features.siglip import PictureTower
    from photod.features.weights import siglip_files
    from photod.features.word_embedding import embeddings_to_bytes
    from photod.media.previews import Previews
    from photod.prints.outline import Outline
    from photod.prints.read import print_preview

    tower, previews = PictureTower(siglip_files(setup.model_folder)), Previews(setup.preview_cache_mb)

    def embed(task: Analyse) -> list[bytes]:
        sha256 = task.picture.sha256
        upright = [
            turned(print_preview(previews, sha256, task.path, Outline(*each.outline)), each.rotation)
            for each in task.prints
        ] or [turned(previews.pixels(sha256, task.path), task.picture.rotation)]
        return [embeddings_to_bytes(tower.embed(pixels)) for pixels in upright]

    return embed
