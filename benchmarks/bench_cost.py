"""The dollars that `bench` needs for a verdict, against those of the release before it; its cap; and `kill -9`.

Usage: uv run python -m benchmarks.bench_cost

Bills are measured: one scripted model plays each world of both on a loopback server. Scores are simulated, and judged
by each side's own code. The release is taken from this repository's history. Exits with 1 if a bill passes the cap or
the bench does not resume.
"""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev
from tempfile import TemporaryDirectory

import offworld
from offworld.analysis.compare.pairs import Pair
from offworld.analysis.compare.rounds import RoundTally
from offworld.core.seat import Usage
from offworld.planning.suite import SUITE
from tests.support.command import ROOT, start
from tests.support.providers import Call, Provider, Reply, Request
from tests.support.providers.exchange import Bill
from tests.support.providers.policies import play_castle, turn_of

RELEASE = "c9055be"
PRICE = {"input": 3.0, "cached": 0.3, "output": 15.0}
REASONING_TOKENS = 600
PROBES_A_ROUND = 6
TURNS = 80
# The release's documented ways to spend less: only the exam behind the score, with as many tasks as the suite's.
THRIFT = {
    "castle": [],
    "aliencastle": ["--exam", "none"],
    "aliencode": ["--milestones", "4", "--tasks", "40"],
    "alienlogic": ["--milestones", "4", "--tasks", "40"],
}
# In skill. The sd is that of a strong model's plays in docs/levels.md.
GAPS, PLAYER_SD = (10, 15, 20), 20
TRIALS = (20, 500)
LONGEST = 1000

# For each trial, the seeds that a duel takes in each world. Then the fixed size that decides all four half the time.
_RELEASED_TESTS = """
import itertools, json, sys
from offworld.stats.power import power
from offworld.stats.sequential import MixtureT

def duel(differences):
    test = MixtureT()
    return next((n for n, each in enumerate(differences, 1) if test.add(each) or test.p < 0.05), len(differences))

trials, effect = json.load(sys.stdin)
fixed = next(n for n in itertools.count(2) if power(n, effect) ** 4 >= 0.5)
json.dump([[list(map(duel, worlds)) for worlds in trials], fixed], sys.stdout)
"""

Scores = list[list[tuple[float, float]]]


class Script:
    """Gives orders for two turns where Castle allows that, repeats worked examples as probes, and gives tasks up."""

    def __init__(self) -> None:
        self.reasoning = REASONING_TOKENS

    def __call__(self, request: Request) -> Reply:
        latest, moves = request.texts[-1], 1
        if task := re.search(r'answer\(task="(\w+)"', latest):
            calls = [Call("answer", {"task": task[1], "text": ""})]
            moves += sheet[1].count(",") if (sheet := re.search(r"Answer all of (.*) in one text", latest)) else 0
        elif "act" in request.tools:
            calls = self._castle(request)
        else:
            calls = [self._exploration(request)]
        return Reply(calls, reasoning_tokens=min(self.reasoning * moves, (request.max_tokens or 0) - 500))

    def _castle(self, request: Request) -> list[Call]:
        *notes, act = play_castle(request).calls
        assert isinstance(act.arguments, dict)
        if "until" in request.tools["act"]["properties"]:
            return [*notes, Call("act", act.arguments | {"standing": {"quiet": True}, "until": turn_of(request) + 2})]
        return [*notes, act]

    def _exploration(self, request: Request) -> Call:
        names = [item.name for item in request.items if item.kind == "call"]
        in_round = [*names[::-1], "end_round"].index("end_round")
        number = re.search(r"probe\(number=(\d+)", request.texts[-1])
        if number and in_round < PROBES_A_ROUND:
            example = min(re.findall(r"Example \d+:\n(.*?)\nResult:", request.system, re.DOTALL), key=len)
            return Call("probe", {"number": int(number[1]), "text": example})
        return Call("end_round", {"round": int(re.findall(r"end_round\(round=(\d+)", "".join(request.texts))[-1])})


def billed(bills: Iterable[Bill]) -> float:
    used = sum((each.usage for each in bills), Usage())
    return (PRICE["input"] * used.input + PRICE["cached"] * used.cache_read + PRICE["output"] * used.all_output) / 1e6


def episode_bill(world: str, ledger: list[Bill]) -> float:
    """The script's colony dies early, so the bill for its turns is scaled up to a whole match."""
    turns = [each for each in ledger if "act" in each.request.tools and "answer(task=" not in each.request.texts[-1]]
    last = max((turn_of(each.request) for each in turns), default=TURNS)
    dollars = billed(ledger) + billed(turns) * (TURNS / last - 1)
    print(f"  {world}: {len(ledger) + len(turns) * (TURNS / last - 1):.0f} requests, ${dollars:.2f}", flush=True)
    return dollars


def released(source: Path, *arguments: str, given: str = "") -> str:
    environment = os.environ | {"PYTHONPATH": str(source / "src")}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, input=given, env=environment, cwd=source, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def released_bills(source: Path, thrifty: bool) -> dict[str, float]:
    bills = {}
    for world, flags in THRIFT.items():
        with Provider(policy=Script()) as provider:
            run = [
                "-m",
                "offworld",
                "run",
                world,
                "--player",
                provider.player,
                "--out",
                f"{world}-{thrifty}",
                "--no-skill",
            ]
            released(source, *run, *(flags if thrifty else []))
            bills[world] = episode_bill(world, provider.ledger)
    return bills


