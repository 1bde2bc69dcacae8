"""`cmd:COMMAND`: an MCP agent that is started once for each episode."""

import asyncio
import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from offworld.core.errors import Fault, UsageError
from offworld.core.keys import VARIABLE
from offworld.players.invitation import Invitation

MAX_LOG_BYTES = 4_000_000

_PLACEHOLDER = re.compile(r"\{(url|token|prompt|prompt_file|mcp_config|opencode_config)\}")
_SECONDS_TO_END = 2.0


class Command:
    def __init__(self, text: str) -> None:
        try:
            words = shlex.split(text.removeprefix("cmd:"))
        except ValueError as error:
            raise UsageError(f"Cannot read the player {text!r}: {error}.") from None
        program = shutil.which(os.path.expanduser(words[0])) if words else None  # noqa: PTH111
        if program is None:
            raise UsageError(f"Player {text!r} names no program that can be run here. It is started without a shell.")
        self._words = [str(Path(program).absolute()), *map(_anchored, words[1:])]

    async def run(self, invitation: Invitation, run_folder: Path, log: Path) -> int:
        """Gives the exit status. However it ends, the agent's processes are ended and its output is added to `log`."""
        with TemporaryDirectory(prefix="offworld-", ignore_cleanup_errors=True) as scratch, TemporaryFile() as output:
            values = {name: str(path) for name, path in invitation.write(Path(scratch, "seat")).items()}
            values |= {"url": invitation.url, "token": invitation.token, "prompt": invitation.prompt}
            home = Path(scratch, "work")
            home.mkdir()  # noqa: ASYNC240 (quick, on a local disk)
            try:
                process = await asyncio.create_subprocess_exec(
                    # One pass, so that a value which holds a placeholder stays text.
                    *(_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in self._words),
                    cwd=home,
                    env=_environment(run_folder, home, invitation),
                    stdin=asyncio.subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except OSError as error:
                raise Fault(f"The agent could not be started: {error.strerror}.") from None
            try:
                with _tied_to_this_process(process.pid):
                    return await _wait_and_end(process)
            finally:
                _signal_group(process, signal.SIGKILL)
                _keep(output, log, invitation.token)
                await process.wait()


def _anchored(word: str) -> str:
    """The agent starts in an empty folder, where a relative path to its script would lead nowhere."""
    # Unlike pathlib, os.path takes a word that is too long for a name, such as a prompt.
    is_path = os.path.exists(word) if "/" in word else "." in word and os.path.isfile(word)  # noqa: PTH110, PTH113
    return str(Path(word).absolute()) if is_path and not word.startswith("/") else word


def _environment(run_folder: Path, home: Path, invitation: Invitation) -> dict[str, str]:
    spellings = "|".join(re.escape(str(path)) for path in (run_folder.resolve(), run_folder.absolute()))
    run_path = re.compile(rf"({spellings})(?![\w.-])")
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in (VARIABLE, "OLDPWD") and (name in ("PATH", "HOME") or not run_path.search(value))
    }
    return kept | {"PWD": str(home), "OFFWORLD_URL": invitation.url, "OFFWORLD_TOKEN": invitation.token}


@contextmanager
def _tied_to_this_process(group: int) -> Iterator[None]:
    """Kills the group if this process dies, as by `kill -9` or a closed terminal. An orphan would go on spending."""
    watch = ["/bin/sh", "-c", f"read -r _; kill -s KILL -- -{group}"]
    with subprocess.Popen(watch, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True):
        yield


async def _wait_and_end(process: asyncio.subprocess.Process) -> int:
    try:
        return await process.wait()
    finally:
        _signal_group(process, signal.SIGTERM)
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _SECONDS_TO_END)


def _signal_group(process: asyncio.subprocess.Process, number: signal.Signals) -> None:
    """The agent leads a process group of its own, so this reaches whatever it started."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)


def _keep(output: IO[bytes], log: Path, token: str) -> None:
    output.seek(max(0, output.seek(0, os.SEEK_END) - MAX_LOG_BYTES))
    log.parent.mkdir(exist_ok=True)
    with log.open("ab") as file:
        file.write(output.read().replace(token.encode(), b"[token]"))
