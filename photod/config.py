"""Settings: their defaults, and the TOML file that changes them."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from photod.errors import PhotodError

FEATURE_SETS = ("network", "classic")


def xdg_home(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def default_config_path() -> Path:
    return xdg_home("XDG_CONFIG_HOME", ".config") / "photod" / "config.toml"


def cache_home() -> Path:
    return xdg_home("XDG_CACHE_HOME", ".cache") / "photod"


@dataclass(frozen=True)
class Config:
    """Each field is a key of the config file. config/photod.toml explains them."""

    folders: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    catalog: Path = field(default_factory=lambda: xdg_home("XDG_DATA_HOME", ".local/share") / "photod" / "catalog.db")
    library: Path | None = None
    layout: str = "{year}/{year}-{month}"
    inbox: tuple[Path, ...] = ()
    prefer: tuple[Path, ...] = ()
    protect: tuple[Path, ...] = ()
    features: str | None = None
    search_by_words: bool = True
    model_folder: Path | None = None
    heads: Path | None = None
    workers: int = field(default_factory=lambda: os.process_cpu_count() or 1)
    seconds_per_file: float = 120
    preview_cache_mb: float = 2000
    settle_seconds: float = 1
    poll_seconds: float = 60
    rescan_hours: float = 6
    retrain_at: str = "03:00"
    backups: int = 3

    @property
    def watched_folders(self) -> tuple[Path, ...]:
        """What `watch` and `scan` take when given no folder."""
        return (*self.folders, self.library) if self.library else self.folders


def load_config(path: Path | None = None) -> Config:
    """Read the file named, which must exist, or else the default one, which need not."""
    if path is None:
        path = default_config_path()
        if not path.exists():
            return Config()
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PhotodError(f"cannot read the config {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PhotodError(f"{path} is not UTF-8 text; save it again as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise PhotodError(f"{path} is not valid TOML: {error}") from error

    readers = _readers(path.absolute().parent)
    settings = {}
    for key, value in table.items():
        if key not in readers:
            hint = "".join(f"; did you mean '{name}'?" for name in difflib.get_close_matches(key.lower(), readers, 1))
            raise PhotodError(f"{path}: there is no setting '{key}'{hint}")
        try:
            settings[key] = readers[key](value)
        except ValueError as error:
            raise PhotodError(f"{path}: '{key}' must be {error}, not {value!r}") from error
    return replace(Config(), **settings)


def _readers(home: Path) -> dict[str, Callable[[Any], Any]]:
    """For each key, a function that converts its value or raises ValueError with what was expected."""

    def path(value: Any) -> Path:
        try:
            return Path(os.path.realpath(home / Path(os.path.expandvars(_text(value))).expanduser()))
        except RuntimeError as error:
            raise ValueError("a path whose ~name is a user of this machine") from error

    return {
        **dict.fromkeys(("folders", "inbox", "prefer", "protect"), _several(path)),
        **dict.fromkeys(("catalog", "library", "model_folder", "heads"), path),
        **dict.fromkeys(
            ("seconds_per_file", "preview_cache_mb", "settle_seconds", "poll_seconds", "rescan_hours"), _positive
        ),
        "exclude": _several(lambda value: os.path.expanduser(_text(value))),  # noqa: PTH111 (a pattern, not a path)
        "features": _matching("|".join(FEATURE_SETS), " or ".join(f'"{name}"' for name in FEATURE_SETS)),
        "layout": _layout,
        "search_by_words": _flag,
        "workers": _whole(least=1),
        "backups": _whole(least=0),
        "retrain_at": _matching(r"([01]?\d|2[0-3]):[0-5]\d|never", 'a time such as "03:00", or "never"'),
    }


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("text in quotes")
    return value


def _layout(value: Any) -> str:
    folders = _text(value).strip().strip("/").split("/")
    literal = (re.sub(r"\{(year|month|day|camera)\}", "x", folder) for folder in folders)
    if any(not folder or folder.startswith(".") or {"{", "}"} & set(folder) for folder in literal):
        raise ValueError("folder names with {year}, {month}, {day} or {camera} in them, none starting with a dot")
    return "/".join(folders)


def _several(read: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    return lambda value: tuple(map(read, value if isinstance(value, list) else [value]))


def _matching(pattern: str, expected: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if not isinstance(value, str) or not re.fullmatch(pattern, value.strip().lower()):
            raise ValueError(expected)
        return value.strip().lower()

    return read


def _flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false, without quotes")
    return value


def _positive(value: Any) -> float:
    if type(value) not in (int, float) or not 0 < value <= 1e6:
        raise ValueError("a number above 0 and at most a million")
    return value


def _whole(least: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        if type(value) is not int or not least <= value <= 256:
            raise ValueError(f"a whole number from {least} to 256")
        return value

    return read
