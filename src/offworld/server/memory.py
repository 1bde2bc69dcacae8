"""Keeps a long-lived server's memory cheap to manage, and gives it back when the tables are finished."""

import ctypes
import gc

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


def collect_less_often() -> None:
    """A waiting call's objects outlive the default young generations, and scanning them takes a third of the CPU."""
    gc.freeze()
    gc.set_threshold(50_000, 5, 5)


def release_memory() -> None:
    """An idle process never collects cycles, and glibc keeps freed pages until it is asked for them."""
    gc.collect()
    if _malloc_trim:
        _malloc_trim(0)
