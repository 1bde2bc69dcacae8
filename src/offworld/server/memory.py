"""Keeps a long-lived server's memory cheap to manage, and gives it back when the tables are finished."""

import ctypes
import gc
import os
import sys

_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


def restart_on_system_allocator() -> None:
    """Starts this command again in the same process, since Python picks its allocator only as it starts.

    Its own frees a megabyte at a time, so a few hundred cached objects made at the peak hold on to all of it.
    glibc's frees single pages.
    """
    arguments = sys.argv[1:]
    started_as_this_command = sys.orig_argv[-len(arguments) :] == arguments
    if _malloc_trim and started_as_this_command and "PYTHONMALLOC" not in os.environ:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONMALLOC": "malloc"})


def collect_less_often() -> None:
    """A waiting call's objects outlive the default young generations, and scanning them takes a third of the CPU."""
    gc.freeze()
    gc.set_threshold(50_000, 5, 5)


def release_memory() -> None:
    """An idle process never collects cycles, and glibc keeps freed pages until it is asked for them."""
    gc.collect()
    if _malloc_trim:
        _malloc_trim(0)
