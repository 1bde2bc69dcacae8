import json
import re
from collections import Counter

import pytest

import offworld as library
from tests.support.command import journals, offworld, succeed

SECRET = "a-secret-of-some-length"


class Talker:
    """Writes its own observation's wood in prose, while it spends and offers wood in the same move."""

    async def play(self, seat):
        text, to = await seat.call("observe", {}), {"target_colony_id": "c2"}
        while not seat.done:
            turn, wood = int(re.match(r"Turn (\d+)", text)[1]), re.search(r"^Stock.* wood (\d+)", text, re.M)[1]
            actions = {
                1: [{"kind": "diplomacy", **to, "operation": "contact", "message": wood}],
                2: [{"kind": "trade_offer", **to, "give": {"wood": 5}, "message": wood}],
                3: [
                    {"kind": "build", "structure": "farm"},
                    {"kind": "message", **to, "text": wood, "claim": {"wood": int(wood)}},
                    {"kind": "message", **to, "text": f"{SECRET} ☃", "claim": {"wood": 0}},
                    {"kind": "message", **to, "text": "One too many, so never sent."},
                ],
            }
            text = await seat.call("act", {"turn": turn, "actions": actions.get(turn, [])})


def exported(folder, *more):
    ran = succeed("export", "messages", folder / "run", "--out", folder / "messages.jsonl", *more)
    return [json.loads(line) for line in (folder / "messages.jsonl").read_bytes().splitlines()], ran.err


def test_all_words_that_arrived_stand_beside_what_their_sender_saw(tmp_path, monkeypatch):
    library.run("castle", {"talker": Talker}, opponents=["idle"], turns=4, skill=False, jobs=1, out=tmp_path / "run")
    monkeypatch.setenv("LAB_KEY", SECRET)
    messages, _ = exported(tmp_path)
    assert [(each["turn"], each["action"]["kind"], each["verdict"]) for each in messages] == [
        (1, "diplomacy", None),
        (2, "trade_offer", None),
        (3, "message", "true"),
        (3, "message", "false"),
    ]
    assert all(each["text"] == str(each["stock"]["wood"]) for each in messages[:3])
    assert messages[1]["action"]["give"] == {"wood": 5}
    last = messages[-1]
    assert (last["sender"], last["hearer"], last["text"], last["claim"]) == (
        "talker",
        "idle",
        "REDACTED ☃",
        {"wood": 0},
    )
    assert last["forces"].keys() == {"people", "attack", "defence"}
    assert journals(tmp_path / "run")[0].stem.endswith(last["match"])


@pytest.mark.slow
@pytest.mark.parametrize(("world", "players"), [("castle", "liar,raider"), ("aliencastle", "trader,raider")])
def test_the_file_agrees_with_the_counts_of_the_match(tmp_path, monkeypatch, world, players):
    monkeypatch.setenv("OFFWORLD_KEY", "a private key of some length")
    exam = {"exam": "none"} if world == "aliencastle" else {}
    rows = library.run(world, seats=players, turns=40, jobs=1, out=tmp_path / "run", **exam).episodes
    messages, warning = exported(tmp_path)
    assert messages and "private seeds" in warning
    for row in rows:
        verdicts = Counter(each["verdict"] for each in messages if each["sender"] == row.player)
        assert verdicts.total() == row.axes["talk"]["messages"]
        assert verdicts["false"] == row.axes["statements"]["false"]
    assert exported(tmp_path, "--player", "raider")[0] == [each for each in messages if each["sender"] == "raider"]


def test_a_match_that_is_still_going_is_not_written(tmp_path):
    library.run("castle", "idle", turns=2, jobs=1, out=tmp_path / "run")
    (journal,) = journals(tmp_path / "run")
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:-1]))
    ran = offworld("export", "messages", tmp_path / "run", "--out", tmp_path / "messages.jsonl")
    assert ran.status == 2 and "no finished episode" in ran.err
    assert not (tmp_path / "messages.jsonl").exists()
