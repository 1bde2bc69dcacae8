import os
import signal
from dataclasses import replace

import pytest

from offworld.players.spec import Price
from tests.support.command import finish, journals, lines, offworld, rows, start, succeed, wait_until
from tests.support.providers import Hold, Provider, play_castle

pytestmark = pytest.mark.slow

TURNS, SEEDS = 6, 3


def plan(folder, provider, world="castle", **fields):
    path = folder / "plan.toml"
    run = f'[[runs]]\nworld = "{world}"\nseeds = "1-{SEEDS}"\nturns = {TURNS}\nskill = false'
    path.write_text(provider.toml("model", **fields) + run)
    return "run", path, "--out", folder


def statuses(folder):
    return [row["status"] for row in rows(folder)]


def assert_paid_once_for_each_turn(provider, folder):
    assert statuses(folder) == ["finished"] * SEEDS
    assert len(provider.ledger) == TURNS * SEEDS
    assert sum(row["input_tokens"] + row["output_tokens"] for row in rows(folder)) == provider.billed.total
    assert not provider.rejections
    succeed("replay", folder)


def test_after_kill_9_only_the_request_in_flight_is_sent_again(tmp_path):
    hold = Hold()
    with Provider(script={TURNS + 3: hold}) as provider:
        command = *plan(tmp_path, provider), "--jobs", 1
        process = start(*command)
        wait_until(hold.reached.is_set)
        process.kill()
        finish(process)
        assert statuses(tmp_path) == ["finished", "unfinished"]
        finished = journals(tmp_path)[0]
        before = finished.read_bytes(), finished.stat().st_mtime_ns

        succeed(*command)
        assert (finished.read_bytes(), finished.stat().st_mtime_ns) == before
        assert len(provider.requests) == TURNS * SEEDS + 1
        assert provider.requests[TURNS + 2].body == provider.requests[TURNS + 3].body
        assert_paid_once_for_each_turn(provider, tmp_path)


def test_ctrl_c_journals_the_reply_on_its_way_and_resumes(tmp_path):
    hold = Hold()
    with Provider(script={3: hold}) as provider:
        command = *plan(tmp_path, provider), "--jobs", 1
        process = start(*command)
        wait_until(hold.reached.is_set)
        os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.readline().startswith("Stopping")
        hold.release()
        ran = finish(process)
        assert ran.status == 1
        assert "Run the same command to resume" in ran.err and "Traceback" not in ran.err
        assert [row["requests"] for row in rows(tmp_path)] == [3]

        succeed(*command)
        assert len(provider.requests) == TURNS * SEEDS
        assert_paid_once_for_each_turn(provider, tmp_path)


def test_the_cost_limit_holds_over_concurrent_episodes_and_over_a_resume(tmp_path):
    with Provider() as provider:
        command = plan(tmp_path, provider, price=Price(10, 10), settings={"max_tokens": 200})
        for _ in range(2):
            ran = offworld(*command, "--max-cost", 0.4)
            assert ran.status == 1
            assert "higher --max-cost" in ran.err
            assert 0.1 < provider.billed.total * 10 / 1e6 <= 0.4
            assert "fault" not in statuses(tmp_path)

        succeed(*command, "--max-cost", 100)
        assert_paid_once_for_each_turn(provider, tmp_path)


def test_a_cost_limit_buys_whole_episodes(tmp_path):
    with Provider() as provider:
        command = plan(tmp_path, provider, price=Price(10, 10), settings={"max_tokens": 200})
        succeed(*command, "--out", tmp_path / "all")
        each = provider.billed.total * 10 / 1e6 / SEEDS
        assert offworld(*command, "--max-cost", 2.6 * each).status == 1
    assert statuses(tmp_path)[:2] == ["finished"] * 2


def test_a_dry_run_sends_nothing_writes_nothing_and_is_near_the_truth(tmp_path):
    def at_the_assumed_length(request):
        return replace(play_castle(request), text="Hmm. " * 450)

    with Provider("anthropic", at_the_assumed_length) as provider, pytest.MonkeyPatch.context() as patch:
        command = plan(tmp_path, provider, "castle-v1", price=Price(1, 5))
        line = next(line for line in succeed(*command, "--dry-run").out.splitlines() if line.startswith("model"))
        episodes, requests, input_tokens = (int(word.replace(",", "")) for word in line.split()[1:4])
        assert not provider.requests and [path.name for path in tmp_path.iterdir()] == ["plan.toml"]

        for name, value in provider.environment.items():
            patch.setenv(name, value)
        succeed(*command)
        assert episodes == SEEDS
        assert requests == pytest.approx(len(provider.ledger), rel=0.1)
        assert input_tokens == pytest.approx(provider.billed.all_input, rel=0.4)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL)])
def test_workers_end_with_the_run_and_their_episodes_resume(tmp_path, stop, status):
    (tmp_path / "hold").touch()
    held = {"HOLD": str(tmp_path / "hold")}
    players = "--player", "py:tests.support.agents:Held", "--seeds", "1-2"
    command = "run", "castle", *players, "--turns", 5, "--no-skill", "--jobs", 2, "--out", tmp_path
    process = start(*command, env=held)

    def moves(journal):
        return [line["arguments"]["turn"] for line in lines(journal) if line.get("tool") == "act"]

    wait_until(lambda: [moves(journal) for journal in journals(tmp_path)] == [[1, 2, 3]] * 2)
    second = offworld(*command)
    assert second.status == 2 and "Another run is using" in second.err
    # Ctrl-C reaches the whole group, and a kill only the parent.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    # The output ends only when the workers, which share it, have ended too.
    ran = finish(process)
    assert ran.status == status and "Traceback" not in ran.err

    (tmp_path / "hold").unlink()
    assert finish(start(*command, env=held)).status == 0
    assert [moves(journal) for journal in journals(tmp_path)] == [[1, 2, 3, 4, 5]] * 2
    succeed("replay", tmp_path)
