"""Episodes that do not count, and why."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from offworld.analysis.results.summary import PlayerSummary
from offworld.analysis.wording import counted, seed_list
from offworld.reports.html.sections import Section
from offworld.reports.html.verdict import Verdict
from offworld.reports.numbers import ABSENT

# A provider can put a request id in each message, which makes every fault an entry of its own.
_MOST_FAULTS = 3


class Omission(NamedTuple):
    player: str
    where: str
    episodes: int
    why: str


def omissions_of(sections: Sequence[Section], verdict: Verdict, unstarted: int) -> list[Omission]:
    omissions = [each for section in sections for player in section.players for each in _unscored(section, player)]
    omissions += [
        Omission(each.player, seed_list(each.seeds), each.episodes, f"Not in the verdict: {each.detail}")
        for each in verdict.left_out
    ]
    if unstarted:
        omissions.append(Omission(ABSENT, "the latest plan", unstarted, "Not started"))
    return omissions


def _unscored(section: Section, player: PlayerSummary) -> Iterator[Omission]:
    for fault in player.faults[:_MOST_FAULTS]:
        message = fault.message.removeprefix(f"{player.player}: ")
        yield Omission(player.player, f"{section.title}, {seed_list(fault.seeds)}", fault.episodes, f"Fault: {message}")
    if more := player.faults[_MOST_FAULTS:]:
        episodes = sum(fault.episodes for fault in more)
        yield Omission(player.player, section.title, episodes, f"Faults with {counted(len(more), 'other message')}")
    if player.unfinished:
        yield Omission(player.player, section.title, player.unfinished, "Unfinished")
