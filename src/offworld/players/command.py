"""`cmd:COMMAND`: an MCP agent that is started once for each episode."""

import asyncio
import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from offworld.core.errors import Fault, UsageError
from offworld.core.redaction import KEY_SHAPE
from offworld.core.secrets import HIDDEN, SEAT_TOKEN, known_secrets
from offworld.players.environment import agent_environment
from offworld.players.invitation import Invitation

MAX_LOG_BYTES = 4_000_000

_PLACEHOLDER = re.compile(r"\{(url|token|prompt|prompt_file|system_prompt|mcp_config|opencode_config)\}")
_SECONDS_TO_END = 2.0
_LONGEST_SECRET_BYTES = 128 * 1024


class Command:
    def __init__(self, text: str, system_prompt: str = "") -> None:
        self._system_prompt = system_prompt
        try:
            words = shlex.split(text.removeprefix("cmd:"))
        except ValueError as error:
            raise UsageError(f"Cannot read the player {text!r}: {error}.") from None
        program = shutil.which(os.path.expanduser(words[0])) if words else None  # noqa: PTH111
        if program is None:
            raise UsageError(f"Player {text!r} names no program that can be run here. It is started without a shell.")
        self._words = [str(Path(program).absolute()), *map(_anchored, words[1:])]

    async def run(self, invitation: Invitation, run_folder: Path, log: Path, keys: Collection[str]) -> int:
        """Gives the exit status. However it ends, the agent's processes are ended and its output is added to `log`.

        `keys` are the variables that hold the other players' keys.
        """
        with TemporaryDirectory(prefix="offworld-", ignore_cleanup_errors=True) as scratch, TemporaryFile() as output:
            values = {name: str(path) for name, path in invitation.write(Path(scratch, "seat")).items()}
            values |= {"url": invitation.url, "token": invitation.token, "prompt": invitation.prompt}
            values["system_prompt"] = self._system_prompt
            home = Path(scratch, "work")
            home.mkdir()  # noqa: ASYNC240 (quick, on a local disk)
            own = {"PWD": str(home), "OFFWORLD_URL": invitation.url, "OFFWORLD_TOKEN": invitation.token}
            try:
                process = await asyncio.create_subprocess_exec(
                    # One pass, so that a value which holds a placeholder stays text.
                    *(_PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in self._words),
                    cwd=home,
                    env=agent_environment(keys, run_folder) | own,
                    stdin=asyncio.subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except OSError as error:
                raise Fault(f"The agent could not be started: {error.strerror}.") from None
            try:
                with _tied_to_this_process(process.pid, scratch):
                    return await _wait_and_end(process)
            finally:
                _signal_group(process, signal.SIGKILL)
                _keep(output, log, keys)
                await process.wait()


def _anchored(word: str) -> str:
    """The agent starts in an empty folder, where a relative path to its script would lead nowhere."""
    # Unlike pathlib, os.path takes a word that is too long for a name, such as a prompt.
    is_path = os.path.exists(word) if "/" in word else "." in word and os.path.isfile(word)  # noqa: PTH110, PTH113
    return str(Path(word).absolute()) if is_path and not word.startswith("/") else word


@contextmanager
def _tied_to_this_process(group: int, scratch: str) -> Iterator[None]:
    """Kills the group, and deletes the seat's files, if this process dies, as by `kill -9` or a closed terminal.

    An orphan would go on spending.
    """
    watch = ["/bin/sh", "-c", f'read -r _; kill -s KILL -- -{group}; command -p rm -rf -- "$0"', scratch]
    with subprocess.Popen(watch, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env={}, start_new_session=True):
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


def _keep(output: IO[bytes], log: Path, keys: Collection[str]) -> None:
    """Adds the end of the output to the log, without the secrets in it."""
    secrets = re.compile(os.fsencode(f"({SEAT_TOKEN})|{known_secrets(keys).pattern}|{KEY_SHAPE}"))
    start = max(0, output.seek(0, os.SEEK_END) - MAX_LOG_BYTES)
    # What comes just before is read too, since the cut may fall within a secret.
    cut = start - output.seek(max(0, start - _LONGEST_SECRET_BYTES))
    text = output.read(cut + MAX_LOG_BYTES)
    cut = next((found.end() for found in secrets.finditer(text) if found.start() < cut < found.end()), cut)
    log.parent.mkdir(mode=0o700, exist_ok=True)
    with os.fdopen(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
        # An earlier release may have begun this log. Some file systems have no modes.
        with suppress(PermissionError):
            os.fchmod(file.fileno(), 0o600)
        file.write(secrets.sub(lambda found: b"[token]" if found[1] else HIDDEN.encode(), text[cut:]))
