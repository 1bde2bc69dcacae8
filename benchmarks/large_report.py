"""What `report`, `compare` and `rank` take on a folder of 10,000 episodes.

Usage: uv run python -m benchmarks.large_report [WORLD] [EPISODES]

A few worlds are really played, and their journals are written again under the other seeds with new checksums.
Reports read only a journal's first and last lines, so the copies cost them what real ones would.
"""

import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from benchmarks.whole_command import ENVIRONMENT, measure
from offworld import worlds
from offworld.core.streams import Key
from offworld.journal.file import open_journal, read_journal
from offworld.journal.records import Header, Record
from offworld.planning.folder import take_folder
from offworld.planning.layout import journal_paths
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec

PLAYED_WORLDS = 4
# Enough of the middle to fill the few KB at the end that a reader takes in.
KEPT_LINES = 40
TRIES = 3


def fill(folder: Path, world: str, episodes: int) -> None:
    players = list(worlds.load(world).demo_players)
    played: dict[tuple[int, str], list[Record]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        measure(
            "run",
            world,
            *(f"--player={player}" for player in players),
            "--seeds",
            f"1-{PLAYED_WORLDS}",
            "--no-skill",
            "--out",
            scratch,
        )
        for header, *records in map(read_journal, journal_paths(Path(scratch))):
            assert isinstance(header, Header)
            played[kind_of(header)] = records[-KEPT_LINES:]
    plan = make_plan([RunSpec(world, f"1-{episodes // 2}", players)], {}, Key())
    with take_folder(folder, plan) as backlog:
        for path, header in backlog.to_play.items():
            *middle, result = played[kind_of(header)]
            scores = {seat: score + header.seed % 7 / 100 for seat, score in result.scores.items()}
            with open_journal(path, header) as (journal, _):
                for record in (*middle, replace(result, scores=scores)):
                    journal.append(record)


def kind_of(header: Header) -> tuple[int, str]:
    """Seeds that are a multiple of four apart give a player the same seat."""
    return header.seed % PLAYED_WORLDS, next(
        assignment.player for assignment in header.seats.values() if assignment.evaluated
    )


def main() -> None:
    world = sys.argv[1] if len(sys.argv) > 1 else "castle-v1"
    episodes = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    print(f"{episodes:,} episodes of {world}, best of {TRIES} (target 3 s and 300 MB)")
    ENVIRONMENT["OFFWORLD_CACHE"] = "off"
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), world, episodes)
        for command in (["report"], ["report", "--json"], ["compare"], ["rank"]):
            wall, cpu, megabytes = map(min, zip(*(measure(*command, folder) for _ in range(TRIES)), strict=True))
            print(f"{' '.join(command):14} {wall:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
