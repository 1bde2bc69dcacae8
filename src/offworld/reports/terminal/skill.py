"""Skill as the terminal and the page show it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from offworld.analysis.results.summary import PlayerSummary
from offworld.analysis.wording import counted
from offworld.reports.numbers import ABSENT, interval, number
from offworld.reports.prose import Writer


class SkillTable(NamedTuple):
    """`cells` are by player."""

    headings: list[str]
    cells: dict[str, list[str]]
    note: str


def skill_table(players: Sequence[PlayerSummary]) -> SkillTable | None:
    """Of the players whose references have all been played."""
    known = [(player, scale) for player in players if (scale := player.skill_scale) and not scale.missing]
    if not known:
        return None
    low, high = known[0][1].player_at_0, known[0][1].player_at_100
    note = f"Skill is 0 for {low} and 100 for {high}, on the same seeds and seats against the same opponents."
    if any(player.skill is None for player, _ in known):
        note += " Their scores lie too close together here to give it."
    cells = {
        player.player: [number(player.skill), _interval(player), number(scale.score_at_0), number(scale.score_at_100)]
        for player, scale in known
    }
    return SkillTable(["skill", "95% interval", f"{low}'s score", f"{high}'s score"], cells, note)


def missing_skill(players: Iterable[PlayerSummary]) -> str | None:
    scales = [scale for player in players if (scale := player.skill_scale) and scale.missing]
    if not scales:
        return None
    episodes = counted(sum(scale.missing for scale in scales), "score")
    return (
        f"Skill is unknown for {episodes}: `offworld report --skill` plays {scales[0].player_at_0} and "
        f"{scales[0].player_at_100} in those seats."
    )


def print_skill(page: Writer, players: Sequence[PlayerSummary]) -> None:
    if table := skill_table(players):
        page.blank()
        page.table(["player", *table.headings], [[name, *cells] for name, cells in table.cells.items()])
        page.say(table.note, style="dim")


def _interval(player: PlayerSummary) -> str:
    low, high = player.skill_low, player.skill_high
    return ABSENT if low is None or high is None else interval(low, high)
