"""A worker process's main program: it answers the pool on the pipe whose descriptor it is given."""

import gc
import os
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from photod.errors import PhotodError


def serve(pipe: Connection) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # systemd sends these to the whole unit, and the parent acts on them
    gc.disable()
    from photod.pipeline.tasks import Failure
    from photod.pipeline.worker import Worker

    gc.freeze()  # or each sweep would walk all that was imported
    gc.enable()
    with suppress(EOFError, ConnectionError):
        pipe.send("ready")
        worker = Worker(pipe.recv())
        while True:
            task = pipe.recv()
            try:
                result = worker(task)
            except PhotodError as error:  # a model that cannot be loaded is no fault of the picture
                result = error
            except Exception as error:  # one odd picture must not stop an import
                result = Failure(f"it could not be analysed ({type(error).__name__}: {error})")
            pipe.send(result)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
    os._exit(0)
