"""Rows with chosen scores, for testing what is made from rows."""

from collections.abc import Iterable
from itertools import count
from typing import Any

from offworld.analysis.results.rows import Row
from offworld.core.seat import Usage
from offworld.planning.seed_history import Place

_journals = count()


def row(player: str, seed: int, score: float | None, **changes: Any) -> Row:
    """A built-in player's episode. With no score it is unfinished, or faulted if a `fault` is given."""
    done = score is not None
    fields = {
        "world": "castle",
        "world_id": "castle-v1",
        "scenario": "basic",
        "seed": seed,
        "world_number": seed,
        "repeat": 1,
        "seat": "c1",
        "player": player,
        "arm": None,
        "status": "finished" if done else "fault" if "fault" in changes else "unfinished",
        "score": score,
        "floor": 10 if done else None,
        "won": False if done else None,
        "digest": "0" * 16 if done else None,
        "input_tokens": 0,
        "output_tokens": 0,
        "usage": Usage(),
        "dollars": 0.0,
        "requests": 0,
        "tool_calls": None,
        "thinking_seconds": None,
        "failure_rate": 0.0 if done else None,
        "axes": {},
        "model": player,
        "served": (),
        "key": "public",
        "options": {"scenario": "basic", "turns": 80},
        "opponents": ("raider",),
        "token_budget": None,
        "thinking_budget": None,
        "fault": None,
        "journal": f"{next(_journals)}.jsonl",
    }
    return Row(**fields | changes)


def on_worlds(player: str, scores: Iterable[float | None], **changes: Any) -> list[Row]:
    return [row(player, seed, score, **changes) for seed, score in enumerate(scores, 1)]


def on_repeats(player: str, scores: Iterable[float], seed: int = 1, **changes: Any) -> list[Row]:
    return [row(player, seed, score, repeat=repeat, **changes) for repeat, score in enumerate(scores, 1)]


def shared_match(seed: int, scores: dict[str, float], repeat: int = 1) -> list[Row]:
    return [
        row(
            player,
            seed,
            score,
            repeat=repeat,
            seat=f"c{index}",
            opponents=tuple(sorted(scores.keys() - {player})),
            journal=f"{list(scores)}-{seed}-{repeat}",
        )
        for index, (player, score) in enumerate(scores.items(), 1)
    ]


def paid(tokens: int, dollars: float | None, **changes: Any) -> dict[str, Any]:
    """The fields of a model that used this many tokens, a tenth of them as output."""
    usage = Usage(input=tokens - tokens // 10, output=tokens // 10)
    return {
        "usage": usage,
        "input_tokens": usage.input,
        "output_tokens": usage.output,
        "dollars": dollars,
        "requests": 80,
        "tool_calls": 80,
        "thinking_seconds": 120.0,
    } | changes


WORLDS = ("castle", "aliencastle", "aliencode", "alienlogic")


def with_skill(player: str, world: str, seed: int, skill: float | None, level: int = 2, **changes: Any) -> Row:
    """Castle's points are ten times the other worlds'."""
    scale = 10 if world == "castle" else 1
    known = {"skill": skill, "score_at_0": 5 * scale, "score_at_100": 55 * scale} if skill is not None else {}
    terms = {"world": world, "world_id": f"{world}-v2", "level": level, "options": {"level": level}}
    terms["skill_scale"] = ("floor", "reference")
    score = None if skill is None else (5 + skill / 2) * scale
    return row(player, seed, score, **terms | known | {"score_range": (-100 * scale, 500 * scale)} | changes)


def over_worlds(player: str, *skills: Iterable[float | None], **changes: Any) -> list[Row]:
    """The skills on each seed of each of `WORLDS`."""
    return [
        with_skill(player, world, seed, skill, **changes)
        for world, own in zip(WORLDS, skills, strict=False)
        for seed, skill in enumerate(own, 1)
    ]


def benched(player, rounds, levels=None, **changes):
    return [
        with_skill(
            player, world, index + 1, skill, levels[index] if levels else 2, place=Place("bench", index, 1), **changes
        )
        for index, skills in enumerate(rounds)
        for world, skill in zip(WORLDS, skills, strict=False)
    ]
