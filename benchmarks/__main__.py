"""Runs every benchmark, or those named, each in a process of its own. Exits with 1 if one fails.

Usage: uv run python -m benchmarks [NAME ...]
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil

FOLDER = Path(__file__).parent


def names() -> list[str]:
    """The modules that have a `main`. The others serve them."""
    modules = sorted(FOLDER.glob("[!_]*.py"))
    return [path.stem for path in modules if re.search(r"^def main\(", path.read_text(encoding="utf-8"), re.MULTILINE)]


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.+)", described.read_text(), re.MULTILINE) if described.exists() else None
    memory = psutil.virtual_memory().total / 2**30
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}"


def main() -> int:
    known = names()
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(known)}")
    chosen = parser.parse_args().names or known
    if unknown := [name for name in chosen if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]!r}. Choose from: {', '.join(known)}")
    print(f"Hardware: {hardware()}; load {os.getloadavg()[0]:.1f}")
    print(f"Python: {platform.python_implementation()} {platform.python_version()}")
    failed = []
    for name in chosen:
        print(f"\n== {name}", flush=True)
        start = time.perf_counter()
        status = subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=FOLDER.parent).returncode
        print(f"== {name} {'FAILED' if status else 'ended'} after {time.perf_counter() - start:.0f} s")
        if status:
            failed.append(name)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
