"""What the pairs say of the members of similar groups, and which pairs are owed so that a burst can be joined."""

from collections.abc import Collection, Iterable

from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog, listed

_EACH = "(select value from json_each(?1))"


def best_score(catalog: Catalog, a: int, b: int) -> float:
    """Return the highest score of a pair between two pictures or their copies: 1 where the user called them alike."""
    ours, theirs = (listed(copies_of(catalog, id_)) for id_ in (a, b))
    sql = """select max(iif(verdict is 'duplicate', 1, score)) from pairs left join verdicts using (a, b)
        where kind not null and (
            a in (select value from json_each(?1)) and b in (select value from json_each(?2))
            or a in (select value from json_each(?2)) and b in (select value from json_each(?1))
        )"""
    return catalog.value(sql, [ours, theirs]) or 0


def tried_pairs(catalog: Catalog, picture_ids: Collection[int]) -> set[tuple[int, int]]:
    """Return the pairs among these pictures that joining a burst need not ask about: they have an answer."""
    sql = f"""select a, b from burst_pairs where a in {_EACH} and done
        union select a, b from pairs where a in {_EACH} union select a, b from verdicts where a in {_EACH}"""
    return {(a, b) for a, b in catalog.run(sql, [listed(picture_ids)])}


def replace_owed_pairs(catalog: Catalog, picture_ids: Collection[int], pairs: Iterable[tuple[int, int]]) -> None:
    catalog.run(f"delete from burst_pairs where a in {_EACH} and not done", [listed(picture_ids)])
    catalog.run_many("insert or ignore into burst_pairs (a, b) values (?, ?)", pairs)


def owed_pairs(catalog: Catalog, limit: int) -> list[tuple[int, int, int, int]]:
    """Return the two picture ids and the two serials of each burst pair that is still to be compared."""
    sql = """select a, b, x.serial, y.serial from burst_pairs indexed by burst_pairs_owed
        join fingerprints x on x.picture_id = a join fingerprints y on y.picture_id = b where not done limit ?"""
    return [(a, b, first, second) for a, b, first, second in catalog.run(sql, [limit])]


def finish_pairs(catalog: Catalog, pairs: Iterable[tuple[int, int]]) -> None:
    # A regrouping may have withdrawn the row meanwhile.
    rows = list(pairs)
    catalog.run_many("insert or ignore into burst_pairs (a, b) values (?, ?)", rows)
    catalog.run_many("update burst_pairs set done = 1 where a = ? and b = ?", rows)


def edited_pictures(catalog: Catalog, picture_ids: Collection[int]) -> set[int]:
    """Return those that were made from another present picture: an edit loses pixels, unless it adds a frame."""
    sql = f"""select edited from (
        select a, b, iif((x.width * x.height < y.width * y.height) = (change != 'framed'), a, b) as edited
        from pairs join pictures x on x.id = a join pictures y on y.id = b
        where a in {_EACH} and kind = 'edit' and x.width * x.height != y.width * y.height
    ) where exists (select 1 from files where picture_id = a + b - edited and status = 'present')"""
    return set(catalog.column(sql, [listed(picture_ids)]))
