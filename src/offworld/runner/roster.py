"""The players of a run that are not built in, checked before anything is played."""

from collections.abc import Mapping

from offworld.journal.records import Header
from offworld.players.cost_limit import CostLimit
from offworld.players.kinds import kind_of
from offworld.players.spec import PlayerSpec
from offworld.runner.episode import Play


class Roster:
    def __init__(self, specs: Mapping[str, PlayerSpec], capped: bool) -> None:
        """`capped` says that the run has a cost limit, which needs every model's price."""
        self._kinds = {name: kind_of(spec) for name, spec in specs.items()}
        for name, kind in self._kinds.items():
            kind.prepare(name, capped)

    def players(self, header: Header, cost_limit: CostLimit) -> dict[str, Play]:
        """By seat, for the seats that neither the table nor the server plays."""
        kinds = {seat: self._kinds[each.player] for seat, each in header.seats.items() if not each.kind.is_built_in}
        return {seat: play for seat, kind in kinds.items() if (play := kind.player(cost_limit))}

    async def aclose(self) -> None:
        for kind in self._kinds.values():
            await kind.aclose()
