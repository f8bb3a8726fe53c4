from benchmarks.soak import soak
from tests.photos import SOURCES, save


def test_a_daemon_killed_again_and_again_ends_as_one_clean_scan_does(tmp_path):
    sources = [save(name, tmp_path / f"sources/{name}.png") for name in SOURCES]
    result = soak(sources, tmp_path.resolve(), count=16, kills=6, idle_seconds=0.1)
    assert result.holds, result
    assert result.rows["photos"] == 16
    assert result.rows["groups"] >= 12
