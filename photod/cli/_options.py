"""Options and arguments that several commands share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from photod.config import FEATURE_SETS, Config, load_config
from photod.library import Library

Command = Callable[..., Any]

# The catalog holds real paths, so links are resolved on the way in.
ANY_PATH = click.Path(resolve_path=True, readable=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)

features_option = click.option(
    "--features",
    type=click.Choice(FEATURE_SETS),
    help="For a new catalog: the network (default), or classic features, which need no download and are less accurate.",
)


def with_config(command: Command) -> Command:
    """Adds --catalog and --config, and passes the outcome as `config`. Put it nearest the function."""

    @wraps(command)
    def run(catalog_path: Path | None, config_path: Path | None, **arguments: Any) -> Any:
        def read_config() -> Any:
            return replace(load_config(config_path), **{name: value for name, value in overrides.items() if value})

        overrides = {"catalog": catalog_path, "features": arguments.pop("features", None)}
        click.get_current_context().obj = read_config  # for the daemon, which reads it again on SIGHUP
        return command(config=read_config(), **arguments)

    catalog = click.option("--catalog", "catalog_path", type=ANY_PATH, help="The catalog's file.")
    config = click.option("--config", "config_path", type=ANY_PATH, help="The config file.")
    return catalog(config(run))


def with_output(command: Command) -> Command:
    """Adds --json and --csv, and passes `output`: json, csv or text."""

    @wraps(command)
    def run(as_json: bool, as_csv: bool, **arguments: Any) -> Any:
        if as_json and as_csv:
            raise click.UsageError("Choose one of --json and --csv.")
        return command(output="json" if as_json else "csv" if as_csv else "text", **arguments)

    json = click.option("--json", "as_json", is_flag=True, help="Print a JSON array of objects.")
    csv = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
    return json(csv(run))


def open_library(config: Config, create: bool = False) -> AbstractContextManager[Library]:
    return Library.open(config=config, create=create)
