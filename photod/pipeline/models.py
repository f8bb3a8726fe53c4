"""Which features, heads and retake classifier a catalog works with."""

import hashlib
from dataclasses import replace

from photod.catalog import model_versions
from photod.catalog.database import Catalog
from photod.classify.model import Model
from photod.config import Config
from photod.duplicates.retake_classifier import RetakeClassifier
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


def original_setup(catalog: Catalog | None, config: Config) -> Setup:
    """With the shipped or configured models, before any retraining."""
    features = features_of(catalog, config)
    heads, retake_classifier = _heads(features, config), RetakeClassifier.shipped(features)
    return Setup(features, config.model_folder, heads.to_bytes(), retake_classifier.to_bytes(), config.preview_cache_mb)


def origin_of(original: Setup) -> str:
    """A retrained version counts only while this is unchanged, so it never hides newer models."""
    return hashlib.sha256(original.heads + original.retake_classifier).hexdigest()[:16]


def current_setup(catalog: Catalog | None, config: Config) -> Setup:
    original = original_setup(catalog, config)
    return _retrained(catalog, original) if catalog else original


def adopt_models(catalog: Catalog, config: Config) -> tuple[Setup, str | None]:
    """The current setup and its name. Where the catalog's tags came from other models, a pass is now owed."""
    original = original_setup(catalog, config)
    with catalog.transaction():
        model_versions.put_in_force(catalog, origin_of(original))
        return _retrained(catalog, original), model_versions.in_force(catalog)


def _retrained(catalog: Catalog, original: Setup) -> Setup:
    version = model_versions.active(catalog, origin_of(original))
    return replace(original, heads=version.heads, retake_classifier=version.retake_classifier) if version else original


def _heads(features: str, config: Config) -> Model:
    if config.heads is None:
        return Model.shipped(features)
    try:
        model = Model.from_bytes(config.heads.read_bytes())
    except OSError as error:
        raise PhotodError(f"cannot read the heads {config.heads}: {error.strerror}") from error
    except PhotodError as error:
        raise PhotodError(f"cannot use the heads {config.heads}: {error}") from error
    if model.backend_name != features:
        raise PhotodError(
            f"the heads {config.heads} were trained on {model.backend_name} features, but this catalog has "
            f"{features} ones; train them again with `--features {features}`, or take `heads` out of the config"
        )
    return model
