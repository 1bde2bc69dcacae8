"""Python's cycle collector, in work that reads a whole run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection(until_exit: bool = False) -> Iterator[None]:
    """Rows hold no cycles, and searching them for some again and again takes a third of a large report's time.

    A command that is about to exit spares itself a last search of all that it has loaded, which takes another tenth.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if until_exit:
            gc.freeze()
        gc.enable()
