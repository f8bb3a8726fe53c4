"""What the user decided about a picture, which its copies and successors share."""

from photod.catalog.database import Catalog


def with_copies(catalog: Catalog, picture_id: int) -> dict[int, int]:
    """A picture and its copies, each with the clockwise turn that takes the picture to it."""
    rows = catalog.run(
        """select iif(a = :id, b, a), iif(a = :id, turn, (360 - turn) % 360) from pairs left join verdicts using (a, b)
        where (a = :id or b = :id) and kind = 'copy' and verdict is not 'different'""",
        {"id": picture_id},
    )
    return {picture_id: 0} | dict(rows)


def pass_on(catalog: Catalog, source: int, heir: int, turn: int) -> None:
    """Give the heir, which is the source turned clockwise by `turn`, each decision that it has no say of its own on."""
    catalog.run("insert into successions values (?, ?, ?)", [source, heir, turn])
