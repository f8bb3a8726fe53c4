"""Which features, heads and retake decision a catalog works with."""

from photod.catalog.database import Catalog
from photod.classify.model import Model
from photod.config import Config
from photod.duplicates.decide import Decision
from photod.errors import PhotodError
from photod.pipeline.tasks import Setup


def features_of(catalog: Catalog | None, config: Config) -> str:
    """A catalog keeps the features it began with, since the two kinds cannot be compared."""
    held = catalog.setting("features") if catalog else None
    if catalog and held and config.features not in (None, held):
        raise PhotodError(
            f"the catalog {catalog.path} holds {held} features and cannot take {config.features} ones; "
            f"use `--features {held}`, or start another with `--catalog`"
        )
    return held or config.features or "network"


def current_setup(catalog: Catalog | None, config: Config) -> Setup:
    features = features_of(catalog, config)
    heads, decision = _heads(features, config), Decision.shipped(features)
    return Setup(features, config.model_folder, heads.to_bytes(), decision.to_bytes(), config.preview_cache_mb)


def _heads(features: str, config: Config) -> Model:
    if config.heads is None:
        return Model.shipped(features)
    try:
        return Model.from_bytes(config.heads.read_bytes())
    except OSError as error:
        raise PhotodError(f"cannot read the heads {config.heads}: {error.strerror}") from error
