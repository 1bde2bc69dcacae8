"""The functions that `import offworld` offers."""

import asyncio
import json
import re
import subprocess
import sys

import msgspec
import pytest

import offworld
from tests.support.agents import Waiter
from tests.support.command import ROOT, journals, rows, succeed
from tests.support.providers import Hold, Provider

SMALL = {"seeds": "1-8", "turns": 12, "jobs": 1}


@pytest.fixture
def results(tmp_path):
    return offworld.run("castle", ["steward", "idle"], out=tmp_path / "run", **SMALL)


def test_the_values_are_those_of_the_commands_and_nothing_is_printed(tmp_path, capfd):
    results = offworld.run("castle", ["steward", "idle"], out=tmp_path, **SMALL)
    comparison, board, replay = offworld.compare(results), offworld.rank(tmp_path), offworld.replay(results)
    assert capfd.readouterr() == ("", "")
    assert results.episodes == offworld.load(str(tmp_path)).episodes
    assert [(row.score, row["digest"]) for row in results.episodes] == [
        (row["score"], row["digest"]) for row in rows(tmp_path)
    ]
    assert (comparison.verdict, comparison.claim, comparison.wins, comparison.label_a) == ("a", "wins", 8, "steward")
    for value, command in ((comparison, "compare"), (board, "rank")):
        assert json.loads(msgspec.json.encode(value)) == json.loads(succeed(command, tmp_path, "--json").out)
    assert (replay.ok, len(replay.agree)) == (True, 16)


@pytest.mark.slow
def test_results_give_a_pandas_table_and_show_as_a_table(tmp_path):
    results = offworld.run(
        "castle", {"<b>": "idle", "other": Waiter}, seeds=range(1, 3), turns=2, jobs=1, skill=False, out=tmp_path
    )
    table = results.to_pandas()
    assert table.groupby("player")["score"].mean().to_dict() == {
        each.player: each.score for each in results.summaries[0].players
    }
    assert table["options.turns"].tolist() == [2] * 4
    assert "<td>&lt;b&gt;</td>" in results._repr_html_()
    assert re.search(r"castle-v2 \(grassland.*\) +other +2 ", repr(results))


def test_progress_counts_up_to_the_total_in_each_stage(tmp_path):
    seen = []
    offworld.run("castle-v1", Waiter, seeds="1-2", turns=3, jobs=1, out=tmp_path, progress=seen.append)
    last = {each.stage: (each.finished, each.total) for each in seen}
    assert last == {"episodes": (2, 2), "references": (4, 4)}
    assert (seen[0].finished, seen[0].total) == (0, 2)


def test_a_fault_is_told_and_counted_and_the_same_call_resumes(tmp_path, monkeypatch):
    seen, call = (
        [],
        {"players": "py:tests.support.agents:Breaks", "turns": 4, "jobs": 1, "out": tmp_path, "skill": False},
    )
    monkeypatch.setenv("BREAK", "1")
    assert offworld.run("castle", **call, progress=seen.append).remaining == 1
    assert any("Fault on seed 1" in (each.message or "") for each in seen)
    monkeypatch.delenv("BREAK")
    assert offworld.run("castle", **call).remaining == 0


def test_run_works_inside_a_running_loop_and_so_does_run_async(tmp_path, results):
    async def notebook():
        blocking = offworld.run("castle", ["steward", "idle"], out=tmp_path / "a", **SMALL)
        return blocking, await offworld.run_async("castle", ["steward", "idle"], out=tmp_path / "b", **SMALL)

    for each in asyncio.run(notebook()):
        assert [row.digest for row in each.episodes] == [row.digest for row in results.episodes]


def test_a_cancelled_run_journals_the_reply_that_was_on_its_way(tmp_path):
    hold = Hold()

    async def cancelled(provider):
        running = asyncio.create_task(offworld.run_async("castle", provider.player, turns=3, out=tmp_path))
        while not provider.requests:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        running.cancel()
        asyncio.get_running_loop().call_later(0.05, hold.release)
        with pytest.raises(asyncio.CancelledError):
            await running

    with Provider(script={1: hold}) as provider:
        asyncio.run(cancelled(provider))
    assert [(row.status, row.requests) for row in offworld.load(tmp_path).episodes] == [("unfinished", 1)]


@pytest.mark.slow
def test_a_duel_returns_its_verdict(tmp_path):
    duel = offworld.duel("castle-v1", "reference", "floor", turns=12, jobs=1, out=tmp_path)
    assert (duel.verdict, duel.ended, duel.worlds) == ("a", True, 7)
    assert str(duel) == offworld.compare(tmp_path).sentence


@pytest.mark.slow
def test_a_duel_stops_when_another_model_answers_under_the_same_name(tmp_path):
    with Provider() as provider:
        terms = {"turns": 1, "out": tmp_path, "skill": False}
        assert offworld.duel("castle", provider.player, "idle", max_worlds=2, **terms).verdict == "undecided"
        provider.served = "another"
        with pytest.raises(offworld.UsageError, match="stands for different players"):
            offworld.duel("castle", provider.player, "idle", max_worlds=9, jobs=1, **terms)
    assert len(journals(tmp_path)) <= 6


def test_an_estimate_writes_nothing_and_is_the_json_of_a_dry_run(tmp_path):
    out = tmp_path / "run"
    flags = "--turns", 5, "--price", "input=1,output=2", "--out", out, "--dry-run", "--json"
    with Provider() as provider:
        estimate = offworld.estimate("castle-v1", provider.player, turns=5, price={"input": 1, "output": 2}, out=out)
        printed = json.loads(succeed("run", "castle-v1", "--player", provider.player, *flags).out)
    assert not provider.requests
    for key in ("requests", "input_tokens", "output_tokens", "dollars"):
        assert printed[key] == getattr(estimate, key) > 0
    assert (estimate.requests, out.exists()) == (5, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"turn": 3}, "Did you mean 'turns'"),
        ({"arm": "none"}, "arm does not apply to castle"),
        ({"turns": "many"}, "turns must be a whole number"),
        ({"jobs": 0}, "jobs is a whole number"),
        ({"players": "mcp"}, "needs `progress`"),
        ({"settings": {"max_tokens": 9}}, "no player is one"),
    ],
)
def test_a_wrong_argument_raises_and_writes_nothing(tmp_path, arguments, cause):
    with pytest.raises(offworld.UsageError, match=cause):
        offworld.run("castle", **{"players": "idle", "out": tmp_path / "run"} | arguments)
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_the_page_runs_as_a_script_with_no_main_guard(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    script = "\n".join(block for block in blocks if "await offworld" not in block and "anthropic:" not in block)
    (tmp_path / "script.py").write_text(script)
    ran = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=200)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "steward wins more often than idle" in ran.stdout
