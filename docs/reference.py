"""Prints docs/commands.md, from `--help`.

python docs/reference.py > docs/commands.md
"""

from collections.abc import Iterator

import click

from photod.cli import photod

HEAD = """\
# Commands

This page is generated from `--help` by `docs/reference.py`.

Results go to standard output and progress to standard error. The exit code is 0 for success (photos that cannot be
read are problems, not a failure), 1 for a failure and 2 for a wrong call. `--json` prints an array of objects.
In `--csv`, text that a spreadsheet would run as a formula starts with `'`. Control codes in names are spelled out, as
in `\\n`.

For shell completion, add one line to your shell's start-up file:

```sh
eval "$(_PHOTOD_COMPLETE=bash_source photod)"   # ~/.bashrc
eval "$(_PHOTOD_COMPLETE=zsh_source photod)"    # ~/.zshrc
_PHOTOD_COMPLETE=fish_source photod | source    # ~/.config/fish/config.fish
```
"""


def sections(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield f"## {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from sections(command.get_command(context, child), child, context)


def page() -> str:
    return "\n".join([HEAD, *sections(photod, "photod")])


if __name__ == "__main__":
    print(page(), end="")
