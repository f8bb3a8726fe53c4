"""Events in generated sequences."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photod.catalog import pairs, pictures
from photod.catalog.pairs import Pair
from photod.organize.indexing import organize
from photod.organize.sequence_parts import REACH
from tests.organize.generated import arrive, new_catalog, shot


def outcome(catalog):
    """Each event's numbers, name and cover."""
    found = {}
    for id_, name, inode, cover in catalog.run(
        "select event_id, name, inode, cover from photo_events join files using (path) order by inode"
    ):
        found.setdefault(id_, []).append((inode, name, cover))
    assert not catalog.value("select count(*) from pending where stage in ('sidecar', 'index', 'event')")
    assert catalog.value("select count(*) from events") == len(found)
    return list(found.values())


def clustered(shots):
    with new_catalog() as catalog:
        arrive(catalog, shots)
        return [[number for number, *_ in event] for event in outcome(catalog)]


@pytest.mark.parametrize("seconds", [None, 0], ids=["no dates", "a clock that never ran"])
def test_scans_are_grouped_by_sequence_and_content(seconds):
    scenes = [0] * 6 + [9] + [0] * 5 + [1] * 10 + [0] * 12
    expected = [[*range(12)], [*range(12, 22)], [*range(22, 34)]]
    assert clustered([shot(number, scene, seconds) for number, scene in enumerate(scenes)]) == expected


def test_an_outing_stays_whole_while_its_scenery_changes():
    assert len(clustered([shot(number, number // 40, 120 * number) for number in range(160)])) == 1


def test_content_decides_where_a_pause_does_not():
    def morning_and_noon(later_scene):
        return [shot(n, later_scene * (n >= 10), 60 * n + 3000 * (n >= 10)) for n in range(20)]

    assert [len(clustered(morning_and_noon(scene))) for scene in (0, 1)] == [1, 2]


def test_two_people_in_two_cities_on_one_afternoon_have_an_event_each():
    people = [((48.85, 2.35), "hers"), ((52.52, 13.4), "his")]
    events = clustered([shot(n, 0, 100 * n, *people[n // 4 % 2]) for n in range(24)])
    assert events == [[n for n in range(24) if n // 4 % 2 == person] for person in (0, 1)]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.sampled_from([None, 0, 30, 2000, 5000, 15_000, 90_000])), max_size=25),
    st.randoms(use_true_random=False),
)
def test_events_do_not_depend_on_what_came_first_or_has_gone(steps, rng):
    clock, shots = 0, []
    for number, (scene, pause) in enumerate(steps):
        clock += pause or 0
        shots.append(shot(number, scene, None if pause is None else clock))
    passing = [shot(100 + n, 1, rng.choice([None, rng.randint(0, clock)])) for n in range(3)]

    def call_the_first_two_copies(catalog):
        if len(shots) >= 2:
            pairs.save(catalog, Pair(*sorted(pictures.id_of(catalog, each.sha256) for _, each in shots[:2]), "copy"))
        organize(catalog)

    with new_catalog() as at_once, new_catalog() as singly:
        arrive(at_once, shots)
        call_the_first_two_copies(at_once)
        for each in rng.sample(shots + passing, len(shots) + 3):
            arrive(singly, [each])
        singly.run("delete from files where inode >= 100")
        call_the_first_two_copies(singly)
        assert outcome(singly) == outcome(at_once)


@pytest.mark.parametrize("timed", [False, True])
def test_an_endless_sequence_is_updated_locally_and_ends_the_same(timed):
    rng, count = Random(1), 14 * REACH
    shots = [shot(n, n // 23, 900 * n + rng.randrange(900) if timed else None) for n in range(count)]
    shuffled = rng.sample(shots, count)
    with new_catalog() as at_once, new_catalog() as in_parts:
        arrive(at_once, shots)
        for part in (shuffled[:-300], shuffled[-300:-6], *([each] for each in shuffled[-6:-1])):
            arrive(in_parts, part)
        changes = in_parts.connection.total_changes
        arrive(in_parts, shuffled[-1:])
        assert in_parts.connection.total_changes - changes < REACH
        assert outcome(in_parts) == outcome(at_once)
