"""One scheduler serves every test. Its two workers have the provider's key and a private one, and no command has."""

import json
import os
import shutil
import signal
import socket
import threading
import time
from pathlib import Path

import psutil
import pytest

import offworld as package
from offworld.players.spec import Price
from offworld.runner.cluster import link
from tests.support.cluster import Cluster
from tests.support.command import ROOT, finish, journals, lines, offworld, rows, start, succeed, wait_until
from tests.support.providers import KEY, Provider, play_castle, turn_of

pytestmark = pytest.mark.slow

PRIVATE = "a private key of the workers"
TURNS, SEEDS = 5, 4


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("cluster")
    with Cluster(scratch) as cluster:
        cluster.hold = scratch / "hold"
        cluster.environment |= {"OFFWORLD_TEST_KEY": KEY, "OFFWORLD_KEY": PRIVATE, "HOLD": str(cluster.hold)}
        yield cluster


@pytest.fixture
def cluster(shared):
    shared.add_workers(2 - len(shared.workers))
    return shared


def digests(folder):
    return {(row["seed"], row["player"]): row["digest"] for row in rows(folder)}


def statuses(folder):
    return [row["status"] for row in rows(folder)]


def model_run(folder, provider, **fields):
    plan = folder / "plan.toml"
    table = provider.toml("model", api_key_env="OFFWORLD_TEST_KEY", **fields)
    plan.write_text(table + f'[[runs]]\nworld = "castle-v1"\nseeds = "1-{SEEDS}"\nturns = {TURNS}\nskill = false')
    return "run", plan, "--out", folder


def held_run(folder):
    player = "--player", "py:tests.support.agents:Held", "--no-skill"
    return "run", "castle", *player, "--seeds", "1-3", "--turns", 5, "--no-skill", "--out", folder


def moves(folder):
    return [
        [line["arguments"]["turn"] for line in lines(each) if line.get("tool") == "act"] for each in journals(folder)
    ]


def runners(cluster):
    # Without a pause, waiting on this costs more than what is waited for.
    time.sleep(0.2)
    return [child for worker in cluster.workers for child in psutil.Process(worker.pid).children()]


def open_journals(cluster):
    return [file for each in runners(cluster) for file in each.open_files() if file.path.endswith(".jsonl")]


def refusal(*arguments):
    ran = offworld(*arguments)
    assert ran.status == 2 and len(ran.err.splitlines()) <= 2, ran.err
    return ran.err


