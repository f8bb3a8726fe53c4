"""A real `photod watch` process."""

import os
import shutil
import signal
import socket
import stat
import subprocess
import time

import psutil
import pytest

from photod.features.weights import network_file
from tests.commands import eventually
from tests.photos import photo, save


class Systemd:
    """Starts the daemon and listens to it as systemd would."""

    def __init__(self, library):
        self.library, self.heard = library, []
        self.address = f"photod-test-{os.getpid()}-{id(self)}"
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind("\0" + self.address)
        self.socket.settimeout(60)
        self.log = library.home / "log"
        self.process = None

    def start(self, *folders):
        env = {"NOTIFY_SOCKET": "@" + self.address, "WATCHDOG_USEC": "900000", "JOURNAL_STREAM": "1:1"}
        with self.log.open("a") as log:
            self.process = self.library.start("watch", *folders, env=env, stderr=log)
        self.wait_for("READY=1")

    def wait_for(self, message):
        while message not in self.socket.recv(4096).decode().split("\n"):
            pass

    def stop(self):
        self.process.terminate()
        assert self.process.wait(30) == 0


@pytest.fixture
def systemd(library):
    library.configure("settle_seconds = 0.3")
    systemd = Systemd(library)
    yield systemd
    log = systemd.log.read_text()  # before the kill, at which a worker that is just starting complains
    if systemd.process:
        systemd.process.kill()
        systemd.process.wait()
    systemd.socket.close()
    assert "Traceback" not in log


def test_dropped_photos_get_rotation_tags_and_duplicates(library, systemd):
    systemd.start(library.folder)
    save("pagoda", library.folder / "card/DCIM/a.jpg")
    save(photo("pagoda").resize((480, 320)), library.folder / "card/DCIM/b.jpg")
    save(photo("astronaut").rotate(-90, expand=True), library.folder / "scan.png")
    eventually(lambda: len(library.photos()) == 3 and library.groups())
    assert library.photos("rotation")["scan.png"] == 270
    assert "outdoor" in library.tags("card/DCIM/a.jpg")
    assert "b.jpg" in library.run("report").stdout
    assert library.json("status")[0]["daemon_pid"] == systemd.process.pid

    systemd.wait_for("WATCHDOG=1")
    family = psutil.Process(systemd.process.pid).children()
    systemd.stop()
    systemd.wait_for("STOPPING=1")
    assert not psutil.wait_procs(family, 30)[1] or all(
        each.status() == "zombie" for each in family if each.is_running()
    )
    assert library.json("status")[0]["daemon_pid"] is None
    assert f"<6>watching {library.folder}\n" in systemd.log.read_text()


def test_nothing_but_photod_keeps_state_or_opens_a_connection(library, systemd, monkeypatch):
    """ONNX Runtime's telemetry, which is on unless it is turned off, stores a device id and its events in the cache."""
    cache = library.home / "cache"
    (cache / "photod").mkdir(parents=True)
    (cache / "photod" / network_file(None).name).symlink_to(network_file(None))
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    for variable in ("ORT_DISABLE_TELEMETRY", "CI"):
        monkeypatch.delenv(variable, raising=False)
    save("cat", library.folder / "cat.jpg")
    systemd.start(library.folder)
    eventually(library.photos)
    assert [path.name for path in cache.iterdir()] == ["photod"]
    assert psutil.Process(systemd.process.pid).net_connections("inet") == []


def test_a_file_written_slowly_or_under_another_name_gets_one_row(library, systemd):
    systemd.start(library.folder)
    data = save("cat", library.home / "cat.jpg").read_bytes()
    with (library.folder / "slow.jpg").open("wb", buffering=0) as file:
        file.write(data[:9000])
        eventually(library.problems)
        file.write(data[9000:])
    save("rocket", library.folder / "tmp123.jpg")
    eventually(lambda: "tmp123.jpg" in library.photos())
    (library.folder / "tmp123.jpg").rename(library.folder / "final.jpg")
    eventually(lambda: library.photos() == {"slow.jpg": "present", "final.jpg": "present"})
    assert library.problems() == {}


