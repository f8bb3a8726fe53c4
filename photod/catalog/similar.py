"""What the pairs say of the members of similar groups."""

from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog, listed


def best_score(catalog: Catalog, a: int, b: int) -> float:
    """Return the highest score of a pair between two pictures or their copies: 1 where the user called them alike."""
    ours, theirs = (listed(copies_of(catalog, id_)) for id_ in (a, b))
    sql = """select max(iif(verdict is 'duplicate', 1, score)) from pairs left join verdicts using (a, b)
        where kind not null and (
            a in (select value from json_each(?1)) and b in (select value from json_each(?2))
            or a in (select value from json_each(?2)) and b in (select value from json_each(?1))
        )"""
    return catalog.value(sql, [ours, theirs]) or 0
