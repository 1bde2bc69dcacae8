"""Reads a `[players.NAME]` table, and the system prompt that it may hold or point to."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from offworld.core.errors import UsageError
from offworld.planning.tables import read_table, read_text, underscored
from offworld.players.spec import PlayerSpec

# It has to fit into one argument of a `cmd:` player, which Linux holds to 128 KiB.
MAX_PROMPT_BYTES = 100_000

_FILE_NAME = re.compile(r"(?:\S+|\S*[/\\].*)\.(?:txt|md|prompt)", re.IGNORECASE)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def read_player(table: object, place: str, folder: Path = Path()) -> PlayerSpec:
    """`place` begins any message. A prompt's file is read from `folder`."""
    if isinstance(table, dict):
        table = underscored(table)
        table["system_prompt"] = read_prompt(table.get("system_prompt"), place, folder)
    return read_table(table, PlayerSpec, place)


def read_prompt(given: object, place: str, folder: Path = Path()) -> str | None:
    """Takes text, `{file = PATH}` or a path object. How an editor ends lines or a file makes no other prompt."""
    if given is None:
        return None
    if file := prompt_file(given):
        path = folder / os.path.expanduser(file)  # noqa: PTH111 (pathlib raises for an unknown user)
        text = read_text(path, "a system prompt", MAX_PROMPT_BYTES)
        if not text.strip():
            raise UsageError(f"{place}: the system prompt in {path} is empty.")
    elif isinstance(given, str):
        text = given.replace("\r\n", "\n")
    else:
        raise UsageError(f'{place}: system_prompt is text in quotes, or {{ file = "prompt.txt" }}.')
    if _NOT_TEXT.search(text):
        raise UsageError(f"{place}: the system prompt is not plain text. Save it as UTF-8.")
    if len(text.encode()) > MAX_PROMPT_BYTES:
        raise UsageError(f"{place}: the system prompt is too long. The limit is {MAX_PROMPT_BYTES:,} bytes.")
    text = text.strip()
    if not file and len(text) < 256 and _FILE_NAME.fullmatch(text):
        raise UsageError(
            f"{place}: the model would be sent the name {text}, and not what the file holds.\n"
            f"Write system_prompt = {{ file = '{text}' }}."
        )
    return text or None


def prompt_file(given: object) -> Path | None:
    if isinstance(given, Mapping) and set(given) == {"file"} and isinstance(given["file"], str | os.PathLike):
        return Path(given["file"])
    return Path(given) if isinstance(given, os.PathLike) else None
