import click

from photod.cli._options import with_config
from photod.config import Config


@click.command("browse")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any that is free]")
@click.option("--no-open", is_flag=True, help="Only print the address.")
@with_config
def command(config: Config, port: int, no_open: bool) -> None:
    """Look, search and review in a browser.

    The page is offered to this machine alone, at an address with a token that is new at each start. From another
    machine, choose a --port N and reach it with `ssh -L N:127.0.0.1:N HOST`. Ctrl-C stops it.
    """
    from photod.web.app import serve

    serve(config, port, not no_open, lambda address: print(address, flush=True))
