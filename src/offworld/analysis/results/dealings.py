"""Who dealt with whom: each episode's account, which a replay derives, and each player's totals, which rows hold."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row
from offworld.core.dealings import Dealing, ListsDealings, dealing_axes
from offworld.core.episode import Axes
from offworld.core.errors import JournalError
from offworld.journal.file import read_journal
from offworld.journal.records import Header, Result
from offworld.journal.replay import check_result
from offworld.journal.state import EpisodeState, at_line, rebuild_state

_NO_DEALINGS = dealing_axes([], "")


class Account(msgspec.Struct, frozen=True, kw_only=True):
    """One episode's dealings, as far as it has been played. `players` and `totals` are by seat, for opponents too.

    Where `dealings` is None, `missing` says why.
    """

    world_id: str
    scenario: str
    level: int | None
    key: str
    seed: int
    repeat: int
    journal: str
    finished: bool
    players: dict[str, str]
    totals: dict[str, Axes] | None = None
    dealings: list[Dealing] | None = None
    missing: str | None = None

    def with_players(self, players: dict[str, str]) -> "Account":
        named = self.dealings and [
            replace(each, player=players[each.seat], other_player=players[each.other]) for each in self.dealings
        ]
        return replace(self, players=players, dealings=named)


def accounts_of(rows: Sequence[Row], headers: dict[str, Header]) -> list[Account]:
    """Of each journal whose world has dealings. `headers` are by journal."""
    has_dealings: dict[str, bool] = {}
    accounts = []
    for journal, seats in grouped((row for row in rows if row.journal), lambda row: row.journal).items():
        header, row = headers[journal], seats[0]
        players = {seat: each.player for seat, each in header.seats.items()} | {row.seat: row.player for row in seats}
        account = Account(
            world_id=row.world_id,
            scenario=row.scenario,
            level=row.level,
            key=row.key,
            seed=row.seed,
            repeat=row.repeat,
            journal=journal,
            finished=any(each.status == "finished" for each in seats),
            players=players,
        )
        try:
            if row.world_id not in has_dealings:
                has_dealings[row.world_id] = isinstance(EpisodeState(header).episode, ListsDealings)
            if has_dealings[row.world_id]:
                accounts.append(_replayed(account))
        except JournalError as error:
            accounts.append(replace(account, missing=str(error)))
    return accounts


def checked_state(path: Path) -> EpisodeState:
    """The result is checked, since inputs that give another one would give other dealings too."""
    records = read_journal(path)
    state = rebuild_state(path, records)
    if isinstance(result := records[-1], Result):
        with at_line(path, len(records)):
            check_result(state, result)
    return state


def _replayed(account: Account) -> Account:
    state = checked_state(Path(account.journal))
    assert isinstance(state.episode, ListsDealings)
    dealings = state.episode.dealings()
    handed = {
        seat: f"{account.players[seat]} then {meter.handed_to}"
        for seat, meter in state.meters.items()
        if meter.handed_to
    }
    totals = {seat: dealing_axes(dealings, seat) for seat in account.players}
    return replace(account, dealings=dealings, totals=totals).with_players(account.players | handed)


def dealing_totals(rows: Sequence[Row]) -> Axes | None:
    """Over finished rows, or None if their world does not count dealings."""
    counted = [row.axes for row in rows if row.axes.keys() >= _NO_DEALINGS.keys()]
    if not counted:
        return None
    return {
        axis: {measure: sum(axes[axis].get(measure) or 0 for axes in counted) for measure in measures}
        for axis, measures in _NO_DEALINGS.items()
    }
