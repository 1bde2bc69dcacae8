"""Marks that change whenever a run's files do, so that what was derived from them can be kept."""

import hashlib
import os
import time
from pathlib import Path
from typing import NamedTuple

import msgspec

from offworld.core.errors import UsageError
from offworld.planning.layout import REFERENCES, journal_names, run_folder

Stamp = tuple[int, int, int, int, bytes]

# A journal ends in a checksum of all its lines.
_ENDING_BYTES = 32
# Two changes within one tick of a file system's clock get the same time. Some count whole seconds, and FAT two.
_TICK_NS, _COARSE_TICK_NS = 50_000_000, 2_000_000_000
_SECOND_NS = 1_000_000_000


class Stamps(NamedTuple):
    """`files` are by path. `whole` is None if any of them is, since nothing derived from the run may then be kept."""

    files: dict[str, Stamp | None]
    whole: bytes | None


def stamp_run(path: Path) -> Stamps:
    """Of all that results are read from. Take them before reading, so that a change meanwhile shows next time."""
    folder = run_folder(path)
    try:
        listings = [journal_names(each) for each in (path, folder / REFERENCES) if each is path or each.is_dir()]
        listings.append((folder, sorted(each.name for each in folder.glob("*.json"))))
    except (OSError, UsageError):
        return Stamps({}, None)
    files = {file: _stamp(file) for inner, names in listings for file in map(f"{inner}{os.sep}".__add__, names)}
    if None in files.values():
        return Stamps(files, None)
    names = os.fsencode("\0".join(files))
    return Stamps(files, hashlib.sha256(names + msgspec.msgpack.encode(list(files.values()))).digest())


def _stamp(file: str) -> Stamp | None:
    """None if the file cannot be read, or changed so lately that a further change might not show.

    A program can set a file's size and its time of modification, but not its change time. Opening the file makes a
    network's file system ask its server, and the ending serves on one that keeps no change time.
    """
    now = time.time_ns()
    try:
        descriptor = os.open(file, os.O_RDONLY | os.O_NONBLOCK)
        try:
            stat = os.fstat(descriptor)
            ending = os.pread(descriptor, _ENDING_BYTES, max(0, stat.st_size - _ENDING_BYTES))
        finally:
            os.close(descriptor)
    except OSError:
        return None
    if abs(now - stat.st_ctime_ns) < (_TICK_NS if stat.st_ctime_ns % _SECOND_NS else _COARSE_TICK_NS):
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, ending
