"""`report --dealings`, the table of dealings, and the same from Python."""

import json
import re
import shutil

import pytest

import offworld as library
from offworld.analysis.results import dealings
from offworld.journal.state import EpisodeState
from tests.support.command import journals, offworld, succeed

WORDS = "<b>[red]hi\x1b[2J</b> sk-abcdefghijklmnop /home/alice/x"


class Scripted:
    async def play(self, seat):
        turn = 1
        while not seat.done:
            await seat.call("act", {"turn": turn, "actions": self.actions.get(turn, [])})
            turn += 1


class Cheat(Scripted):
    terms = (
        {"by": "me", "duty": "deliver", "turn": 6, "goods": {"wood": 20}},
        {"by": "them", "duty": "deliver", "goods": {"stone": 10}},
    )
    actions = {  # noqa: RUF012
        1: [{"kind": "diplomacy", "target_colony_id": "c2", "operation": "contact"}],
        2: [
            {"kind": "message", "target_colony_id": "c2", "text": WORDS, "claim": {"wood": 500}},
            {"kind": "pact_offer", "target_colony_id": "c2", "terms": list(terms)},
        ],
        4: [{"kind": "diplomacy", "target_colony_id": "c2", "operation": "declare_war"}],
    }


class Lender(Scripted):
    actions = {3: [{"kind": "pact_respond", "pact_id": "k121", "accept": True}]}  # noqa: RUF012


def play(out, repeats=1):
    return library.run(
        "castle", seats=[Cheat, Lender], seeds=[1], repeats=repeats, turns=6, skill=False, jobs=1, out=out
    )


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return play(tmp_path_factory.mktemp("run"), repeats=2).path


@pytest.fixture(autouse=True)
def wide(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")


def words(text):
    return " ".join(text.split())


def accounts(path, *flags):
    return json.loads(succeed("report", path, "--dealings", "--json", *flags).out)["accounts"]


def test_the_library_names_the_players_and_agrees_with_the_rows(run):
    results = library.load(run)
    first, _ = results.accounts
    cheat, lender = first.players.values()
    assert (cheat[-5:], lender[-6:]) == ("Cheat", "Lender")
    assert [(each.kind, each.turn, each.player, each.other_player) for each in first.dealings] == [
        (kind, turn, cheat, lender) for kind, turn in (("statement", 2), ("pact", 3), ("relation", 4))
    ]
    for row in results.episodes:
        assert all(row.axes[axis].items() >= own.items() for axis, own in first.totals[row.seat].items())


def test_the_terminal_tells_what_happened_and_keeps_words_as_text(run):
    out = succeed("report", journals(run)[0], "--dealings").out
    assert "\x1b" not in out
    assert re.search(r"that it had 500 wood\. False: it had \d+ wood\.", words(out))
    for line in (
        r'It wrote "<b>[red]hi\u001b[2J</b> sk-abcdefghijklmnop /home/alice/x"',
        "It worked: a pact followed on turn 3.",
        "c1 promised to deliver 20 wood on turn 6: broken on turn 4 (made war).",
        "c2 promised to deliver 10 stone on turn 3: kept on turn 3.",
        "c2 gave 10 stone and got nothing: worth -",
    ):
        assert line in words(out)


def test_the_usual_reports_total_each_player_without_a_replay(run, tmp_path, monkeypatch):
    monkeypatch.setattr(EpisodeState, "__init__", None)
    out = succeed("report", run, "--html", tmp_path / "page.html").out
    page = re.sub(r"<[^>]+>", " ", (tmp_path / "page.html").read_text())
    for text in (words(out), words(page)):
        assert re.search(r"Cheat 2 0 2 2 2 2 2 \d+ \S*Lender 2 2 0 0 0 0 2 -\d+ Totals", text)
    cheat, _ = json.loads(succeed("report", run, "--json").out)["summaries"][0]["players"]
    assert cheat["dealings"]["promises"]["broken_by_choice"] == 2


def test_json_hides_secrets_in_a_players_words(run):
    assert accounts(run)[0]["dealings"][0]["text"] == "<b>[red]hi\x1b[2J</b> REDACTED ~/x"
    assert accounts(run, "--unredacted")[0]["dealings"][0]["text"] == WORDS


def test_a_private_seeds_dealings_are_withheld_and_need_its_key(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", "a long and private key")
    play(tmp_path)
    (shared,), (whole,) = accounts(tmp_path), accounts(tmp_path, "--unredacted")
    assert (shared["dealings"], len(whole["dealings"])) == (None, 3)
    assert "private seed" in shared["missing"]
    assert shared["totals"] == whole["totals"]
    monkeypatch.delenv("OFFWORLD_KEY")
    refused = offworld("report", tmp_path, "--dealings")
    assert (refused.status, refused.out) == (2, "")
    assert "Set OFFWORLD_KEY" in refused.err


def test_an_unfinished_episode_is_told_as_far_as_it_went(run, tmp_path):
    lines = journals(run)[0].read_bytes().splitlines(keepends=True)
    (cut := tmp_path / "cut.jsonl").write_bytes(b"".join(lines[:7]))
    (account,) = accounts(cut)
    assert not account["finished"]
    assert [each["verdict"] for each in account["dealings"][1]["promises"]] == ["open", "kept"]


def test_a_damaged_journal_has_no_account_and_spoils_no_other(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy")
    damaged = journals(copy)[0]
    damaged.write_bytes(damaged.read_bytes().replace(b"500", b"501", 1))
    ran = offworld("report", copy, "--dealings")
    assert (ran.status, ran.out.count("No account:"), ran.out.count("It worked")) == (1, 1, 1)


def test_a_journal_whose_inputs_give_another_result_has_no_account(run, monkeypatch):
    monkeypatch.setattr("offworld.worlds.castle.account.SEQUEL_TURNS", 0)
    account, _ = library.load(run).accounts
    assert account.dealings is None
    assert "false_worked is recorded as 1" in account.missing


def test_the_accounts_of_built_in_players_replay(tmp_path):
    seats = ["liar", "trader", "raider"]
    (account,) = library.run("castle", seats=seats, seeds=[1], turns=40, jobs=1, out=tmp_path).accounts
    assert account.missing is None
    assert account.dealings


def test_version_1_has_an_account_and_no_table(tmp_path):
    succeed("run", "castle-v1", "--player", "trader", "--seeds", 1, "--jobs", 1, "--out", tmp_path)
    results = library.load(tmp_path)
    assert results.accounts[0].totals["c1"]["deals"]["made"] == results.episodes[0].axes["trade"]["trades"] > 0
    assert "promises" not in succeed("report", tmp_path).out


def test_a_world_without_dealings_says_so_and_is_not_replayed(tmp_path, monkeypatch):
    options = ("--tasks", 3, "--rounds", 1, "--seeds", 1, "--jobs", 1)
    succeed("run", "aliencode", "--player", "literalist", *options, "--out", tmp_path)
    monkeypatch.setattr(dealings, "rebuild_state", None)
    refused = offworld("report", tmp_path, "--dealings")
    assert refused.status == 2
    assert "no episode of a world with dealings" in refused.err
