"""A file that crashes or hangs its worker. Signals stand in for a decoder's fault."""

import signal
import subprocess
import sys

import psutil
import pytest

from photod.catalog.database import open_catalog
from photod.catalog.files import stat_file
from photod.catalog.pictures import PictureRecord
from photod.pipeline.ingest import Pipeline
from photod.pipeline.models import current_setup
from photod.pipeline.pool import Pool
from photod.pipeline.tasks import Failure, Read
from tests.photos import save


class Poison:
    """Sends a signal to the process that unpickles it."""

    def __init__(self, number):
        self.number = number

    def __reduce__(self):
        return signal.raise_signal, (self.number,)


@pytest.mark.parametrize(("number", "reason"), [(signal.SIGSEGV, "crashed"), (signal.SIGSTOP, "took over 3 s")])
def test_a_fatal_file_costs_that_file_only(library, number, reason):
    path = str(save("cat", library.folder / "cat.jpg"))
    good, bad = Read(path, stat_file(path)), Read(path, stat_file(path), rotation=Poison(number))
    pool, results = Pool(current_setup(None, library.config), 1, 3), []
    for task in (good, bad, good):
        pool.submit(task)
    while pool.busy:
        results += pool.collect(0.1)
    pool.close()
    assert [type(result) for task, result in results if task is good] == [PictureRecord, PictureRecord]
    (failure,) = (result for task, result in results if task is bad)
    assert isinstance(failure, Failure)
    assert failure.lasting
    assert reason in failure.reason


def test_a_worker_killed_from_outside_costs_nothing(library):
    for name in ("cat", "rocket", "coffee"):
        save(name, library.folder / f"{name}.jpg")
    with open_catalog(library.catalog, create=True) as catalog, Pipeline(catalog, library.config) as pipeline:
        pipeline.survey([library.folder])
        before = set(psutil.Process().children())
        while not (workers := set(psutil.Process().children()) - before):
            pipeline.step()
        workers.pop().kill()
        pipeline.run()
    assert (len(library.photos()), library.problems()) == (3, {})


def test_a_plain_script_can_scan_and_is_not_run_again_by_its_workers(library):
    save("cat", library.folder / "cat.jpg")
    script = library.home / "script.py"
    script.write_text(
        "import sys, photod\nprint('once')\n"
        "with photod.Library.open(sys.argv[1], create=True) as library:\n    library.scan(sys.argv[2])\n"
    )
    assert subprocess.check_output([sys.executable, script, library.catalog, library.folder], text=True) == "once\n"
    assert library.photos() == {"cat.jpg": "present"}


def test_an_arrival_goes_before_a_long_import_whose_time_left_is_known(library):
    whole = save("cat", library.home / "cat.jpg").read_bytes()
    for number in range(400):
        (library.folder / f"{number}.jpg").write_bytes(whole[:2000] + str(number).encode())
    late = save("rocket", library.home / "late.jpg")
    with open_catalog(library.catalog, create=True) as catalog, Pipeline(catalog, library.config) as pipeline:
        pipeline.survey([library.folder])
        pipeline.step()
        pipeline.notice([str(late)])
        while not library.photos():
            pipeline.step()
        assert pipeline.has_backlog or library.problems()
        pipeline.run()
    assert len(library.problems()) == 400
