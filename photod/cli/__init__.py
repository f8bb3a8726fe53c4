"""The `photod` command. Each public module here holds one subcommand, named `command`.

They only parse, call the `Library` and print. What is heavy is imported when it is needed, so `--help` stays quick.
"""

import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from photod.errors import InvalidArgument, PhotodError, message_of
from photod.text import printable


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.stem for module in Path(__file__).parent.glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in self.list_commands(ctx) else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # here, where a closed pipe ends quietly
            return result
        except BrokenPipeError:
            raise  # click ends quietly
        except (PhotodError, OSError) as error:
            failure = click.UsageError if isinstance(error, InvalidArgument) else click.ClickException
            raise failure("\n".join(map(printable, message_of(error).split("\n")))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="photod")
def photod() -> None:
    """File, orient, tag and de-duplicate a household's photos, into a SQLite catalog."""


def main() -> None:
    # The workers take a core each, and libraries that start their own threads would only fight them for it.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    photod(prog_name="photod")
