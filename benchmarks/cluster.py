"""How `run --scheduler` scales: two workers against one, and ten times the episodes. A miss exits with 1.

Usage: uv run python -m benchmarks.cluster [EPISODES]

Each run has a new scheduler and new workers of one thread, all on this machine. Time is the whole command's, from
its start. Memory is the sum of each process's peak: the command, the scheduler, the workers and their runners.
"""

import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

import psutil

from benchmarks.whole_command import COMMAND, ENVIRONMENT, peak_kilobytes
from tests.support.cluster import Cluster
from tests.support.command import wait_until

LEAST_SPEEDUP, MOST_TIME, MOST_MEMORY = 1.6, 12, 2
# The long run takes matches of this length, which keeps it to minutes and gives a task's own cost more weight.
SHORT_TURNS = 20
# A machine's speed drifts between two runs, so the speed-up is the median of this many pairs.
PAIRS = 3


class Measured(NamedTuple):
    seconds: float
    megabytes: float


def measure(episodes: int, workers: int, turns: int) -> Measured:
    with tempfile.TemporaryDirectory() as scratch, Cluster(scratch) as cluster:
        cluster.add_workers(workers)
        dask = [psutil.Process(each.pid) for each in (cluster.scheduler, *cluster.workers)]
        flags = "--player", "steward", "--seeds", f"1-{episodes}", "--turns", str(turns), "--out", f"{scratch}/run"
        idle, start = [own_cpu(each) for each in dask], time.perf_counter()
        command = psutil.Popen(
            [COMMAND, "run", "castle-v1", *flags, "--scheduler", cluster.address],
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        peaks: dict[int, int] = {}
        command_cpu = 0.0
        while command.poll() is None:
            command_cpu = own_cpu(command)
            for process in (command, *dask):
                peaks |= peak_kilobytes(process.pid)
            time.sleep(0.1)
        measured = Measured(time.perf_counter() - start, sum(peaks.values()) / 1024)
        if command.returncode:
            sys.exit(command.communicate()[1])
        dask_cpu = sum(map(own_cpu, dask)) - sum(idle)
        wait_until(lambda: not any(each.children() for each in dask))
        playing = sum(each.cpu_times().children_user + each.cpu_times().children_system for each in dask)
    print(
        f"{episodes:,} matches of {turns} turns, {workers} worker(s): {measured.seconds:.1f} s, "
        f"{measured.megabytes:.0f} MB. CPU seconds: playing {playing:.1f}, "
        f"Dask {dask_cpu:.1f}, command {command_cpu:.1f}",
        flush=True,
    )
    return measured


def own_cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def main() -> None:
    episodes = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    pairs = [[measure(2 * episodes, workers, 80).seconds for workers in (1, 2)] for _ in range(PAIRS)]
    least, speedup, most = sorted(one / two for one, two in pairs)
    few, many = (measure(count, 2, SHORT_TURNS) for count in (episodes, 10 * episodes))
    slower, larger = many.seconds / few.seconds, many.megabytes / few.megabytes
    print(
        f"Two workers are {speedup:.2f} times as fast as one, from {least:.2f} to {most:.2f} (target {LEAST_SPEEDUP})"
    )
    print(f"Ten times the matches take {slower:.1f} times the time (target {MOST_TIME})")
    print(f"Ten times the matches take {larger:.2f} times the memory (target {MOST_MEMORY})")
    sys.exit(speedup < LEAST_SPEEDUP or slower > MOST_TIME or larger > MOST_MEMORY)


if __name__ == "__main__":
    main()