def suite_bills(folder: Path) -> dict[str, float]:
    bills = {}
    for name, world in zip(THRIFT, SUITE.worlds, strict=True):
        with Provider(policy=Script()) as provider:
            options = world.run(world.first_level, [1], []).options
            offworld.run(world.world_id, provider.player, out=folder / world.world_id, skill=False, **options)
            bills[name] = episode_bill(name, provider.ledger)
    return bills


def resumes_and_holds_its_cap(folder: Path) -> bool:
    """Kills a bench in its first round and resumes it. In the second, replies grow until the cap stops it."""
    script = Script()
    with Provider(policy=script) as new, Provider(policy=script) as old:
        file, out = folder / "models.toml", folder / "bench"
        file.write_text(new.toml("new", price=PRICE) + old.toml("old", price=PRICE))
        cap = round(3.5 * offworld.bench_outlook("new", "old", experiment=file, out=out).dollars_per_round, 2)
        command = ("bench", file, "new", "old", "--max-cost", cap, "--out", out, "--fixed-levels", "--json")

        with start(*command) as killed:
            while len(new.ledger) < 50 and killed.poll() is None:
                time.sleep(0.01)
            os.killpg(killed.pid, signal.SIGKILL)
        before = len(new.ledger) + len(old.ledger)
        with start(*command, "--max-rounds", 1) as resumed:
            resumed.communicate()
        rows = offworld.load(out).episodes
        again = len(new.ledger) + len(old.ledger) - sum(row.requests for row in rows)
        whole = resumed.returncode == 0 and Counter(row.status for row in rows) == {"finished": 8}
        print(f"  Killed after {before} replies, and {'resumed' if whole else 'FAILED to resume'}: {again} were lost.")

        script.reasoning *= 10
        with start(*command) as capped:
            _, said = capped.communicate()
        reached = "Stopped at the cost limit" in said
        total = billed([*new.ledger, *old.ledger])
        print(f"  With ten times the reasoning, the server billed ${total:.2f} under a cap of ${cap:.2f}.")
        return whole and reached and total <= cap


def draw(gap: float, trial: int) -> Scores:
    """For each world, both players' skill on each seed."""
    random = Random(f"{gap} {trial}")

    def skill(mean: float) -> float:
        return min(100.0, max(0.0, random.gauss(mean, PLAYER_SD)))

    return [[(skill(50 + gap / 2), skill(50 - gap / 2)) for _ in range(LONGEST)] for _ in THRIFT]


def bench_rounds(scores: Scores) -> int:
    tally = RoundTally(len(scores))
    for seed, pairs in enumerate(zip(*scores, strict=True), 1):
        named = zip(THRIFT, pairs, strict=True)
        tally.count([Pair(world, None, seed, (a, b), (0, 100), a - b, a - b, a - b) for world, (a, b) in named])
        if tally.decided:
            break
    return tally.rounds


def compare_costs(source: Path, usual: list[float], thrifty: list[float], suite: list[float]) -> None:
    """The lists have one episode's bill in each world."""
    print("\nMedian dollars to a verdict. `sized` is a fixed run of the best size, which takes knowing the true gap.")
    print("gap trials  pairs  bench  duels  thrifty duels  sized  one duel  bench/thrifty duels  bench/sized")
    for gap in GAPS:
        trials = [draw(gap, trial) for trial in range(max(TRIALS))]
        differences = [[[a - b for a, b in world] for world in trial] for trial in trials]
        sample = [each for trial in differences[:20] for world in trial for each in world]
        given = json.dumps([differences, fmean(sample) / stdev(sample)])
        duels, fixed = json.loads(released(source, "-c", _RELEASED_TESTS, given=given))
        rounds = list(map(bench_rounds, trials))
        for count in TRIALS:
            own = 2 * sum(suite) * median(rounds[:count])
            plain, best = (
                median(2 * sum(n * bill for n, bill in zip(seeds, bills, strict=True)) for seeds in duels[:count])
                for bills in (usual, thrifty)
            )
            sized = 2 * fixed * sum(thrifty)
            single = 2 * min(thrifty) * median(seeds[0] for seeds in duels[:count])
            figures = (
                f"{4 * median(rounds[:count]):6.0f} {own:6.0f} {plain:6.0f} {best:14.0f} {sized:6.0f} {single:9.0f}"
            )
            print(f"{gap:3} {count:6} {figures} {own / best:20.2f} {own / sized:12.2f}", flush=True)
    for name, bills in (("usual", usual), ("thrifty", thrifty)):
        print(f"A round costs {sum(suite) / sum(bills):.2f} of the release's {name} one. The rest is the pooled test.")


def main() -> int:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        archive = subprocess.run(["git", "archive", RELEASE, "src"], cwd=ROOT, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        print("The release, as it comes:")
        usual = released_bills(folder, thrifty=False)
        print("The release, with its thrifty flags:")
        thrifty = released_bills(folder, thrifty=True)
        print("The suite:")
        suite = suite_bills(folder)
        compare_costs(folder, *([bills[world] for world in THRIFT] for bills in (usual, thrifty, suite)))
        print("\nA real bench of two such models:")
        return 0 if resumes_and_holds_its_cap(folder) else 1


if __name__ == "__main__":
    sys.exit(main())
