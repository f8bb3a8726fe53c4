"""Giving tags anew from stored features, a batch at a time, so that a kill or a second process does no harm."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from photod.catalog.database import Catalog, listed
from photod.catalog.kinds import PairKind

MODELS = ""  # the pass that follows a change of heads or of the retake classifier

Tags = Mapping[tuple[int, str], float]  # confidences by picture id and tag


@dataclass(frozen=True)
class RetagJob:
    id: int
    tag: str
    serial: int  # of the last picture that is done


@dataclass(frozen=True)
class Batch:
    last_serial: int
    picture_ids: list[int]
    features: list[tuple[bytes, bytes]]  # the arguments of `Signature.from_bytes`
    word_embeddings: list[bytes | None]  # None for a picture that is not indexed yet


def last_serial(catalog: Catalog) -> int:
    return catalog.value("select max(serial) from fingerprints") or 0


def newest(catalog: Catalog) -> int:
    """The id of the job that was begun last."""
    return catalog.value("select max(id) from retag_jobs") or 0


def owed(catalog: Catalog) -> RetagJob | None:
    sql = """select * from retag_jobs where tag = ? or serial < (select max(serial) from fingerprints)
        and tag in (select tag from taught_tags where length(rule)) order by id limit 1"""
    return next((RetagJob(*row) for row in catalog.rows(sql, [MODELS])), None)


def owe_models(catalog: Catalog, after_serial: int = 0) -> None:
    with catalog.transaction():
        reached = catalog.column("delete from retag_jobs where tag = ? returning serial", [MODELS])
        catalog.run("insert into retag_jobs (tag, serial) values (?, ?)", [MODELS, min([after_serial, *reached])])


def advance(catalog: Catalog, step: RetagJob, serial: int) -> bool:
    """False where another process has done this step or begun the pass again. Call it in the step's transaction."""
    sql = "update retag_jobs set serial = ? where id = ? and serial = ?"
    return bool(catalog.run(sql, [serial, step.id, step.serial]).rowcount)


def finish(catalog: Catalog, step: RetagJob) -> bool:
    return bool(catalog.run("delete from retag_jobs where id = ?", [step.id]).rowcount)


def batches(catalog: Catalog, after_serial: int, size: int, grids: bool = False) -> Iterator[Batch]:
    while (batch := _batch(catalog, "serial > ? order by serial limit ?", [after_serial, size], grids)).picture_ids:
        after_serial = batch.last_serial
        yield batch


def batch_of(catalog: Catalog, picture_ids: Iterable[int]) -> Batch:
    """Those of these pictures that have features, without their grids."""
    return _batch(catalog, "picture_id in (select value from json_each(?))", [listed(picture_ids)], grids=False)


def by_prints(catalog: Catalog, batch: Batch) -> Batch:
    """With each sheet replaced by its prints, so that a picture id may come several times."""
    sql = """select picture_id, word_embedding, summary, grid from prints
        where picture_id in (select value from json_each(?))"""
    if not (rows := [(row[0], row[2:], row[1]) for row in catalog.run(sql, [listed(batch.picture_ids)])]):
        return batch
    sheets = {row[0] for row in rows}
    rows += [
        row
        for row in zip(batch.picture_ids, batch.features, batch.word_embeddings, strict=True)
        if row[0] not in sheets
    ]
    return Batch(batch.last_serial, [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows])


def _batch(catalog: Catalog, where: str, values: list[object], grids: bool) -> Batch:
    grid = "(select grid from grids g where g.picture_id = f.picture_id)" if grids else "x''"
    sql = f"""select serial, picture_id, embedding, summary, {grid} from fingerprints f
        cross join summaries using (picture_id) left join word_embeddings using (picture_id) where {where}"""
    rows = catalog.rows(sql, values)
    last = rows[-1][0] if rows else 0
    return Batch(last, [row[1] for row in rows], [row[3:] for row in rows], [row[2] for row in rows])


def picture_count(catalog: Catalog) -> int:
    return catalog.value("select count(picture_id) from fingerprints")


def sample(catalog: Catalog, count: int, but: Iterable[int] = ()) -> list[tuple[bytes, bytes]]:
    """The features of some pictures, drawn by content hash: at random, yet the same each time."""
    rows = catalog.run(
        """select summary, grid from pictures p
        cross join fingerprints f on f.picture_id = p.id
        cross join summaries using (picture_id) cross join grids using (picture_id)
        where p.id not in (select value from json_each(?)) order by sha256 limit ?""",
        [listed(but), count],
    )
    return [(summary, grid) for summary, grid in rows]


def write_tags(catalog: Catalog, picture_ids: Iterable[int], tags: Tags, taught: str | None = None) -> None:
    """Make these the pictures' tags from the heads, or their one taught tag. Only differences are written."""
    source = "model" if taught is None else "taught"
    rows = catalog.run(
        """select picture_id, tag, confidence from tags
        where picture_id in (select value from json_each(?1)) and source = ?2 and (?3 is null or tag = ?3)""",
        [listed(picture_ids), source, taught],
    )
    held = {(picture_id, tag): confidence for picture_id, tag, confidence in rows}
    catalog.run_many("delete from tags where picture_id = ? and tag = ?", held.keys() - tags.keys())
    catalog.run_many(
        "insert into tags values (?, ?, ?, ?) on conflict do update set confidence = excluded.confidence",
        ((*key, confidence, source) for key, confidence in tags.items() if held.get(key) != confidence),
    )


def write_near_misses(catalog: Catalog, picture_ids: Iterable[int], tag: str, chances: Mapping[int, float]) -> None:
    sql = "delete from near_misses where tag = ? and picture_id in (select value from json_each(?))"
    catalog.run(sql, [tag, listed(picture_ids)])
    catalog.run_many("insert into near_misses values (?, ?, ?)", ((tag, *item) for item in chances.items()))


def decided_pairs(catalog: Catalog, measure_count: int) -> list[tuple[int, int, list[float]]]:
    """The pairs that the retake classifier settled and the user has not."""
    rows = catalog.run(
        """select a, b, measures from pairs
        where json_array_length(measures) = ? and coalesce(kind, 'retake') = 'retake'
            and not exists (select 1 from verdicts v where v.a = pairs.a and v.b = pairs.b)""",
        [measure_count],
    )
    return [(a, b, json.loads(measures)) for a, b, measures in rows]


def rescore_pairs(catalog: Catalog, scores: Iterable[tuple[int, int, float]]) -> None:
    """A pair that is no retake any more keeps its row, without a kind, so that a rollback brings it back."""
    rows = [
        {"a": a, "b": b, "score": round(score, 3), "kind": PairKind.RETAKE if score >= 0.5 else None}
        for a, b, score in scores
    ]
    changed = "a = :a and b = :b and (kind is not :kind or abs(score - :score) > 0.002)"
    regroup = f"insert into regroupings select a from pairs where {changed} and kind is not :kind"
    catalog.run_many(regroup, rows)
    catalog.run_many(regroup.replace("select a", "select b"), rows)
    catalog.run_many(f"update pairs set kind = :kind, score = :score where {changed}", rows)
