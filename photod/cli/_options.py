"""Options and arguments that several commands share."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from photod.config import FEATURE_SETS, Config, load_config
from photod.errors import PhotodError

if TYPE_CHECKING:
    from photod.catalog.database import Catalog
    from photod.catalog.files import File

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


def chosen_folders(named: tuple[Path, ...], config: Config) -> tuple[Path, ...]:
    """Those on the command line, or else the config's."""
    if not (named or config.folders):
        raise click.UsageError("Name a folder, or set `folders` in the config.")
    return named or config.folders


def catalogued(catalog: Catalog, path: Path) -> File:
    """The catalog's row for a photo named on the command line."""
    from photod.catalog import files

    if (file := files.at(catalog, path)) is None:
        reason = files.problem_at(catalog, path)
        raise PhotodError(
            f"{path} could not be read: {reason}" if reason else f"{path} is not in the catalog; scan it first"
        )
    return file
