"""Room on Python's stack for the deepest program that the limits allow."""

import sys
import threading

from offworld.worlds.aliencode.language.limits import BLOCK_DEPTH, BRACKET_DEPTH, CALL_DEPTH

# A level of nesting takes at most three Python frames. They are calls from Python to Python, which use no C stack.
_FRAMES = (CALL_DEPTH + 2) * 3 * (BRACKET_DEPTH + BLOCK_DEPTH + 2)


class _Headroom:
    """Raises the recursion limit while any thread is inside, so that only the counted limits end a program."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._usual_limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._usual_limit = sys.getrecursionlimit()
                sys.setrecursionlimit(min(self._usual_limit + _FRAMES, 2**31 - 1))
            self._inside += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                sys.setrecursionlimit(self._usual_limit)


HEADROOM = _Headroom()
