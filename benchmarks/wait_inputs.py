"""The inputs of `waits` and `features`. The release writes each, so both sides read the same files."""

import random
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL

from benchmarks.release import Checkout, cpu_seconds
from offworld.core.episode import Bot, Branch
from offworld.core.streams import Key
from offworld.journal.state import EpisodeState
from offworld.planning.resolving import make_plan
from offworld.planning.spec import parse_run_spec
from offworld.worlds.castle.episode import Match
from tests.journals.fixtures import play_any
from tests.support.providers import Call, Provider, Reply, Request

EPISODES = 10_000
_LONG_MATCH_TURNS = 500
_LONG_MATCH_SEED = 2713
_LONG_REPLY_CHARACTERS = 20_000
_EXAM_REPLY_CHARACTERS = 16_000
_WORDS = ("so", "the", "rule", "wood", "probe", "gives", "another", "value,", "which", "means", "that", "I", "wait.\n")


def built(folder: Path, build: Callable[[Checkout, Path], None], release: Checkout) -> Path:
    """It is built only if `folder` lacks it."""
    if not (path := folder / build.__name__).exists():
        draft = path.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        build(release, draft)
        draft.rename(path)
    return path


def few_episodes(release: Checkout, out: Path) -> None:
    players = "--player", "steward", "--player", "raider"
    cpu_seconds(
        release.offworld("run", "castle", *players, "--seeds", "2711-2715", "--no-skill", "--out", out, stdout=DEVNULL)
    )


def many_episodes(release: Checkout, out: Path) -> None:
    """Two built-in players on 5,000 seeds of `castle-v1`, as the release's own `large_report` makes them."""
    fill = f"import benchmarks.large_report as b; b.fill(b.Path({str(out)!r}), 'castle', {EPISODES})"
    # That benchmark starts the command by its name, and the import path still leads it to the release.
    cpu_seconds(release.python("-c", fill))


def long_match(release: Checkout, out: Path) -> None:
    """A `castle-v1` match of 500 turns in which every reply has 20 KB of prose.

    The colony has to last, so the model makes the moves that `steward` makes in a second match on the same seed.
    """
    match, bots = _as_in_a_run(_LONG_MATCH_SEED)
    own = Branch(match.seats[0])

    def talk(_request: Request) -> Reply:
        moves = {branch: bots[branch.seat].decide(match.view(branch)) for branch in match.waiting()}
        call = match.as_call(own, moves[own])
        for branch, move in moves.items():
            match.submit(branch, move)
        return Reply([Call(*call)], text=_prose(_LONG_REPLY_CHARACTERS))

    _play(release, out, talk, "castle", "--turns", _LONG_MATCH_TURNS, "--seeds", _LONG_MATCH_SEED, "--no-skill")


def paper_trajectory(release: Checkout, out: Path) -> None:
    """One `aliencode-v1` trajectory under the `paper` preset, with over a thousand copies."""

    def explore(request: Request) -> Reply:
        reply = play_any(request)
        if reply.calls[0].name != "answer":
            ended = sum(item.name == "end_round" for item in request.items if item.kind == "call")
            probes = sum(item.name == "probe" for item in request.items if item.kind == "call") - 6 * ended
            probe = Call("probe", {"number": probes + 1, "text": f"SAY({probes} + {ended})"})
            reply = Reply([probe if probes < 6 else Call("end_round", {"round": ended + 1})])
        return replace(reply, text=_prose(_EXAM_REPLY_CHARACTERS))

    _play(release, out, explore, "aliencode", "--preset", "paper", "--repeats", 1, "--seeds", 2711)


def _as_in_a_run(number: int) -> tuple[Match, dict[str, Bot]]:
    plan = make_plan(
        [
            parse_run_spec(
                {"world": "castle-v1", "seeds": number, "player": "steward", "turns": _LONG_MATCH_TURNS}, "It"
            )
        ],
        {},
        Key(),
    )
    state = EpisodeState(next(plan.episodes()))
    return state.episode, {seat: state.bot(seat, each.player) for seat, each in state.header.seats.items()}


def _play(release: Checkout, out: Path, policy: Callable[[Request], Reply], *arguments: object) -> None:
    with Provider(policy=policy) as provider:
        cpu_seconds(release.offworld("run", *arguments, "--player", provider.player, "--out", out, stdout=DEVNULL))


def _prose(characters: int) -> str:
    return " ".join(random.choices(_WORDS, k=characters // 4))[:characters]
