import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.mounts import Mount, mounts_of
from photod.service.settling import Settling
from photod.service.unit import standard_units

SYSTEMD = Path(__file__).parents[2] / "systemd"
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


def complaints(unit):
    verdict = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    return verdict.returncode, verdict.stderr


@needs_systemd
def test_the_installed_unit_passes_systemds_check_whatever_the_folder_is_called(library, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(library.home / "config"))
    folder = library.folder / 'my "100%" $HOME\nphotos'
    folder.mkdir()
    assert "systemctl --user enable --now photod" in library.run("service", "install", folder).stdout
    unit = library.home / "config/systemd/user/photod.service"
    assert r'my \"100%%\" $$HOME\x0aphotos"' in unit.read_text()
    assert complaints(unit) == (0, "")


def test_photos_in_the_catalogs_folder_cannot_be_kept_read_only(library):
    library.catalog = library.folder / "catalog.db"
    assert "a folder of its own" in library.run("service", "install", library.folder, code=1).stderr


@needs_systemd
@pytest.mark.parametrize(("name", "text"), standard_units().items(), ids=standard_units())
def test_the_shipped_units_are_current_and_valid(name, text, tmp_path):
    assert (SYSTEMD / name).read_text() == text
    for absent in ("%h/.local/bin/photod", "/usr/local/bin/photod"):
        text = text.replace(absent, shutil.which("true"))
    (tmp_path / "photod.service").write_text(text)
    assert complaints(tmp_path / "photod.service") == (0, "")


def test_network_mounts_are_told_from_local_ones():
    kinds = ["nfs4", "cifs", "fuse.sshfs", "fuse", "9p", "ext4", "vfat", "fuseblk"]
    assert [Mount(Path("/"), "", kind).reports_changes for kind in kinds] == [False] * 5 + [True] * 3
    assert mounts_of(Path("/proc/self"))[0].kind == "proc"


@given(st.lists(st.tuples(st.sampled_from("abc"), st.floats(0, 2))))
def test_a_file_settles_once_and_only_after_it_has_been_quiet(touches):
    settling, now, waiting = Settling(1), 0.0, {}
    for path, pause in [*touches, ("last", 5)]:
        now += pause
        quiet = {name for name, touched in waiting.items() if touched + 1 <= now}
        assert sorted(settling.settled(now)) == sorted(quiet)
        waiting = {name: touched for name, touched in waiting.items() if name not in quiet} | {path: now}
        settling.touch(path, now)
