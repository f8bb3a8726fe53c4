import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.photos import save

PAGE = (Path(__file__).parents[2] / "docs/recipes.md").read_text(encoding="utf-8")


def recipes(language):
    found = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
    assert found
    return found


@pytest.fixture
def lived_in(trip):
    """With something for every recipe to find."""
    cat = trip.folder / "Portugal2024/cat.jpg"
    shutil.copy(cat, trip.folder / "house")
    save("motorcycle", trip.folder / "scans/1.jpg")
    trip.scan()
    trip.run("annotate", cat, "--level", "mood", "-m", "sleepy")
    return trip


def test_every_query_finds_something(lived_in):
    for sql in recipes("sql"):
        assert lived_in.query(sql), sql


@pytest.mark.skipif(not shutil.which("sqlite3"), reason="needs the sqlite3 shell")
def test_every_recipe_runs_in_its_own_tool(lived_in):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "CATALOG": str(lived_in.catalog), "PATH": path}
    in_the_shell = [('sqlite3 -bail -readonly -box "$CATALOG"', sql) for sql in recipes("sql")]
    for script, typed in in_the_shell + [(script, "") for script in recipes("sh")]:
        done = subprocess.run(script, shell=True, input=typed, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert done.stdout.strip() not in ("", "[]"), script + typed
