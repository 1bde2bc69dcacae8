"""Python's cycle collector, in commands that read a whole run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """Rows hold no cycles, and searching them for some again and again takes a quarter of a large report's time."""
    gc.disable()
    try:
        yield
    finally:
        # The command is about to exit, and a last search of all that it has loaded would take another tenth.
        gc.freeze()
        gc.enable()
