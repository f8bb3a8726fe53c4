"""Noticing that sidecars have come, gone or changed, so that their photos are looked at again."""

import os
import zlib
from collections.abc import Mapping, Sequence

from photod.catalog.database import Catalog
from photod.catalog.paths import span, stored

_OWE = "insert into pending select 'sidecar', picture_id from files where {} on conflict do nothing"


def surveyed(catalog: Catalog, folder: str, sidecars: Mapping[str, os.stat_result]) -> None:
    """One checksum stands for all of a folder's sidecars, which keeps rescans quick and the catalog small."""
    listing = "".join(f"{path}{stat.st_size},{stat.st_mtime_ns}" for path, stat in sidecars.items())
    checksum, prefix = zlib.crc32(os.fsencode(listing)), span(folder)[0]
    if checksum != (catalog.value("select checksum from sidecar_folders where path = ?", [prefix]) or 0):
        with catalog.transaction():
            catalog.run("insert or replace into sidecar_folders values (?, ?)", [prefix, checksum])
            catalog.run(_OWE.format("folder = ?"), [prefix])


def changed(catalog: Catalog, paths: Sequence[str]) -> None:
    """Queue the photos whose names start as these sidecars' do, up to the first dot or Takeout's counter."""
    names = (stored(path).rpartition("/") for path in paths)
    starts = {f"{folder}/{name.partition('.')[0].partition('(')[0]}" for folder, _, name in names}
    if starts:
        catalog.run_many(_OWE.format("path >= ?1 and path < ?1 || char(1114111)"), ([start] for start in starts))
