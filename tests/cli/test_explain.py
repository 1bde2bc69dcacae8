import json

import pytest

import offworld as library
from offworld import worlds
from offworld.reports.redaction import SEED_WITHHELD
from tests.support.command import journals, offworld, rows, succeed
from tests.support.packages import installed_from

TOKEN = "ow_" + "a" * 43


class Prober:
    async def play(self, seat):
        await seat.call("probe", {"number": 1, "text": f'EMIT("\x1b[2J {TOKEN}")'})
        for number in range(1, 5):
            await seat.call("end_round", {"round": number})
        for task in ("t01", "s1", "rules"):
            await seat.call("answer", {"task": task, "text": ""})


def played(folder, *arguments):
    succeed("run", *arguments, "--seeds", 1, "--jobs", 1, "--no-skill", "--out", folder)
    return journals(folder)[0]


def explained(*arguments):
    return json.loads(succeed("explain", *arguments, "--json").out)


@pytest.mark.parametrize("private", [False, True])
def test_the_moments_of_a_match_and_what_json_withholds_of_a_private_seed(tmp_path, monkeypatch, private):
    if private:
        monkeypatch.setenv("OFFWORLD_KEY", "a private key")
    monkeypatch.setattr("offworld.worlds.castle.review.stand_ins._PLANNER_EFFORT", 0)
    journal = played(tmp_path, "castle", "--seats", "py:tests.support.sleeper:Sleeper,steward", "--turns", 12)
    whole, shown = explained(journal, "--unredacted"), explained(journal)
    costs = [each["cost"] for each in whole["moments"]]
    assert costs == sorted(costs, reverse=True) == [each["cost"] for each in shown["moments"]] != []
    first = whole["moments"][0]
    assert (first["played"], first["call"]["turn"]) == ("Until turn 12.", 1)
    withheld = {"played": SEED_WITHHELD, "better": SEED_WITHHELD, "call": None}
    assert shown["moments"] == [each | withheld if private else each for each in whole["moments"]]
    ran = succeed("explain", tmp_path)
    assert f"Turn {first['turn']} cost {first['cost']:.0f} points" in ran.out
    assert ran.err == "Add --seat c2 for steward.\n"


def test_a_private_seeds_rules_are_numbered_as_in_its_report(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", "a private key")
    journal = played(tmp_path, "aliencode", "--level", 2, "--player", "floor", "--arm", "open-before")
    whole, text = library.explain(journal), succeed("explain", journal, "--json").out
    true_rows = json.loads(succeed("report", tmp_path, "--json", "--unredacted").out)["episodes"]
    numbers = {
        true["id"]: each["id"] for true, each in zip(true_rows[0]["rules"], rows(tmp_path)[0]["rules"], strict=True)
    }
    assert (
        [each["rule"] for each in json.loads(text)["missed_rules"]]
        == [numbers[e.rule] for e in whole.missed_rules]
        != []
    )
    assert not any(each.rule in text or each.truth in text for each in whole.missed_rules)
    assert whole.missed_rules[0].truth in " ".join(succeed("explain", journal).out.split())
    monkeypatch.delenv("OFFWORLD_KEY")
    assert "Set OFFWORLD_KEY" in offworld("explain", journal).err


def test_a_probe_stays_text_and_gives_no_secret_away(tmp_path):
    library.run("aliencode", [Prober], seeds="1", level=2, tasks=1, skill=False, out=tmp_path)
    assert [each["probe"] for each in explained(tmp_path)["idle_probes"]] == ['EMIT("\x1b[2J REDACTED")']
    assert "\\x1b[2J" in succeed("explain", tmp_path).out


def test_what_cannot_be_explained_says_why(tmp_path):
    def refusal(*arguments):
        ran = offworld("explain", *arguments)
        assert (ran.status, ran.out) == (2, "")
        return ran.err

    journal = played(tmp_path / "a", "castle", "--player", "idle", "--player", "steward", "--turns", 3)
    assert "holds 2 episodes. Give the journal of one" in refusal(tmp_path / "a")
    assert "Unknown seat 'c9'" in refusal(journal, "--seat", "c9")
    assert "holds no episodes" in refusal(tmp_path)
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:-2]))
    assert "is not finished" in refusal(journal)
    assert "sat no exam" in refusal(
        played(tmp_path / "b", "aliencastle", "--player", "idle", "--turns", 2, "--exam", "none")
    )
    assert "settles no rule" in refusal(played(tmp_path / "c", "aliencastle-v1", "--player", "idle", "--turns", 2))


def test_a_world_that_does_not_explain_says_so(tmp_path, monkeypatch):
    with installed_from("plugins.md", tmp_path / "site"):
        assert (
            "vault-v1 cannot explain" in offworld("explain", played(tmp_path / "a", "vault", "--player", "floor")).err
        )
    monkeypatch.setitem(worlds._MODULES, "lockbox", "tests.support.lockbox")
    assert "has no inference" in offworld("explain", played(tmp_path / "b", "lockbox", "--player", "floor")).err
