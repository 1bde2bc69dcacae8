"""From sets of cells, which are integers, to arrays."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def unpack(sets: Sequence[int], size: int) -> NDArray[np.uint8]:
    """A row of `size` flags for each set."""
    width = (size + 7) // 8
    packed = np.frombuffer(b"".join([each.to_bytes(width, "little") for each in sets]), np.uint8)
    return np.unpackbits(packed.reshape(-1, width), axis=1, count=size, bitorder="little")


def padded(rows: NDArray[np.uint8], size: int, side: int) -> NDArray[np.uint8]:
    """Rows of cells as square planes, with a map of `size` in the north-west corner of each."""
    planes = rows.reshape(-1, size, size)
    if size == side:
        return planes
    larger = np.zeros((len(planes), side, side), np.uint8)
    larger[:, :size, :size] = planes
    return larger
