"""Runs the real `offworld` command, in this process when a test only reads its output, or else in its own."""

import json
import os
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from offworld.cli import main

ROOT = Path(__file__).parents[2]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def offworld(*arguments):
    out, err = StringIO(), StringIO()
    status = 0
    with patch.object(sys, "argv", ["offworld", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as request:
            status = request.code or 0
    return Ran(status, out.getvalue(), err.getvalue())


def succeed(*arguments):
    ran = offworld(*arguments)
    assert ran.status == 0, ran.err
    return ran


def rows(path):
    return json.loads(succeed("report", path, "--json").out)["episodes"]


def start(*arguments, env=None):
    """The command as a process that leads a group of its own, as it does at a terminal."""
    return subprocess.Popen(
        [sys.executable, "-m", "offworld", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(ROOT)} | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def finish(process):
    try:
        out, err = process.communicate(timeout=120)
    finally:
        process.kill()
    return Ran(process.returncode, out, err)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "The condition never came to hold."
        time.sleep(0.01)


def journals(folder):
    return sorted((Path(folder) / "episodes").glob("*.jsonl"))


def lines(journal):
    """The whole lines of a journal, which may be growing."""
    return [json.loads(line) for line in journal.read_bytes().split(b"\n")[:-1]]
