"""Running photod as users do, on a folder and a catalog of the test's own."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from photod.cli import photod
from photod.config import load_config


class Household:
    def __init__(self, home):
        self.home = home
        self.folder = home / "photos"
        self.catalog = home / "catalog" / "catalog.db"
        self.config_file = home / "config.toml"
        self.folder.mkdir()
        self.configure("")

    def configure(self, text):
        """Search by words is off unless the text turns it on, since its model takes long to convert and to run."""
        self.config_file.write_text(text if "search_by_words" in text else f"search_by_words = false\n{text}")

    @property
    def config(self):
        return replace(load_config(self.config_file), catalog=self.catalog)

    def arguments(self, *words):
        return [*map(str, words), "--catalog", str(self.catalog), "--config", str(self.config_file)]

    def run(self, *words, code=0, input=None):
        """In this process, which saves the start-up. The result has `stdout` and `stderr`."""
        result = CliRunner().invoke(photod, self.arguments(*words), input=input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def json(self, *words):
        return json.loads(self.run(*words, "--json").stdout)

    def start(self, *words, env=(), **options):
        """As a process of its own."""
        command = [sys.executable, "-m", "photod", *self.arguments(*words)]
        return subprocess.Popen(command, env={**os.environ, **dict(env)}, text=True, **options)

    def scan(self, *folders):
        return self.run("scan", *(folders or [self.folder]))

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self.catalog, timeout=30)) as db:
            return db.execute(sql, parameters).fetchall()

    def change(self, sql, *parameters):
        with closing(sqlite3.connect(self.catalog, timeout=30)) as db, db:
            db.execute(sql, parameters)

    def name(self, path):
        return str(Path(path).relative_to(self.folder)) if Path(path).is_relative_to(self.folder) else path

    def photos(self, column="status"):
        return {self.name(path): value for path, value in self.query(f"select path, {column} from photos")}

    def problems(self):
        return {self.name(path): reason for path, reason in self.query("select path, reason from problems")}

    def tags(self, name):
        return {tag for (tag,) in self.query("select tag from photo_tags where path = ?", str(self.folder / name))}

    def pairs(self):
        rows = self.query("select path_a, path_b, kind from duplicate_pairs")
        return {(self.name(a), self.name(b)): kind for a, b, kind in rows}

    def groups(self):
        """Sorted (kind, keeper, other, ...) tuples."""
        found = {}
        rows = self.query("select group_id, kind, path from duplicate_groups order by keeper desc, path")
        for group, kind, path in rows:
            found.setdefault(group, [kind]).append(self.name(path))
        return sorted(map(tuple, found.values()))


def eventually(condition, seconds=60):
    """Wait for something that another process does. This checks that it happens, not how fast."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return outcome