def test_a_cluster_gives_the_digests_of_a_local_run_and_stays_on_loopback(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", PRIVATE)
    monkeypatch.chdir(tmp_path)
    players = "--player", "steward", "--player", "py:tests.support.agents:Scout"
    command = "run", "castle-v1", *players, "--seeds", "1-5", "--turns", 3
    checks = sum(each.log.read_text().count("try_out") for each in cluster.workers)
    succeed(*command, "--out", "there", "--scheduler", cluster.address)
    succeed(*command, "--out", "here", "--jobs", 1)
    assert digests("there") == digests("here") and statuses("there") == ["finished"] * 10
    assert sorted(os.listdir("there")) == sorted(os.listdir("here"))  # noqa: PTH208
    # Each worker is checked once for the episodes, and once for their references.
    assert sum(each.log.read_text().count("try_out") for each in cluster.workers) - checks == 4
    references = [
        {each.name: lines(each)[-1] for each in Path(out, "references").iterdir()} for out in ("there", "here")
    ]
    assert references[0] == references[1] and len(references[0]) == 10
    wait_until(lambda: not runners(cluster))
    processes = [psutil.Process(each.pid) for each in (cluster.scheduler, *cluster.workers)]
    assert {each.laddr.ip for process in processes for each in process.net_connections()} == {"127.0.0.1"}


def test_a_duel_ends_with_the_verdict_of_a_local_one(cluster, tmp_path):
    command = "duel", "castle-v1", "steward", "idle", "--turns", 10, "--json"
    there = json.loads(succeed(*command, "--out", tmp_path / "there", "--scheduler", cluster.address).out)
    here = json.loads(succeed(*command, "--out", tmp_path / "here", "--jobs", 1).out)
    facts = "verdict", "worlds", "difference", "low", "high"
    assert [there[fact] for fact in facts] == [here[fact] for fact in facts]
    assert there["verdict"] == "a" and len(journals(tmp_path / "there")) < 200


def test_the_cost_limit_holds_across_workers_and_a_killed_one_loses_only_its_request(cluster, tmp_path, monkeypatch):
    def kill_one_worker():
        (runner,) = psutil.Process(cluster.workers[0].pid).children()
        cluster.kill(cluster.workers[0])
        runner.kill()
        killed.set()

    def both_in_mid_match(request):
        if turn_of(request) == 3 and not killed.is_set():
            both_asking.wait(90)
        return play_castle(request)

    killed, both_asking = threading.Event(), threading.Barrier(2, kill_one_worker)
    with Provider(policy=both_in_mid_match) as provider:
        command = model_run(tmp_path, provider, price=Price(10, 10), settings={"max_tokens": 200})
        ran = offworld(*command, "--scheduler", cluster.address, "--max-cost", 0.6, "--jobs", 2)
        assert ran.status == 1 and "higher --max-cost" in ran.err and killed.is_set()
        spent = sum(row["dollars"] for row in rows(tmp_path))
        assert 0.45 < spent <= 0.6 and f"${spent:.2f} of $0.60" in ran.err
        assert statuses(tmp_path).count("finished") == 3 and "fault" not in statuses(tmp_path)
        assert len(provider.requests) == sum(row["requests"] for row in rows(tmp_path)) + 1

        monkeypatch.setenv("OFFWORLD_TEST_KEY", KEY)
        # What the unfinished episode has cost counts once, so its allowance is what is left and no more.
        assert offworld(*command, "--scheduler", cluster.address, "--max-cost", spent + 0.001).status == 1
        assert sum(row["dollars"] for row in rows(tmp_path)) == spent
        succeed(*command)
        assert len(provider.requests) == TURNS * SEEDS + 1 and not provider.rejections
        succeed(*command, "--out", tmp_path / "here")
    assert digests(tmp_path) == digests(tmp_path / "here")
    succeed("replay", tmp_path)


def test_ctrl_c_and_kill_9_stop_the_workers_and_a_killed_worker_hands_over(cluster, tmp_path):
    cluster.hold.touch()
    command = *held_run(tmp_path), "--scheduler", cluster.address
    for stop, status in (signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL):
        process = start(*command)
        wait_until(lambda: len(open_journals(cluster)) == 2 and moves(tmp_path) == [[1, 2, 3]] * 2)
        process.send_signal(stop)
        ran = finish(process)
        assert ran.status == status and "Traceback" not in ran.err
        wait_until(lambda: not runners(cluster))

    process = start(*command)
    wait_until(lambda: len(open_journals(cluster)) == 2)
    cluster.keep_workers(1)
    cluster.hold.unlink()
    assert finish(process).status == 0
    assert moves(tmp_path) == [[1, 2, 3, 4, 5]] * 3
    succeed("replay", tmp_path)


def test_what_a_worker_lacks_is_named_before_anything_is_played(shared, tmp_path, monkeypatch):
    shared.keep_workers(1)
    shared.add_workers(1 - len(shared.workers))
    command = "run", "castle", "--scheduler", shared.address, "--out", tmp_path / "run", "--player"
    with monkeypatch.context() as patch:
        patch.setenv("OFFWORLD_KEY", "a key that no worker has")
        told = refusal(*command, "steward")
    assert "Worker tcp://127.0.0.1:" in told and "Set OFFWORLD_KEY" in told

    # Each process finds a folder of its own at this path.
    monkeypatch.chdir(tmp_path)
    assert "cannot see or write the run's folder" in refusal(*command, "steward", "--out", "/proc/self/cwd/unshared")

    with Provider() as provider:
        monkeypatch.setenv("ONLY_HERE", KEY)
        plan = tmp_path / "plan.toml"
        plan.write_text(provider.toml("model", api_key_env="ONLY_HERE") + '[[runs]]\nworld = "castle"\nseeds = 1')
        assert "Set the environment variable ONLY_HERE" in refusal("run", plan, *command[2:-1])

    other = shutil.copytree(Path(package.__file__).parent, tmp_path / "other" / "offworld")
    (other / "worlds" / "patch.py").touch()
    shared.keep_workers(0)
    shared.add_workers(1, PYTHONPATH=os.pathsep.join([str(other.parent), str(ROOT)]))
    assert "Install the same on every worker" in refusal(*command, "steward")

    for folder, body in ((tmp_path, "pass"), (other.parent, "return")):
        (folder / "two_copies.py").write_text(f"class Agent:\n    async def play(self, seat):\n        {body}\n")
    shutil.rmtree(other)
    assert "Its module of 'py:two_copies:Agent' is not this command's" in refusal(*command, "py:two_copies:Agent")

    shared.keep_workers(0)
    wait_until(lambda: "Lost all workers" in shared.scheduler.log.read_text().splitlines()[-1])
    monkeypatch.setattr(link, "WAIT_SECONDS", 1.0)
    assert f"dask worker {shared.address}" in refusal(*command, "steward")
    assert not journals(tmp_path / "run")


@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_does_not_answer(tmp_path, monkeypatch, listens):
    monkeypatch.setattr(link, "WAIT_SECONDS", 0.2)
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        if listens:
            taken.listen()
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        told = refusal("run", "castle", "--player", "steward", "--out", tmp_path, "--scheduler", address)
    assert f"Cannot reach a Dask scheduler at {address}" in told


@pytest.mark.parametrize("player", ["mcp", "human", "cmd:true"])
def test_outside_seats_are_refused_before_the_folder_is_made(tmp_path, player):
    told = refusal("run", "castle", "--player", player, "--out", tmp_path / "run", "--scheduler", "127.0.0.1:8786")
    assert "Leave out --scheduler" in told and not (tmp_path / "run").exists()


@pytest.mark.parametrize("address", ["", ":8786", "127.0.0.1", "http://127.0.0.1:8787", "127.0.0.1:99999"])
def test_an_address_that_dask_would_guess_at_is_refused(address):
    with pytest.raises(link.UsageError, match="Cannot read --scheduler"):
        link.read_address(address)
