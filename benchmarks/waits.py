"""What users wait for, beside the release: `uv run python -m benchmarks.waits [WORK ...]`.

The two take turns, and each figure counts at its least. Both play the `-v1` worlds, which are all that the release has.
Exits with 1 if a ratio misses its target.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

import httpx2
import psutil

from benchmarks import rl_speed, rl_timer, wait_inputs
from benchmarks.release import RELEASE, TODAY, Checkout, cpu_seconds, released
from benchmarks.whole_command import peak_kilobytes
from offworld.adapters.gymnasium import WorldEnv
from tests.support.providers import Hold, Provider

_QUIET = {"stdout": DEVNULL, "stderr": DEVNULL}
_POLLS = 10
# The hash of what each way of playing returned, on the side that played it first.
_RETURNED: dict[str, str] = {}


class Figure(NamedTuple):
    """`target` is the most that the ratio to the release may be, and `limit` the most that the figure itself may."""

    name: str
    unit: str = "s"
    target: float | None = None
    limit: float | None = None


Figures = dict[Figure, float]


class Side(NamedTuple):
    """`scratch` is an empty folder, and `input` gives one of `wait_inputs`."""

    checkout: Checkout
    scratch: Path
    input: Callable[[Callable[[Checkout, Path], None]], Path]

    def world(self, name: str) -> str:
        return f"{name}-v1" if self.checkout is TODAY else name

    def seconds(self, *arguments: object) -> float:
        return cpu_seconds(self.checkout.offworld(*arguments, **_QUIET))


def start(side: Side) -> Figures:
    first = Hold()
    with Provider(script={1: first}) as provider:
        run = "run", side.world("castle"), "--player", provider.player, "--no-skill", "--out", side.scratch
        figures = {Figure("run --dry-run with one chat: model", target=1 / 2): side.seconds(*run, "--dry-run")}
        process = side.checkout.offworld(*run, "--turns", 1, **_QUIET)
        if not first.reached.wait(600):
            sys.exit("The run sent no request.")
        figures[Figure("run with one chat: model, until its first request", target=1 / 2)] = _cpu_so_far(process.pid)
        first.release()
        cpu_seconds(process)
    return figures


def stdio(side: Side) -> Figures:
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "waits", "version": "1"}}
    exchanges = {
        Figure("stdio until its first answer", target=1 / 3): [{"id": 1, "method": "initialize", "params": hello}],
        Figure("stdio until its first observation"): [
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": {"name": "observe", "arguments": {}}},
        ],
    }
    figures = {}
    with side.checkout.offworld(
        "stdio", side.world("castle"), "--out", side.scratch, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
    ) as p:
        for figure, messages in exchanges.items():
            print(*(json.dumps({"jsonrpc": "2.0"} | each) for each in messages), sep="\n", file=p.stdin, flush=True)
            answer = json.loads(p.stdout.readline())
            figures[figure] = _cpu_so_far(p.pid)
            if "result" not in answer or answer["result"].get("isError"):
                sys.exit(f"stdio answered {answer}")
    return figures


def compare(side: Side) -> Figures:
    folder = side.input(wait_inputs.many_episodes)
    return {
        Figure("compare on 10,000 episodes, the first time"): side.seconds("compare", folder),
        Figure("compare, asked a second time", target=1 / 4): side.seconds("compare", folder),
    }


def served_report(side: Side) -> Figures:
    run = side.scratch / "many"
    shutil.copytree(side.input(wait_inputs.many_episodes), run, copy_function=os.link)
    with _served(side) as (pid, get):
        seconds, page = get("/runs/many/report")
        # The release's page holds every chart, and today's fetches those of a section when it is opened.
        charts = sum(get(address)[0] for address in re.findall(r'data-chart="([^"]+)"', page.text))
        figures = {
            Figure("the served report of 10,000 episodes, the first time", target=1 / 4): seconds,
            Figure("the same, with every section opened"): seconds + charts,
        }
        figures[Figure("the served report, asked again", target=1 / 4)] = get("/runs/many/report")[0]
        max(run.glob("episodes/*.jsonl")).unlink()
        figures[Figure("the served report, once an episode has changed")] = get("/runs/many/report")[0]
        return figures | {Figure("the server's peak memory", "MB", limit=300): peak_kilobytes(pid)[pid] / 1024}


def live_poll(side: Side) -> Figures:
    """The journal grows by a turn between polls, which are made as each side's own page makes them."""
    (source,) = side.input(wait_inputs.long_match).glob("episodes/*.jsonl")
    turns = re.findall(rb'(?:.*\n)*?\{"type":"call".*"effect":"move".*\n', source.read_bytes())
    journal = side.scratch / "live" / "episodes" / source.name
    journal.parent.mkdir(parents=True)
    journal.write_bytes(b"".join(turns[: -_POLLS - 1]))
    polls, query = [], {"since": 0}
    with _served(side) as (_, get):
        for turn in [b"", *turns[-_POLLS - 1 : -1]]:
            with journal.open("ab") as file:
                file.write(turn)
            seconds, response = get(f"/runs/live/episodes/{journal.stem}/frames", **query)
            news = response.json()
            query = {"since": news["frames"][-1]["moment"] + 1, "version": news["version"]}
            polls.append((seconds, len(response.content) / 1000))
    if query["since"] != 500:
        sys.exit(f"The match ended in turn {query['since'] - 1}.")
    seconds, kilobytes = (sum(each) / len(each) for each in zip(*polls[1:], strict=True))
    return {
        Figure("a poll of a live match at turn 500"): seconds,
        Figure("what that poll sends", "KB", limit=50): kilobytes,
    }


