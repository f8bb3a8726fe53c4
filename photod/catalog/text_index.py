"""The text that finds each lead picture, and the two full-text indexes over it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from photod.catalog.database import Catalog, listed


class PictureWords(NamedTuple):
    """A row of `picture_words`. Each text is as `words_of` gives it."""

    names: str  # of files and folders, and the year
    captions: str
    faces: str
    type: str
    colour: str
    composition: str
    file_names: str  # each after a bar and a space


_INDEXED = {"words": PictureWords._fields[:-1], "name_parts": PictureWords._fields[-1:]}


def save(catalog: Catalog, picture_ids: Collection[int], texts: Mapping[int, PictureWords]) -> None:
    """Replace these pictures' rows. Those without a text lose theirs."""
    chosen = "from picture_words where picture_id in (select value from json_each(?))"
    old = {row[0]: tuple(row[1:]) for row in catalog.run(f"select * {chosen}", [listed(picture_ids)])}
    stale = [listed(id_ for id_ in old if old[id_] != texts.get(id_))]
    new = {id_: text for id_, text in texts.items() if text != old.get(id_)}
    for index, columns in _INDEXED.items():  # an index must be told the text that it is to forget
        names = ", ".join(columns)
        catalog.run(
            f"insert into {index} ({index}, rowid, {names}) select 'delete', picture_id, {names} {chosen}", stale
        )
    catalog.run(f"delete {chosen}", stale)
    catalog.run_many("insert into picture_words values (?, ?, ?, ?, ?, ?, ?, ?)", ((id_, *new[id_]) for id_ in new))
    for index, columns in _INDEXED.items():
        names = ", ".join(columns)
        catalog.run(f"insert into {index} (rowid, {names}) select picture_id, {names} {chosen}", [listed(new)])
