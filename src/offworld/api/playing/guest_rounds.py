"""How far a bench can go with a guest, who plays by their own link and is never seated by the bench."""

from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from offworld.analysis.bench.course import Course
from offworld.analysis.results.reading import rows_of
from offworld.core.keys import VARIABLE
from offworld.planning.inventory import Summary
from offworld.planning.layout import episode_name
from offworld.server.guest_links import player_of, read_links


class GuestRounds(NamedTuple):
    """`why` names the episode that the next round lacks."""

    whole: int
    why: str


def guests_among(players: Iterable[str], folder: Path) -> set[str]:
    return set(map(player_of, read_links(folder))).intersection(players)


def guest_rounds(course: Course, guests: Collection[str], held: Iterable[Summary]) -> GuestRounds:
    """Rounds count in order, so that an episode which a guest abandons cannot be passed over."""
    rows = {episode_name(each.header): row for each in held for row in rows_of(each)}
    lacking = (
        (ahead, header, each.player, row)
        for ahead in count()
        for header in course.episodes(ahead)
        for each in header.seats.values()
        if each.player in guests and ((row := rows.get(episode_name(header))) is None or row.score is None)
    )
    ahead, header, player, row = next(lacking)
    episode, whole = f"seed {header.seed} of {header.conditions.world}", len(course.rounds) + ahead
    if row:
        needs = f"Round {whole + 1} needs {episode}, which {player} began and has no score in."
        return GuestRounds(whole, f"{needs} A bench passes over no seed.")
    terms = "" if whole else f" as the suite has it, with this {VARIABLE}"
    return GuestRounds(whole, f"Round {whole + 1} waits for {episode}, which {player} has not played{terms}.")
