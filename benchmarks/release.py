"""The release beside today's code, so that a benchmark can measure both in one run. Both use today's libraries."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

RELEASE = "c9055be"
ROOT = Path(__file__).resolve().parent.parent


class Checkout(NamedTuple):
    name: str
    folder: Path

    def python(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        """Starts Python with this checkout's package and benchmarks first on its import path."""
        # Users have compiled modules from the second start on.
        env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        env["PYTHONPATH"] = os.pathsep.join(map(str, (self.folder / "src", self.folder)))
        return subprocess.Popen([sys.executable, "-P", *map(str, arguments)], env=env, text=True, **options)

    def offworld(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        return self.python("-m", "offworld", *arguments, **options)


TODAY = Checkout("now", ROOT)


@contextmanager
def released() -> Iterator[Checkout]:
    archive = subprocess.run(["git", "archive", RELEASE, "src", "benchmarks"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"This needs a clone that has commit {RELEASE}. Git says: {archive.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        release = Checkout(RELEASE, Path(folder))
        for checkout in (release, TODAY):
            found, _ = checkout.python("-c", "import offworld; print(offworld.__file__)", stdout=PIPE).communicate()
            if not Path(found).is_relative_to(checkout.folder):
                sys.exit(f"Python did not import the package in {checkout.folder}.")
        yield release


def cpu_seconds(process: subprocess.Popen[str]) -> float:
    """Waits for it, and counts its children too. Exits if it fails."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args} exited with {process.returncode}.")
    return usage.ru_utime + usage.ru_stime
