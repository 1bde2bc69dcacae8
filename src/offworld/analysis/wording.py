"""Pieces of the sentences that describe results."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

_MOST_RANGES = 8
_LONGEST_EXCERPT = 300
_ADDRESS = re.compile(r"@https?://[^\s)\]]*")


def printable(text: str) -> str:
    """The text on one line, with whatever could steer a terminal written as its escape."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else " " if char.isspace() else ascii(char)[1:-1] for char in text)


def excerpt(message: str) -> str:
    """The start of a message that may be a provider's whole error page."""
    return message if len(message) <= _LONGEST_EXCERPT else f"{message[:_LONGEST_EXCERPT]}..."


def without_address(player: str) -> str:
    """`chat:MODEL@URL` as `chat:MODEL`."""
    return _ADDRESS.sub("", player)


def brief_names(players: Iterable[str]) -> dict[str, str]:
    """Each name without its address, unless only that tells it from another."""
    brief = {player: without_address(player) for player in players}
    uses = Counter(brief.values())
    return {player: name if uses[name] == 1 else player for player, name in brief.items()}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(clauses: Sequence[str]) -> str:
    """Such as `this, that, and the other`."""
    *first, last = clauses
    return f"{', '.join(first)}, and {last}" if first else last


def seed_ranges(seeds: Iterable[int]) -> list[str]:
    """Such as `1-3` and `7`."""
    ordered = enumerate(sorted(set(seeds)))
    runs = [[seed for _, seed in run] for _, run in groupby(ordered, lambda pair: pair[1] - pair[0])]
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def seed_list(seeds: Iterable[int]) -> str:
    """Such as `seeds 1-3,7`, in the form that `--seeds` takes. A long list ends in an ellipsis."""
    distinct = set(seeds)
    ranges = seed_ranges(distinct)
    if len(ranges) > _MOST_RANGES:
        ranges[_MOST_RANGES:] = ["..."]
    return f"{'seed' if len(distinct) == 1 else 'seeds'} {','.join(ranges)}"
