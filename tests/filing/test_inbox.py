"""The daemon copies from its inboxes, and can do nothing else to a file."""

import ast
import subprocess
import time
from pathlib import Path

import pytest

import photod
from tests.actions.helpers import on_disk
from tests.commands import eventually
from tests.photos import save

MAY = "2024:05:01 09:00:00"


@pytest.fixture
def inbox(library):
    (inbox := library.home / "inbox").mkdir()
    library.configure(f'library = "{library.folder}"\ninbox = ["{inbox}"]\nsettle_seconds = 0.2\nworkers = 1')
    daemon = library.start("watch")
    eventually(lambda: library.catalog.with_name("catalog.db.lock").exists())
    yield inbox
    daemon.terminate()
    assert daemon.wait(30) == 0


def test_what_arrives_is_filed_once_it_is_whole_and_only_once(library, inbox):
    data = save("cat", library.home / "cat.jpg", taken_at=MAY).read_bytes()
    (inbox / "slow.jpg").write_bytes(data[: len(data) // 2])
    time.sleep(0.3)
    save("rocket", inbox / "trip/IMG_1.JPG", taken_at=MAY)
    eventually(lambda: "2024/2024-05/IMG_1.JPG" in library.photos())
    assert set(on_disk(library)) == {"2024/2024-05/IMG_1.JPG"}

    (library.folder / "2024/2024-05/IMG_1.JPG").unlink()
    (inbox / "slow.jpg").write_bytes(data)
    eventually(lambda: "2024/2024-05/slow.jpg" in library.photos())
    assert set(on_disk(library)) == {"2024/2024-05/slow.jpg"}
    assert (library.folder / "2024/2024-05/slow.jpg").read_bytes() == data
    assert (inbox / "trip/IMG_1.JPG").exists()


def test_a_mounted_card_is_copied_and_called_safe_but_a_backup_disk_is_left(library, mount, inbox):
    save("coffee", mount(inbox / "backup") / "old/IMG_9.JPG", taken_at=MAY)
    card = mount(inbox / "card")
    save("cat", card / "DCIM/IMG_1.JPG", taken_at=MAY)
    eventually(lambda: library.json("status")[0]["safe_to_format"] == [str(card)])
    assert set(on_disk(library)) == {"2024/2024-05/IMG_1.JPG"}

    (card / "letter.txt").write_text("only here")
    assert "is safe" not in library.run("status").stdout
    subprocess.run(["umount", "--lazy", card], check=True)
    assert "card" not in library.run("status").stdout.replace(str(library.home), "")


def test_the_service_may_write_to_the_library_but_not_to_the_inbox(library, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(library.home / "config"))
    library.configure(f'library = "{library.folder}"\ninbox = ["{library.home}/cards"]')
    library.run("service", "install")
    unit = (library.home / "config/systemd/user/photod.service").read_text()
    (writable,) = (line for line in unit.splitlines() if line.startswith("ReadWritePaths"))
    assert (f'"-{library.folder}"' in writable, "cards" in writable) == (True, False)


def test_outside_actions_only_photods_own_files_are_removed_or_renamed():
    """The import rules keep the daemon out of `actions`. This is the other half of the proof."""
    root = Path(photod.__file__).parent
    changing = {"unlink", "rmdir", "rename", "renames", "rmtree", "removedirs", "truncate", "move"}

    def changes_files(node):
        if not (isinstance(node, ast.Call) and isinstance(call := node.func, ast.Attribute)):
            return False
        owner = ast.unparse(call.value)
        if call.attr in ("remove", "replace"):
            return owner == "os" or (call.attr == "replace" and len(node.args) == 1 and not node.keywords)
        return call.attr in changing and owner != "editing"

    found = {
        str(path.relative_to(root))
        for path in root.rglob("*.py")
        if "actions" not in path.parts and any(map(changes_files, ast.walk(ast.parse(path.read_text()))))
    }
    assert found == {
        "catalog/backups.py",
        "catalog/locks.py",
        "filing/new_files.py",
        "media/previews.py",
        "own_files.py",
    }
