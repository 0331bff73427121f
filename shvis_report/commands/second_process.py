"""Analysis in a second process, which loads scikit-learn while the first loads pandas and reads.

Imports are most of a build, and they hold the GIL, so a thread would gain little.
"""

import gc
import os
import signal
import sys
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing import active_children, get_context, parent_process
from threading import Thread
from typing import TYPE_CHECKING

from shvis_report.errors import ShvisError

if TYPE_CHECKING:
    from shvis_report.model.recording import Recording
    from shvis_report.model.report import Report
    from shvis_report.model.settings import Resident

_pool: ProcessPoolExecutor | None = None


def start() -> None:
    global _pool
    if "sklearn" in sys.modules or os.cpu_count() == 1:
        return
    # Ctrl+C reaches both, and is for this one to deal with. The other inherits the ignoring of it.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):  # a machine that allows no second process is only slower
        pool = ProcessPoolExecutor(1, get_context("spawn"))
        pool.submit(_prepare)
        _pool = pool
    signal.signal(signal.SIGINT, on_interrupt)


def stop() -> None:
    """At once, since an error should not wait for its imports. It holds nothing to save."""
    global _pool
    if _pool:
        for worker in active_children():
            worker.kill()
        _pool.shutdown()
        _pool = None


def analysed(recording: "Recording", settings: "Resident") -> "Report":
    """In the second process if that is running, and otherwise in this one."""
    if _pool is None:
        from shvis_report.judging.analyse import analyse

        return analyse(recording, settings)
    try:
        return _pool.submit(analysed, recording, settings).result()
    except BrokenProcessPool as error:
        raise ShvisError("The scoring process was stopped, perhaps for lack of memory.") from error


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    Thread(target=_end_with_parent, daemon=True).start()
    gc.disable()  # what the imports make lives as long as the process
    import_module("shvis_report.judging.analyse")
    gc.freeze()
    gc.enable()


def _end_with_parent() -> None:
    """A pool's worker would wait for ever for a parent that was killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
