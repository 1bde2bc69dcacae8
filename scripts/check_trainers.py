"""Installs `offworld-slim` beside each trainer, in an environment of its own, and runs that trainer's checks there.

Usage: uv run python scripts/check_trainers.py [verifiers] [openenv] [trl] [--keep FOLDER]

Every model is on loopback or in the process. The checks download PyTorch for TRL, and one tokenizer from Hugging Face.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from offworld.core.extras import TRAINERS

ROOT = Path(__file__).resolve().parents[1]


def check(trainer: str, home: Path) -> None:
    python = home / "bin/python"
    if not python.exists():
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, home], check=True)
    install = ["uv", "pip", "install", "--quiet", "--python", python, "--reinstall-package", "offworld-slim"]
    subprocess.run([*install, ROOT / "slim", TRAINERS[trainer]], check=True)
    # The checks take `tests.support` from the checkout, and Offworld from the environment.
    own = {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1", "TRL_EXPERIMENTAL_SILENCE": "1"}
    if trainer == "verifiers":
        # It would read the user's account from there.
        own["HOME"] = str(home)
    script = ROOT / "scripts/trainers" / f"{trainer}_checks.py"
    subprocess.run([python, "-u", script], cwd=home, env=os.environ | own, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trainers", nargs="*", help=f"Any of {', '.join(TRAINERS)}. The default is all.")
    parser.add_argument("--keep", type=Path, help="Keeps the environments here, and uses those that it finds.")
    given = parser.parse_args()
    if unknown := set(given.trainers) - TRAINERS.keys():
        parser.error(f"There is no check for {min(unknown)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for trainer in given.trainers or TRAINERS:
            check(trainer, (given.keep or Path(scratch)).resolve() / trainer)


if __name__ == "__main__":
    main()