def export_chats(side: Side) -> Figures:
    out = side.scratch / "chats.jsonl"
    export = "export", "chats", side.input(wait_inputs.paper_trajectory), "--out", out
    figures = {Figure("export chats of a paper trajectory", target=1 / 5): side.seconds(*export)}
    figures[Figure("what it writes", "MB")] = out.stat().st_size / 1e6
    whole = side.seconds(*export, "--copies") if side.checkout is TODAY else next(iter(figures.values()))
    return figures | {
        Figure("export chats with every copy", target=1 / 5): whole,
        Figure("what it then writes", "MB"): out.stat().st_size / 1e6,
    }


def gymnasium(side: Side) -> Figures:
    figures = {}
    for play, target in {"steward's": 1 / 2, "random": None}.items():
        timer = side.checkout.python("-Wignore", rl_timer.__file__, "offworld/AlienCastle-v1", stdin=PIPE, stdout=PIPE)
        seconds, steps, digest = timer.communicate(_scripts(scripted=play != "random"))[0].split()
        if _RETURNED.setdefault(play, digest) != digest:
            sys.exit("The two sides gave different observations or rewards.")
        figure = Figure(f"a Gymnasium step of Alien Castle, with {play} actions", "ms", target)
        figures[figure] = 1000 * float(seconds) / int(steps)
    return figures


@cache
def _scripts(scripted: bool) -> str:
    arena = WorldEnv("aliencastle-v1").arena

    def actions(seed: int) -> list[int]:
        return [number for step in rl_speed.record(arena, "aliencastle-v1", seed) for number in step.values()]

    return json.dumps([(seed, actions(seed) if scripted else None) for seed in range(2711, 2731)])


WORKS = {work.__name__: work for work in (start, stdio, compare, served_report, live_poll, export_chats, gymnasium)}


@contextmanager
def _served(side: Side) -> Iterator[tuple[int, Callable[..., tuple[float, httpx2.Response]]]]:
    """The server's process id, and a function that gets a page and says what CPU time the server spent on it."""

    def get(path: str, **query: object) -> tuple[float, httpx2.Response]:
        before = _cpu_so_far(server.pid)
        response = client.get(path, params=query).raise_for_status()
        return _cpu_so_far(server.pid) - before, response

    with side.checkout.offworld("serve", "--out", side.scratch, stderr=PIPE) as server:
        try:
            link = next(found for line in server.stderr if (found := re.search(r"(http\S+)/sign-in\S+", line)))
            with httpx2.Client(base_url=link[1], trust_env=False, timeout=600) as client:
                client.get(link[0])
                yield server.pid, get
        finally:
            server.terminate()


def _cpu_so_far(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:4])


def measure(work: Callable[[Side], Figures], release: Checkout, inputs: Path, rounds: int) -> bool:
    least: dict[Checkout, Figures] = {release: {}, TODAY: {}}
    for _ in range(rounds):
        for checkout, own in least.items():
            with tempfile.TemporaryDirectory(dir=inputs) as scratch, tempfile.TemporaryDirectory() as kept:
                os.environ["OFFWORLD_CACHE"] = kept
                side = Side(checkout, Path(scratch), lambda build: wait_inputs.built(inputs, build, release))
                own |= {figure: min(value, own.get(figure, value)) for figure, value in work(side).items()}
    holds = True
    for figure, now in least[TODAY].items():
        then, unit = least[release].get(figure), figure.unit
        if then is None:
            print(f"{figure.name}: {now:,.3f} {unit}")
            continue
        misses = now > (figure.limit or now) or now / then > (figure.target or now / then)
        aim = (
            f"; target {figure.target:.2f}" if figure.target else f"; target {figure.limit} {unit}" * bool(figure.limit)
        )
        print(f"{figure.name}: {now:,.3f} {unit} against {then:,.3f}, ratio {now / then:.3f}{aim}{' MISSED' * misses}")
        holds &= not misses
    return holds


def main(works: Mapping[str, Callable[[Side], Figures]] = WORKS, description: str = __doc__) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"any of: {', '.join(works)}")
    parser.add_argument("--rounds", type=int, default=3, help="how often each side does each work")
    parser.add_argument("--inputs", type=Path, help="a folder that keeps the large inputs for the next time")
    asked = parser.parse_args()
    if unknown := set(asked.works) - set(works):
        parser.error(f"there is no work {unknown.pop()!r}")
    print(f"Now, against {RELEASE}. Times are CPU times, and each figure is the least of {asked.rounds}.")
    with released() as release, tempfile.TemporaryDirectory() as scratch:
        for checkout in (release, TODAY):
            cpu_seconds(checkout.python("-m", "compileall", "-q", checkout.folder / "src"))
        inputs = (asked.inputs or Path(scratch)).resolve()
        inputs.mkdir(exist_ok=True)
        held = [measure(works[name], release, inputs, asked.rounds) for name in asked.works or works]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
