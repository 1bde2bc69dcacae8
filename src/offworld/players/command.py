"""`cmd:COMMAND`: an MCP agent that is started once for each episode."""

import asyncio
import os
import re
import shlex
import shutil
import signal
from contextlib import suppress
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
        program = shutil.which(Path(words[0]).expanduser()) if words else None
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
                return await process.wait()
            finally:
                await _end(process)
                _keep(output, log, invitation.token)


def _anchored(word: str) -> str:
    """The agent starts in an empty folder, where a relative path to its script would lead nowhere."""
    return os.path.abspath(word) if ("." in word or "/" in word) and os.path.isfile(word) else word  # noqa: PTH100, PTH113


def _environment(run_folder: Path, home: Path, invitation: Invitation) -> dict[str, str]:
    run_path = str(run_folder.resolve())
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in (VARIABLE, "OLDPWD") and (run_path not in value or name in ("PATH", "HOME"))
    }
    return kept | {"PWD": str(home), "OFFWORLD_URL": invitation.url, "OFFWORLD_TOKEN": invitation.token}


async def _end(process: asyncio.subprocess.Process) -> None:
    """The agent leads a process group of its own, so this reaches whatever it started."""
    try:
        with suppress(ProcessLookupError, PermissionError, TimeoutError):
            os.killpg(process.pid, signal.SIGTERM)
            await asyncio.wait_for(process.wait(), _SECONDS_TO_END)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


def _keep(output: IO[bytes], log: Path, token: str) -> None:
    output.seek(max(0, output.seek(0, os.SEEK_END) - MAX_LOG_BYTES))
    log.parent.mkdir(exist_ok=True)
    with log.open("ab") as file:
        file.write(output.read().replace(token.encode(), b"[token]"))