def test_folders_move_in_about_and_out(library, systemd):
    systemd.start(library.folder)
    save("cat", library.home / "holiday/day 1/cat.jpg")
    save("rocket", library.home / "holiday/.thumbnails/rocket.jpg")
    (library.home / "holiday").rename(library.folder / "holiday")
    eventually(lambda: library.photos() == {"holiday/day 1/cat.jpg": "present"})
    (library.folder / "holiday").rename(library.folder / "2024")
    eventually(lambda: library.photos() == {"2024/day 1/cat.jpg": "present"})
    (library.folder / "2024").rename(library.home / "archive")
    eventually(lambda: library.photos() == {"2024/day 1/cat.jpg": "missing"})


def test_a_flood_that_overflows_the_kernels_queue_is_all_ingested(library, systemd):
    systemd.start(library.folder)
    cat = save("cat", library.home / "cat.jpg")
    systemd.process.send_signal(signal.SIGSTOP)
    with open("/proc/sys/fs/inotify/max_queued_events") as limit:  # noqa: PTH123
        for number in range(min(int(limit.read()), 20_000)):
            (library.folder / f"{number % 2}.txt").touch()
    for number in range(1000):
        shutil.copy(cat, library.folder / f"{number}.jpg")
    systemd.process.send_signal(signal.SIGCONT)
    eventually(lambda: library.query("select count(*), count(distinct group_id) from duplicate_groups") == [(1000, 1)])


def test_changes_while_it_is_stopped_are_caught_up(library, systemd):
    for name in ("cat", "rocket"):
        save(name, library.folder / f"{name}.jpg")
    library.scan()
    (library.folder / "cat.jpg").unlink()
    save("pagoda", library.folder / "rocket.jpg")
    save("coffee", library.folder / "new.jpg")
    before = library.photos("sha256")["rocket.jpg"]
    systemd.start(library.folder)
    eventually(lambda: library.photos() == {"cat.jpg": "missing", "rocket.jpg": "present", "new.jpg": "present"})
    eventually(lambda: library.photos("sha256")["rocket.jpg"] != before)


def test_a_folder_that_is_not_there_yet_is_waited_for(library, systemd):
    systemd.start(library.folder / "drive")
    save("cat", library.folder / "drive/cat.jpg")
    eventually(library.photos)
    save("rocket", library.folder / "drive/rocket.jpg")
    eventually(lambda: len(library.photos()) == 2)


def test_the_rescan_finds_what_raises_no_event(library, systemd):
    library.configure("rescan_hours = 0.0003")
    (library.home / "elsewhere").mkdir()
    (library.folder / "link").symlink_to(library.home / "elsewhere")
    systemd.start(library.folder)
    time.sleep(0.5)
    save("cat", library.home / "elsewhere/cat.jpg")
    eventually(library.photos)


def test_sighup_reads_the_config_again_and_survives_a_typo(library, systemd):
    library.configure(f'folders = ["{library.folder}"]')
    save("cat", library.home / "more/cat.jpg")
    systemd.start()
    library.configure('folder = ["more"]')
    systemd.process.send_signal(signal.SIGHUP)
    eventually(lambda: "did you mean 'folders'" in systemd.log.read_text())
    library.configure('folders = ["more"]')
    systemd.process.send_signal(signal.SIGHUP)
    eventually(library.photos)


def test_a_second_daemon_is_refused_but_a_scan_works_beside_the_first(library, systemd):
    systemd.start(library.folder)
    second = library.start("watch", library.folder, stderr=subprocess.PIPE)
    assert f"process {systemd.process.pid}) is already watching" in second.communicate(timeout=60)[1]
    assert second.returncode == 1
    save("cat", library.home / "card/cat.jpg")
    library.scan(library.home / "card")
    save(photo("cat").resize((360, 240)), library.folder / "small.jpg")
    eventually(library.groups)


def test_a_missed_backup_is_made_at_start_and_all_is_private(library, systemd):
    systemd.start(library.folder)
    eventually(lambda: list(library.catalog.parent.glob("*.backups/*.db")))
    assert all(not stat.S_IMODE(path.stat().st_mode) & 0o077 for path in library.catalog.parent.rglob("*"))
