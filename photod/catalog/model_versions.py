"""The versions of the heads and the retake classifier that retraining has made."""

import json
from dataclasses import dataclass
from typing import Any

from photod.catalog import retag_jobs
from photod.catalog.database import Catalog

KEPT = 10  # versions that can be gone back to, and attempts of other kinds that are remembered
_ORIGIN, _IN_FORCE = "model origin", "models in force"
_ACTIVE = "from model_versions where origin = ? and state = 'accepted' order by id desc limit 1"


@dataclass(frozen=True)
class StoredModels:
    id: int
    learned: dict[str, list[str]]
    heads: bytes
    retake_classifier: bytes


@dataclass(frozen=True)
class ModelVersion:
    id: int
    made_at: str
    state: str  # active, replaced, outdated, rejected or rolled back
    trials: list[dict[str, Any]]


def active(catalog: Catalog, origin: str) -> StoredModels | None:
    rows = catalog.rows(f"select id, learned, heads, retake_classifier {_ACTIVE}", [origin])
    return next((StoredModels(id_, json.loads(learned), *models) for id_, learned, *models in rows), None)


def in_force(catalog: Catalog) -> str | None:
    """Names the models that the catalog's tags come from, or are on their way to."""
    return catalog.setting(_IN_FORCE)


def put_in_force(catalog: Catalog, origin: str) -> None:
    """Have the catalog follow the active version of this origin, if it does not yet."""

    def name() -> str:
        return f"{origin} {catalog.value(f'select id {_ACTIVE}', [origin]) or 0}"

    if in_force(catalog) != name():
        with catalog.transaction():
            catalog.remember(_ORIGIN, origin)
            catalog.remember(_IN_FORCE, name())
            if retag_jobs.last_serial(catalog):
                retag_jobs.owe_models(catalog)


def add(
    catalog: Catalog,
    origin: str,
    trials: list[dict[str, Any]],
    learned: dict[str, list[str]],
    models: tuple[bytes, bytes] | None,
) -> int:
    """`models` are the heads and the retake classifier, or None for an attempt that was rejected."""
    with catalog.transaction():
        (version,) = catalog.column(
            """insert into model_versions (origin, state, trials, learned, heads, retake_classifier)
            values (?, ?, ?, ?, ?, ?) returning id""",
            [
                origin,
                "accepted" if models else "rejected",
                json.dumps(trials),
                json.dumps(learned),
                *(models or [None] * 2),
            ],
        )
        for kind in ("state = 'accepted'", "state != 'accepted'"):
            newest = f"select id from model_versions where {kind} order by id desc limit {KEPT}"
            catalog.run(f"delete from model_versions where {kind} and id not in ({newest})")
        put_in_force(catalog, origin)
    return version


def roll_back(catalog: Catalog, origin: str) -> int | None:
    """Withdraw the active version and return its number, if there is one."""
    with catalog.transaction():
        version = catalog.value(f"select id {_ACTIVE}", [origin])
        sql = "update model_versions set state = 'rolled back', heads = null, retake_classifier = null where id = ?"
        catalog.run(sql, [version])
        put_in_force(catalog, origin)
    return version


def newest_first(catalog: Catalog) -> list[ModelVersion]:
    origin = catalog.setting(_ORIGIN)
    rows = catalog.run(
        f"""select id, made_at, trials, case
            when state != 'accepted' then state
            when origin != ?1 then 'outdated'
            when id = (select id {_ACTIVE.replace("?", "?1")}) then 'active'
            else 'replaced'
        end from model_versions order by id desc""",
        [origin],
    )
    return [ModelVersion(id_, made_at, state, json.loads(trials)) for id_, made_at, trials, state in rows]
