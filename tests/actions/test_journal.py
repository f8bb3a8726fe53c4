from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.catalog import journal
from photod.catalog.database import open_catalog

values = st.one_of(st.none(), st.integers(-(2**63), 2**63 - 1), st.floats(allow_nan=False), st.text(), st.binary())
keys = st.integers(0, 3)
statements = st.one_of(
    st.tuples(st.just("insert or replace into notes values (?, ?)"), st.tuples(keys, values)),
    st.tuples(st.just("insert or ignore into marks select id, ? from notes"), st.tuples(keys)),
    st.tuples(st.just("update notes set value = ? where id >= ?"), st.tuples(values, keys)),
    st.tuples(st.just("delete from notes where id = ?"), st.tuples(keys)),
)


@pytest.fixture
def catalog(tmp_path):
    with open_catalog(tmp_path / "catalog.db", create=True) as catalog:
        catalog.run("create table notes (id integer primary key, value)")
        catalog.run("create table marks (note references notes on delete cascade, mark, primary key (note, mark))")
        yield catalog


def contents(catalog):
    return [[tuple(row) for row in catalog.run(f"select * from {table} order by 1, 2")] for table in ("notes", "marks")]


@given(st.lists(st.lists(statements, max_size=5), max_size=5))
def test_any_changes_are_undone_one_action_at_a_time(catalog, actions):
    history = []
    for action in actions:
        before, depth = contents(catalog), len(journal.newest_first(catalog))
        with journal.undoable(catalog, "edit", "notes", "marks"):
            for sql, parameters in action:
                catalog.run(sql, parameters)
        if len(journal.newest_first(catalog)) > depth:
            history.append(before)
        else:
            assert contents(catalog) == before
    for before in reversed(history):
        journal.reverse(catalog, journal.newest_first(catalog, 1)[0].id)
        assert contents(catalog) == before
    assert journal.newest_first(catalog) == []


def test_a_block_that_fails_leaves_nothing_and_the_next_one_works(catalog):
    with suppress(KeyError), journal.undoable(catalog, "fail", "notes"):
        catalog.run("insert into notes values (1, 'a')")
        raise KeyError
    with journal.undoable(catalog, "work", "notes"):
        catalog.run("insert into notes values (2, 'b')")
    assert [action.description for action in journal.newest_first(catalog)] == ["work"]
    assert contents(catalog) == [[(2, "b")], []]
