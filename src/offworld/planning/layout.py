"""Where things are in a run's folder."""

import hashlib
import os
import re
from pathlib import Path
from typing import TypeVar

import msgspec

from offworld.core.errors import UsageError
from offworld.journal.records import Header
from offworld.planning.plan import Plan

EPISODES = "episodes"
REFERENCES = "references"
PLAN = "plan.json"
TRACKS = "tracks.json"
LOCK = ".lock"
CLUSTER = ".cluster"
LOGS = "logs"
SERVER = "server"

T = TypeVar("T")


def episode_path(folder: Path, header: Header) -> Path:
    return folder / EPISODES / episode_name(header)


def episode_name(header: Header) -> str:
    """The name is for people. The hash at its end keeps different episodes apart."""
    seating = [(assignment.player, assignment.evaluated) for assignment in header.seats.values()]
    identity = msgspec.json.encode([header.conditions, header.seed, header.repeat, seating], order="sorted")
    evaluated = [f"{seat}-{assignment.player}" for seat, assignment in header.seats.items() if assignment.evaluated]
    players = re.sub(r"[^a-z0-9]+", "-", "-".join(evaluated).lower())[:60].strip("-")
    mark = hashlib.blake2b(identity, digest_size=5).hexdigest()
    return f"{header.conditions.world}-s{header.seed}-r{header.repeat}-{players}-{mark}.jsonl"


def has_journal_name(path: Path) -> bool:
    return bool(re.search(r"-s\d+-.*[0-9a-f]{10}\.jsonl$", path.name))


def table_id(journal: Path) -> str:
    """The end of a journal's name, which is enough to tell it from the others in its folder."""
    return journal.stem.rpartition("-")[2]


def journal_paths(path: Path) -> list[Path]:
    """The journals in a run's folder or its `episodes` folder, or the one journal that `path` names."""
    folder, names = journal_names(path)
    return [folder / name for name in names]


def journal_names(path: Path) -> tuple[Path, list[str]]:
    """The folder of `journal_paths`, and their names. Many names are much quicker to make than as many paths."""
    try:
        if path.is_file():
            if path.suffix.lower() == ".csv":
                raise UsageError(f"{path} is no journal. `offworld compare` and `offworld rank` read scores from CSV.")
            return path.parent, [path.name]
        folder = path / EPISODES if (path / EPISODES).is_dir() else path
        # Copying a folder on macOS can leave a hidden `._` file beside each real one.
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if entry.is_file())
        return folder, [name for name in names if name.endswith(".jsonl") and not name.startswith(".")]
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Give the --out folder of a run.") from None


def run_folder(path: Path) -> Path:
    """`path` is as for `journal_paths`."""
    folder = path.parent if path.is_file() else path
    is_inner = folder.name in (EPISODES, REFERENCES) and not (folder / EPISODES).is_dir()
    return folder.parent if is_inner else folder


def stored_plan(folder: Path, notes: list[str] | None = None) -> Plan | None:
    return read_stored(folder / PLAN, Plan, "Episodes that have not started cannot be counted.", notes)


def read_stored(file: Path, kind: type[T], consequence: str, notes: list[str] | None) -> T | None:
    """None if the file is missing or unreadable. No score rests on it, so the latter is only added to `notes`."""
    try:
        return msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=kind) if file.is_file() else None
    except (OSError, ValueError, RecursionError) as error:
        if notes is not None:
            notes.append(f"Cannot read {file}: {error}. {consequence}")
        return None
