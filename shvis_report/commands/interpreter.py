"""How each process looks after its memory and threads."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def tune_interpreter() -> None:
    # Collecting among the libraries' million long-lived objects costs a sixth of a build.
    gc.set_threshold(600_000, 20, 20)
    # The matrices are tiny, and idle BLAS threads spin on the cores that others need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@contextmanager
def collecting() -> Iterator[None]:
    """Free the cycles that the block leaves, without looking at anything older."""
    gc.freeze()
    try:
        yield
    finally:
        gc.collect()
        gc.unfreeze()


def release_memory() -> None:
    """glibc keeps what has been freed, which after deriving a long log is a third of all that is held."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
