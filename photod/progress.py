"""How long operations tell their caller how far they have got."""

from collections.abc import Callable, Iterator, Sequence

type Progress = Callable[[int, int], None]  # how many are done, of how many


def silent(done: int, total: int) -> None:
    """The default `Progress`, which shows nothing."""


def tracked[Item](items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    """Each item in turn, reporting those before it as done."""
    for done, item in enumerate(items):
        progress(done, len(items))
        yield item
