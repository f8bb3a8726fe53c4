"""`scan`, `index`, `relocate` and `forget`: bringing the catalog into line with the disk."""

from dataclasses import dataclass

from photod.catalog import folders, pending, taught, word_embeddings
from photod.catalog.database import Catalog
from photod.config import Config
from photod.errors import InvalidArgument, PhotodError
from photod.operations.arguments import AnyPath, Paths, chosen_folders, real_path, real_paths
from photod.pipeline.analysers import active_jobs
from photod.pipeline.catch_up import catching_up, follow_up
from photod.pipeline.ingest import Pipeline
from photod.progress import Progress

_SAMPLE = 200  # files that are looked for at a new place before the catalog is changed


@dataclass(frozen=True)
class Scanned:
    analysed: int  # files whose content was new
    rotted: int  # files whose bytes have changed unnoticed; only a verifying scan finds these


@dataclass(frozen=True)
class Indexed:
    analysed: int
    left: int  # pictures whose files are out of reach
    by_words: bool  # whether search by words is on


@dataclass(frozen=True)
class Relocated:
    files: int
    differing: int  # files at the new place with new or other contents


def scan(catalog: Catalog, config: Config, named: Paths, verify: bool, progress: Progress) -> Scanned:
    for folder in real_paths(named):
        if not folder.is_dir():
            raise InvalidArgument(f"{folder} is not a folder")
    with Pipeline(catalog, config, verify) as pipeline:
        pipeline.survey(chosen_folders(named, config))
        pipeline.run(lambda counts: progress(counts["done"], counts["found"]))
    return Scanned(pipeline.counts["analysed"], pipeline.counts["rotted"])


def index(catalog: Catalog, config: Config, progress: Progress) -> Indexed:
    def owed() -> dict[str, int]:
        return {name: pending.count(catalog, name) for name in active_jobs(catalog, config)}

    before = owed()
    with Pipeline(catalog, config, slow=True) as pipeline:
        for name in before:  # even with nothing owed, as a search needs the model too
            pipeline.analysers.prepare(name, progress)
        pipeline.run(lambda counts: progress(counts["jobs"], sum(before.values())))
    if taught.libraries(catalog):
        from photod.pipeline.teaching import refresh_taught

        refresh_taught(catalog, config)
        follow_up(catalog, config)
    left = max(owed().values(), default=0)
    return Indexed(max(max(before.values(), default=0) - left, 0), left, word_embeddings.ANALYSER in before)


def relocate(catalog: Catalog, config: Config, old: AnyPath, new: AnyPath, progress: Progress) -> Relocated:
    old, new = real_path(old), real_path(new)
    if new.is_relative_to(old):
        raise InvalidArgument("the new place must not be the old one or lie inside it")
    if not (sample := folders.sample_below(catalog, old, _SAMPLE)):
        raise PhotodError(f"the catalog has no photos in {old}")
    expected = [new / path.relative_to(old) for path in sample]
    if not any(path.exists() for path in expected):
        raise PhotodError(f"the photos of {old} are not in {new}: there is no {expected[0]}, for one")
    with catching_up(catalog, config):
        count = folders.relocate(catalog, old, new)
        return Relocated(count, scan(catalog, config, new, False, progress).analysed)


def forget(catalog: Catalog, config: Config, folder: AnyPath) -> int:
    with catching_up(catalog, config):
        count = folders.forget(catalog, folder := real_path(folder))
    if not count:
        raise PhotodError(f"the catalog has no photos in {folder}")
    return count
