"""Each picture's word embedding, which features/word_embedding.py decodes."""

from collections.abc import Iterable, Iterator, Sequence

from photod.catalog import pending
from photod.catalog.database import Catalog, listed

ANALYSER = "words"
_RUN = 512  # pictures whose embeddings, as floats, fit in the processor's cache


def save(catalog: Catalog, picture_id: int, embeddings: Sequence[bytes]) -> None:
    """The picture's one embedding, or one for each print on a sheet."""
    catalog.run("insert or replace into word_embeddings values (?, ?)", [picture_id, embeddings[0]])
    catalog.run_many(
        "update prints set word_embedding = ? where picture_id = ? and number = ?",
        ((embedding, picture_id, number) for number, embedding in enumerate(embeddings, 1)),
    )


def load(catalog: Catalog, picture_ids: Iterable[int]) -> dict[int, bytes]:
    """For those that have one."""
    sql = "select picture_id, embedding from word_embeddings where picture_id in (select value from json_each(?))"
    return dict(catalog.run(sql, [listed(picture_ids)]))


def runs(catalog: Catalog) -> Iterator[tuple[str, bytes]]:
    """All of them, some hundreds at a time: their picture ids with commas between, and the embeddings end to end.

    A sheet comes once for each of its prints.
    """
    sql = """select group_concat(picture_id), cast(group_concat(embedding, '') as blob)
        from word_embeddings where picture_id >= ?1 and picture_id < ?1 + ?2"""
    for start in range(0, (catalog.value("select max(picture_id) from word_embeddings") or 0) + 1, _RUN):
        ids, embeddings = catalog.rows(sql, [start, _RUN])[0]
        if ids:
            yield ids, embeddings
    further = catalog.run("select picture_id, word_embedding from prints where number > 1 and word_embedding not null")
    while rows := further.fetchmany(_RUN):
        yield ",".join(str(row[0]) for row in rows), b"".join(row[1] for row in rows)


def any_stored(catalog: Catalog) -> bool:
    return bool(catalog.value("select 1 from word_embeddings"))


def owed(catalog: Catalog) -> int:
    """How many pictures with a present file are still to be embedded."""
    return pending.count(catalog, ANALYSER)
