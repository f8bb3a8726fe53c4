import sys
from pathlib import Path

import click

from photod.cli._options import FOLDER, chosen_folders, features_option, with_config
from photod.config import Config, cache_home, default_config_path, xdg_home
from photod.errors import PhotodError


@click.group("service")
def command() -> None:
    """Run photod under systemd."""


@command.command("install")
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=FOLDER)
@features_option
@with_config
@click.pass_context
def install(context: click.Context, config: Config, folders: tuple[Path, ...]) -> None:
    """Write a user unit that watches DIR, or the config's folders."""
    from photod.service.unit import user_unit
    from photod.ui.text import printable

    roots = chosen_folders(folders, config)
    for folder in roots:
        if folder.is_relative_to(config.catalog.parent):
            raise PhotodError(
                f"the service may write to the catalog's folder, and {folder} is in it; "
                "give the catalog a folder of its own, so that the photos stay read-only"
            )
    words: list[str | Path] = [sys.executable, "-m", "photod", "watch", *folders, "--catalog", config.catalog]
    if (config_path := context.params["config_path"]) or (config_path := default_config_path()).exists():
        words += ["--config", config_path]
    if features := context.params["features"]:
        words += ["--features", features]
    unit = xdg_home("XDG_CONFIG_HOME", ".config") / "systemd" / "user" / "photod.service"
    for needed in (config.catalog.parent, cache_home(), unit.parent):
        needed.mkdir(mode=0o700, parents=True, exist_ok=True)
    unit.write_text(user_unit(words, config.catalog.parent, cache_home()), encoding="utf-8")
    print(f"""Wrote {printable(unit)}

It watches {printable(", ".join(map(str, roots)))} at low priority and restarts after a failure.
It can write only to {printable(config.catalog.parent)} and {printable(cache_home())}.

  systemctl --user daemon-reload && systemctl --user enable --now photod   # start it, now and at each login
  loginctl enable-linger                                                   # keep it running after you log out
  journalctl --user -u photod -f                                           # follow its log
  systemctl --user disable --now photod                                    # stop it""")
