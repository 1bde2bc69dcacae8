"""What `offworld run` takes for castle-v1 matches of bots: CPU time, disk and memory, and how quickly `--help` answers.

Usage: uv run python -m benchmarks.whole_command [MATCHES]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("offworld"))
# Users have compiled modules from the second start on.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def measure(*arguments: str) -> tuple[float, float, float]:
    """The wall seconds, the CPU seconds of all its processes, and their peak resident megabytes, summed."""
    before, start = os.times(), time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([COMMAND, *arguments], env=ENVIRONMENT, stdout=quiet, stderr=quiet)
    peaks: dict[int, int] = {}
    while process.poll() is None:
        peaks |= peak_kilobytes(process.pid)
        time.sleep(0.005)
    wall, after = time.perf_counter() - start, os.times()
    if process.returncode:
        sys.exit(f"offworld {' '.join(arguments)} exited with {process.returncode}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return wall, cpu, sum(peaks.values()) / 1024


def peak_kilobytes(pid: int) -> dict[int, int]:
    """Linux only. A process that has just ended gives nothing."""
    try:
        peaks = {pid: int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])}
        children = " ".join(each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children")).split()
    except (OSError, IndexError):
        return {}
    for child in children:
        peaks |= peak_kilobytes(int(child))
    return peaks


def main() -> None:
    matches = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    print(f"--help: {min(measure('--help')[0] for _ in range(7)):.2f} s, best of 7 (target 0.3)")
    for jobs in ("1", "2"):
        with tempfile.TemporaryDirectory() as folder:
            flags = "--player", "steward", "--seeds", f"1-{matches}", "--jobs", jobs, "--out", folder
            wall, cpu, megabytes = measure("run", "castle-v1", *flags)
            sizes = [path.stat().st_size / 1000 for path in Path(folder).glob("episodes/*.jsonl")]
        print(f"{matches:,} matches, --jobs {jobs}: {wall:.1f} s, {cpu:.1f} s of CPU")
        print(f"  {megabytes:.0f} MB in all processes (target 300)")
        print(f"  {sum(sizes) / len(sizes):.1f} KB a match, {max(sizes):.1f} at most (target 60; baseline 4,700)")


if __name__ == "__main__":
    main()
