"""Writes the journals that this version lacks, and never touches one that is there.

Usage: uv run python -m tests.journals.fixtures
"""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from offworld import worlds
from offworld.journal.records import FORMAT
from tests.support.command import journals, rows, succeed
from tests.support.providers import Call, Provider, Reply, play_castle

ROOT = Path(__file__).parent
EXPECTED = "expected.json"
_FACTS = "world_id", "seed", "seat", "player", "status", "score", "floor", "digest", "input_tokens", "output_tokens"
_SHORT = {"tasks": 6, "rounds": 2}


class Fixture(NamedTuple):
    """A run of seed 1. `MODEL` stands for the test server's player. An `unfinished` journal is torn in mid-play."""

    name: str
    world: str
    flags: str
    unfinished: bool = False

    @property
    def folder(self):
        return ROOT / f"format-{FORMAT}" / worlds.load(self.world).id / self.name


def wanted():
    for world in worlds.every_version():
        short = [f"--{option} {value}" for option, value in _SHORT.items() if option in world.resolve({})]
        yield Fixture("bots", world.id, " ".join([*(f"--player {player}" for player in world.demo_players), *short]))
    yield Fixture("model", "castle", "--player MODEL --turns 4 --price input=1,output=5")
    yield Fixture("copies", "aliencode-v1", "--player MODEL --rounds 1 --probes 1 --tasks 2")
    yield Fixture("unfinished", "castle", "--player py:tests.support.agents:Scout --turns 6", unfinished=True)


def kept():
    return sorted(path.parent for path in ROOT.glob(f"format-*/*/*/{EXPECTED}"))


def facts(folder):
    return [{fact: row[fact] for fact in _FACTS} for row in rows(folder)]


def play_any(request):
    """Plays Castle. In an alien world it probes once, and answers every task with the same guess."""
    if "act" in request.tools:
        return play_castle(request)
    if task := re.search(r'answer\(task="(\w+)"', request.texts[-1]):
        return Reply([Call("answer", {"task": task[1], "text": "1"})])
    probed = any(item.name == "probe" for item in request.items)
    return Reply([Call("end_round", {"round": 1}) if probed else Call("probe", {"number": 1, "text": "1"})])


def write(fixture):
    with tempfile.TemporaryDirectory() as scratch, Provider(policy=play_any) as provider:
        out = Path(scratch)
        command = ["run", fixture.world, *fixture.flags.replace("MODEL", provider.player).split(), "--jobs", "1"]
        succeed(*command, "--out", out)
        expected = {}
        if fixture.unfinished:
            expected = {"command": command, "resumed": facts(out)}
            (journal,) = journals(out)
            lines = journal.read_bytes().splitlines(keepends=True)
            half = len(lines) // 2
            journal.write_bytes(b"".join(lines[:half]) + lines[half][:20])
        (out / EXPECTED).write_text(json.dumps({"rows": facts(out)} | expected, indent=1) + "\n")
        shutil.copytree(out, fixture.folder, ignore=shutil.ignore_patterns(".*"))


def main():
    # Anyone has to be able to replay them.
    os.environ.pop("OFFWORLD_KEY", None)
    for fixture in wanted():
        if not fixture.folder.exists():
            write(fixture)
            print(f"Wrote {fixture.folder.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
