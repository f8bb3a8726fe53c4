from pathlib import Path

import click

from photod.cli._options import FOLDER, features_option, with_config
from photod.config import Config
from photod.library import Library
from photod.text import printable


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
    unit = Library.install_service(config, folders, config_path=context.params["config_path"])
    watched, writable = (printable(", ".join(map(str, paths))) for paths in (unit.watched, unit.writable))
    print(f"""Wrote {printable(unit.path)}
It watches {watched} at low priority and restarts after a failure.
It can write only to {writable}.

  systemctl --user daemon-reload && systemctl --user enable --now photod   # start it, now and at each login
  loginctl enable-linger                                                   # keep it running after you log out
  journalctl --user -u photod -f                                           # follow its log
  systemctl --user disable --now photod                                    # stop it""")
