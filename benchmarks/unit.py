"""The yardstick that makes timings comparable between machines."""

import time


def unit() -> float:
    """The CPU seconds that a fixed piece of pure Python takes here, best of five."""
    timings = []
    for _ in range(5):
        started = time.process_time()
        sum(i * i for i in range(3_000_000))
        timings.append(time.process_time() - started)
    return min(timings)
