"""The options that narrow a command to some groups or dates. Their values go to the Library under the same names."""

import click

from photod.cli._options import FOLDER, Command


def with_dates(command: Command) -> Command:
    """Adds --from and --to, and passes `since` and `until`."""
    since = click.option("--from", "since", metavar="DATE", help="Taken in or after, say, 2019 or 'May 2024'.")
    until = click.option("--to", "until", metavar="DATE", help="Taken in or before this year, month or day.")
    return since(until(command))


def with_group_scope(command: Command) -> Command:
    """Adds --kind, --under, --from and --to, and passes `kind`, `under`, `since` and `until`."""
    kinds = click.Choice(("copy", "similar"), case_sensitive=False)
    kind = click.option("--kind", type=kinds, help="Only copies, or only edits and retakes.")
    under = click.option("--under", metavar="DIR", type=FOLDER, help="Only in this folder, or below it.")
    return kind(under(with_dates(command)))
