"""The one pool of worker processes.

Many residents are shared among the workers. With few, one worker loads scikit-learn while this process
loads pandas and reads: imports are most of a build, and they hold the GIL, so a thread would gain little.
"""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from shvis_report.commands.interpreter import tune_interpreter
from shvis_report.errors import ShvisError

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Given = TypeVar("Given")
Made = TypeVar("Made")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_pool: "ProcessPoolExecutor | None" = None
_warm: "Future[None] | None" = None


def start() -> None:
    """Before any heavy import, so that the worker's own are under way."""
    global _pool, _warm
    if _pool or CORES == 1 or "sklearn" in sys.modules:
        return

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with suppress(OSError):  # a machine that allows no second process is only slower
        pool = ProcessPoolExecutor(CORES, get_context("spawn"), _settle_in)
        _pool, _warm = pool, _submit(pool, _warm_up)


def stop() -> None:
    """At once, since an error should not wait for their imports. They write only to drafts."""
    global _pool
    if _pool:
        from multiprocessing import active_children

        for worker in active_children():
            worker.kill()
        _pool.shutdown(cancel_futures=True)
        _pool = None


def call(function: Callable[[Given], Made], given: Given) -> Made:
    """In the worker that has scikit-learn loaded, if there is one."""
    if not _pool or not _warm:
        return function(given)
    with _explaining_a_kill():
        _warm.result()  # or the pool would start a cold one
        return _submit(_pool, function, given).result()


def each(function: Callable[[Given], Made], items: Iterable[Given]) -> Iterator[Made]:
    """In order, on every core, with only a few in hand at once so that memory does not grow."""
    if not _pool:
        yield from map(function, items)
        return
    waiting: deque[Future[Made]] = deque()
    with _explaining_a_kill():
        for item in items:
            waiting.append(_submit(_pool, function, item))
            if len(waiting) > 4 * CORES:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _submit(pool: "ProcessPoolExecutor", function: Callable[..., Made], *given: object) -> "Future[Made]":
    # Ctrl+C reaches every process, and is for this one to deal with. A new worker inherits the ignoring.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return pool.submit(function, *given)
    finally:
        signal.signal(signal.SIGINT, on_interrupt)


@contextmanager
def _explaining_a_kill() -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        yield
    except BrokenExecutor as error:
        raise ShvisError("A worker process was stopped, perhaps for lack of memory.") from error


def _settle_in() -> None:
    from threading import Thread

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    tune_interpreter()
    Thread(target=_end_with_parent, daemon=True).start()


def _warm_up() -> None:
    from shvis_report.papers.fit import warm_up

    warm_up()


def _end_with_parent() -> None:
    """A pool's worker would wait for ever for a parent that was killed."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
