"""What retraining learns from besides tags: known orientations, and verdicts on retakes."""

import json
from collections.abc import Iterable

from photod.catalog.database import Catalog
from photod.catalog.paths import restored_text

# A rotation that photod detected and wrote into a file looks like the camera's or the user's word, but is a guess.
_GUESSED = """sha256 in (
    select new_sha256 from rewrites
    where old_sha256 not in (select sha256 from user_rotations join pictures on id = picture_id)
)"""
_BY_CAMERA = f"""json_extract(metadata, '$.camera_oriented') and not {_GUESSED}
    and not exists (select 1 from user_rotations where picture_id = p.id)"""
_PATH = "(select min(path) from files where picture_id = p.id and status = 'present')"


def known_upright(catalog: Catalog, by_user: int, by_camera: int) -> list[tuple[int, str, str, int]]:
    """Id, hash, a path and the turn that sets it upright, of the newest pictures whose orientation is known."""
    rows = catalog.run(
        f"""select * from (
            select p.id, sha256, {_PATH} as path, degrees from user_rotations cross join pictures p on p.id = picture_id
            where path not null and (degrees or not {_GUESSED}) and not exists (
                select 1 from pairs cross join user_rotations u on u.picture_id = a where b = p.id and kind = 'copy'
                    and exists (select 1 from files where picture_id = a and status = 'present')
            ) order by p.id desc limit ?
        ) union all select * from (
            select p.id, sha256, {_PATH} as path, 0 from pictures p
            where {_BY_CAMERA} and path not null order by p.id desc limit ?
        )""",
        [by_user, by_camera],
    )
    return [(id_, sha256, restored_text(path), degrees) for id_, sha256, path, degrees in rows]


def layouts(catalog: Catalog, origin: str) -> list[tuple[int, int, int, bytes]]:
    """Picture id, the turn at which it was looked at, the turn that sets it upright, and the layout."""
    rows = catalog.run(
        f"""select p.id, l.degrees, coalesce(u.degrees, 0), layout from layouts l
        cross join pictures p on p.id = l.picture_id left join user_rotations u on u.picture_id = p.id
        where origin = ? and (u.degrees is not null or {_BY_CAMERA}) order by p.id, l.degrees""",
        [origin],
    )
    return [(id_, degrees, upright, layout) for id_, degrees, upright, layout in rows]


def keep_layouts(catalog: Catalog, origin: str, fresh: Iterable[tuple[int, int, bytes]], most: int) -> None:
    """Beyond `most`, the oldest go, and those of the user's corrections last."""
    with catalog.transaction():
        catalog.run("delete from layouts where origin != ?", [origin])
        sql = "insert or replace into layouts values (?, ?, ?, ?)"
        catalog.run_many(sql, ((picture_id, degrees, origin, layout) for picture_id, degrees, layout in fresh))
        catalog.run(
            """delete from layouts where rowid not in (
                select rowid from layouts
                order by picture_id in (select picture_id from user_rotations) desc, picture_id desc limit ?
            )""",
            [most],
        )


def judged_pairs(catalog: Catalog, measure_count: int, most: int) -> list[tuple[int, int, list[float], bool]]:
    """The pairs that the retake classifier was asked about, and whether the user found them alike."""
    rows = catalog.run(
        """select a, b, measures, verdict != 'different' from verdicts cross join pairs using (a, b)
        where json_array_length(measures) = ? order by b desc, a limit ?""",
        [measure_count, most],
    )
    return [(a, b, json.loads(measures), bool(alike)) for a, b, measures, alike in rows]
