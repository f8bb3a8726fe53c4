"""The manual against the product."""

import os
import re
import subprocess
import sys
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from docs.reference import page
from photod import Library
from photod.cli import photod
from photod.config import Config, load_config
from tests.photos import photo, save

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text() == page(), "run: python docs/reference.py > docs/commands.md"


def test_the_example_config_has_every_setting_and_the_true_defaults(tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME")
    text = re.sub(r"^#(\w)", r"\1", (ROOT / "config/photod.toml").read_text(), flags=re.MULTILINE)
    assert set(tomllib.loads(text)) == {field.name for field in fields(Config)}
    (tmp_path / "all.toml").write_text(text)
    assert load_config(tmp_path / "all.toml").workers == 2
    (tmp_path / "defaults.toml").write_text(re.sub(r"For example:\n.*", "", text))
    assert load_config(tmp_path / "defaults.toml") == Config()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text())
    assert [target for target in targets if not (path.parent / target).exists()] == []
    assert path == PAGES[0] or f"docs/{path.name}" in PAGES[0].read_text()


def test_the_catalog_page_lists_each_public_view_with_its_columns(library):
    library.scan()
    listed = dict(re.findall(r"^\| `(\w+)` \| `(\w+, [\w, ]+)`", (ROOT / "docs/catalog.md").read_text(), re.MULTILINE))
    assert {"photos", "photo_tags", "duplicate_pairs", "duplicate_groups", "photo_events", "problems"} <= set(listed)
    for view, columns in listed.items():
        assert ", ".join(name for (name,) in library.query("select name from pragma_table_info(?)", view)) == columns


def test_the_architecture_page_names_each_package_in_the_order_of_imports():
    contract = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]
    named = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    assert named == [name for layer in contract["layers"] for name in layer.split(" | ")]
    assert set(named) == {path.stem for path in (ROOT / "photod").glob("[a-z]*") if path.name != "py.typed"}


@pytest.mark.parametrize("words", [["--help"], ["status"]])
def test_quick_commands_load_nothing_heavy(library, words):
    library.scan()
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "photod",
        *library.arguments(*words)[: 1 if "--help" in words else None],
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert not re.findall(r"\b(numpy|PIL|rich|sqlite_utils|cv2)\b", imports)


def test_the_shell_completes_commands():
    env = {**os.environ, "_PHOTOD_COMPLETE": "bash_complete", "COMP_WORDS": "photod rel", "COMP_CWORD": "1"}
    assert subprocess.run([sys.executable, "-m", "photod"], env=env, capture_output=True).stdout == b"plain,relocate\n"


def test_the_examples_of_the_python_page_run(tmp_path):
    save("cat", tmp_path / "card/DCIM/IMG_1.JPG", taken_at="2024:05:01 09:00:00")
    save(photo("cat").reduce(2), tmp_path / "card/DCIM/small.JPG", quality=80)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    (tmp_path / "examples.py").write_text("\n".join(examples))
    env = {**os.environ, "XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.stderr == ""
    for printed in ("2 files filed", "2024-05/IMG_1.JPG 2024-05-01T09:00:00", "['IMG_1.JPG', 'small.JPG']", "someday"):
        assert printed in done.stdout


def test_the_python_page_has_every_command_and_every_method():
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", (ROOT / "docs/python.md").read_text(), re.MULTILINE)
    commands, methods = (set(re.findall(r"`(\w+)`", " ".join(column))) for column in zip(*rows, strict=True))
    assert commands == set(photod.list_commands(None))
    public = {name for name in dir(Library) if not name.startswith("_")} - {"open"}
    assert methods - {"since", "until", "without"} == public
    assert all(getattr(Library, name).__doc__ for name in public)
