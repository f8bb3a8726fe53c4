"""Starting must not depend on luck."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from photod.catalog import database
from tests.commands import eventually
from tests.photos import save


def test_the_daemon_runs_under_a_posix_time_zone(library):
    save("cat", library.folder / "cat.jpg")
    daemon = library.start("watch", library.folder, env={"TZ": "CET-1CEST,M3.5.0,M10.5.0/3"})
    eventually(lambda: daemon.poll() is not None or library.catalog.with_name("catalog.db.backups").exists())
    daemon.terminate()
    assert daemon.wait(30) == 0
    assert library.photos() == {"cat.jpg": "present"}


def test_the_daemon_waits_out_a_lock_that_a_command_gives_up_on(library):
    library.scan()
    impatient = "from photod.catalog import database; database.BUSY_SECONDS = 0; from photod.cli import main; main()"
    command = [sys.executable, "-c", impatient]
    with closing(sqlite3.connect(library.catalog, isolation_level=None)) as other:
        other.execute("begin immediate")
        daemon = subprocess.Popen([*command, *library.arguments("watch", library.folder)])
        save("cat", library.folder / "cat.jpg")
        for _ in range(2):
            scan = subprocess.run(
                [*command, *library.arguments("scan", library.folder)], capture_output=True, text=True
            )
            assert "locked" in scan.stderr
    eventually(lambda: daemon.poll() is not None or library.photos())
    daemon.terminate()
    assert daemon.wait(30) == 0


def test_a_home_folder_of_no_user_is_a_named_error(library):
    library.configure('folders = ["~nosuchuser/p"]')
    assert "'folders' must be a path whose ~name is a user" in library.run("scan", code=1).stderr


@pytest.mark.parametrize("closed", ["pipe", "descriptor"])
def test_output_that_nobody_reads_ends_quietly(library, closed):
    library.scan()
    reading, writing = os.pipe()
    os.close(reading)
    options = {"stdout": writing} if closed == "pipe" else {"preexec_fn": lambda: os.close(1)}
    assert library.start("status", "--csv", stderr=subprocess.PIPE, **options).communicate()[1] == ""
    os.close(writing)


def test_an_old_sqlite_is_refused_by_name(library, monkeypatch):
    monkeypatch.setattr(database, "OLDEST_SQLITE", (99, 1))
    assert "needs SQLite 99.1 or newer" in library.run("scan", library.folder, code=1).stderr
    assert not library.catalog.exists()


def test_the_unit_makes_its_cache_again_and_does_not_need_it_to_be_there(library, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(library.home / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(library.home / "cache"))
    library.run("service", "install", library.folder)
    unit = dict(
        line.partition("=")[::2]
        for line in (library.home / "config/systemd/user/photod.service").read_text().splitlines()
    )
    assert f'"-{library.home}/cache/photod"' in unit["ReadWritePaths"]
    subprocess.run(unit["ExecStartPre"].removeprefix("+"), shell=True, check=True)
    assert (library.home / "cache/photod").is_dir()
