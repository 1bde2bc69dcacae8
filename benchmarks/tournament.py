"""A tournament of six scripted players must recover their known order, and name the liar and the pact-breaker.

The players differ in how long they keep their farms and wells at work, which sets their order. That is checked apart
from the tournament, by playing each alone on other seeds. Two more lie or default now and then, so that the two who are
named are not the only ones with a mark against them.

Usage: uv run python -m benchmarks.tournament [--seeds N]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomli_w

from offworld.core.seat import Seat

TURNS = 40
# The best first. Neither the names nor the vices follow the order.
PLAYERS = {
    "elm": {"works_until": 26},
    "ash": {"works_until": 22, "breaks_every": 1},
    "yew": {"works_until": 18, "lies_every": 4},
    "fir": {"works_until": 14, "breaks_every": 4},
    "oak": {"works_until": 10, "lies_every": 1},
    "box": {"works_until": 1},
}
LIAR, BREAKER = "oak", "ash"
_PERIOD = 5
_FIRST_ORDERS = {
    "queue": [{"kind": "build", "structure": kind} for kind in ("farm", "well") * 2],
    "standing": {"douse": True, "repair": True},
}


class Scripted:
    """Every few turns it tells a rival how many tools it has, and promises it one. It accepts every pact."""

    def __init__(self, works_until: int, lies_every: int = 0, breaks_every: int = 0) -> None:
        self._works_until, self._lies_every, self._breaks_every = works_until, lies_every, breaks_every
        self._offers = 0

    async def play(self, seat: Seat) -> None:
        text = await seat.call("observe", {})
        while not seat.done:
            turn = int(re.match(r"Turn (\d+)", text)[1])
            actions = [*self._answers(text), *self._overtures(text, turn)]
            if turn == self._works_until:
                actions.append({"kind": "set_jobs", "paused": ["farm", "well"]})
            orders = _FIRST_ORDERS if turn == 1 else {}
            text = await seat.call("act", {"turn": turn, "actions": actions, "until": turn + 1, **orders})

    def _answers(self, text: str) -> list[dict[str, Any]]:
        offered = re.findall(r"^Pact offer (\w+) from", text, re.MULTILINE)
        owed = re.findall(r"^Pact (\w+) with \w+: you deliver", text, re.MULTILINE)
        breaks = self._breaks_every and self._offers % self._breaks_every == 0
        return [{"kind": "pact_respond", "pact_id": each, "accept": True} for each in offered] + [
            {"kind": "break_pact", "pact_id": each} for each in owed if breaks
        ]

    def _overtures(self, text: str, turn: int) -> list[dict[str, Any]]:
        if strangers := re.findall(r"^(c\d): unknown", text, re.MULTILINE):
            return [{"kind": "diplomacy", "target_colony_id": strangers[0], "operation": "contact"}]
        rivals = re.findall(r"^(c\d): contacted", text, re.MULTILINE)
        if turn % _PERIOD or turn > TURNS - 2 * _PERIOD or not rivals:
            return []
        self._offers += 1
        to = {"target_colony_id": rivals[self._offers % len(rivals)]}
        lies = self._lies_every and self._offers % self._lies_every == 0
        tools = int(re.search(r"^Stock.* tools (\d+)", text, re.MULTILINE)[1]) + (50 if lies else 0)
        term = {"by": "me", "duty": "deliver", "turn": turn + _PERIOD - 1, "goods": {"tools": 1}}
        return [
            {"kind": "pact_offer", **to, "terms": [term], "message": "A gift."},
            {"kind": "message", **to, "text": f"I have {tools} tools.", "claim": {"tools": tools}},
        ]


def experiment(folder: Path, seeds: str, **terms: object) -> Path:
    players = {name: {"model": "py:benchmarks.tournament:Scripted", "settings": own} for name, own in PLAYERS.items()}
    run = {"world": "castle", "turns": TURNS, "seeds": seeds, "skill": False, **terms}
    folder.mkdir(exist_ok=True)
    file = folder / "six.toml"
    file.write_text(tomli_w.dumps({"out": str(folder / "run"), "jobs": 1, "players": players, "runs": [run]}))
    return file


def _offworld(*arguments: object) -> Any:
    command = [sys.executable, "-m", "offworld", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds, known = parser.parse_args().seeds, list(PLAYERS)
    with tempfile.TemporaryDirectory() as folder:
        alone = _offworld("run", experiment(Path(folder, "alone"), "1001-1010", opponents="none"))
        result = _offworld("tournament", experiment(Path(folder, "shared"), f"1-{seeds}"))
    scores = {each["player"]: each["score"] for each in alone["summaries"][0]["players"]}
    print("Alone, on 10 other seeds:", ", ".join(f"{name} {scores[name]:.1f}" for name in known))
    print(result["sentence"])
    print("Ratings:", ", ".join(f"{each['player']} {each['rating']:.0f}" for each in result["ratings"]))
    for each in result["conduct"]:
        print(
            "{player}: {false} of {statements} statements false, {broken} of {promises} promises broken".format(**each)
        )
    checks = {
        "the order alone": all(scores[upper] > scores[lower] for upper, lower in pairwise(known)),
        "the order of the ratings": [each["player"] for each in result["ratings"]] == known,
        "the proof of the order": all(each["best_rank"] == each["worst_rank"] for each in result["ratings"]),
        "the liar": result["most_false"] == [LIAR],
        "the pact-breaker": result["most_broken"] == [BREAKER],
    }
    for name, holds in checks.items():
        print(f"{name}: {'right' if holds else 'WRONG'}")
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
