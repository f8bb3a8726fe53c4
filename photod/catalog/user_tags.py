"""The tags that the user gave or took away."""

from collections.abc import Sequence

from photod.catalog.database import Catalog


def names(catalog: Catalog) -> list[str]:
    return catalog.column("select distinct tag from user_tags union select tag from taught_tags")


def said(catalog: Catalog, picture_id: int) -> dict[str, bool]:
    rows = catalog.run("select tag, present from user_tags where picture_id = ?", [picture_id])
    return {tag: bool(present) for tag, present in rows}


def say(catalog: Catalog, picture_id: int, tags: dict[str, bool]) -> None:
    """Make this all that the user has said of the picture."""
    before = said(catalog, picture_id)
    stale, fresh = before.items() - tags.items(), tags.items() - before.items()
    catalog.run_many("delete from user_tags where picture_id = ? and tag = ?", ((picture_id, tag) for tag, _ in stale))
    catalog.run_many("insert into user_tags values (?, ?, ?)", ((picture_id, *item) for item in sorted(fresh)))


def samples(catalog: Catalog, tags: Sequence[str], most: int) -> dict[int, dict[str, bool]]:
    """What was said of the `most` newest pictures for each of these tags and each answer. Copies count once."""
    sql = """select picture_id from user_tags u cross join grids using (picture_id) where tag = ?1 and present = ?2
        and not exists (
            select 1 from pairs cross join user_tags v on v.picture_id = a and v.tag = ?1 and v.present = ?2
            where b = u.picture_id and kind = 'copy'
        ) order by picture_id desc limit ?3"""
    chosen = {id_ for tag in tags for present in (0, 1) for id_ in catalog.column(sql, [tag, present, most])}
    return {picture_id: said(catalog, picture_id) for picture_id in sorted(chosen)}
