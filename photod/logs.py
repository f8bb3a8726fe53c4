"""Log lines: one line each, with the priority in front where the journal reads them."""

import logging
import os
import sys

from photod.text import printable

_PRIORITIES = {logging.ERROR: 3, logging.WARNING: 4, logging.INFO: 6}


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        priority = f"<{_PRIORITIES.get(record.levelno, 3)}>" if "JOURNAL_STREAM" in os.environ else ""
        # Looked up each time, since a progress bar takes the stream over while it shows.
        print(priority + printable(self.format(record)), file=sys.stderr, flush=True)


def start_logging() -> None:
    logger = logging.getLogger("photod")
    logger.handlers = [_Lines()]
    logger.setLevel(logging.INFO)
