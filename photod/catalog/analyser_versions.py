"""Which version of each analyser made the stored results, and setting aside those of another."""

from collections.abc import Iterable

from photod.catalog.database import Catalog


def stored(catalog: Catalog) -> dict[str, str]:
    return dict(catalog.run("select name, version from analysers"))


def replace(catalog: Catalog, name: str, version: str, tables: Iterable[str]) -> None:
    """Record a new version, and empty the tables that hold the old one's results."""
    catalog.run("insert or replace into analysers values (?, ?)", [name, version])
    for table in tables:
        catalog.run(f"delete from {table}")


def clear_taught_rules(catalog: Catalog) -> None:
    """Rules are made of the old vectors. Their examples stay, and they are learned again after the backfill."""
    catalog.run("update taught_tags set rule = x'', library = 0")


def clear_indexed_rules(catalog: Catalog) -> None:
    """As `clear_taught_rules`, for those that use word embeddings."""
    catalog.run("update taught_tags set rule = x'', library = 0, indexed = 0 where indexed")


def reopen_pairs(catalog: Catalog) -> None:
    """Each pair stands until its files have been compared again, but its measures go at once."""
    catalog.run("update pairs set provisional = 1, measures = '[]'")
    catalog.run("delete from burst_pairs")
