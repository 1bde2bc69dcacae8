"""The players of a run that are not built in, checked before anything is played."""

from collections.abc import Mapping

from offworld.core.errors import UsageError
from offworld.journal.records import Header
from offworld.players import model
from offworld.players.command import Command
from offworld.players.cost_limit import CostLimit
from offworld.players.python import PythonPlayer
from offworld.players.spec import PlayerSpec
from offworld.runner.episode import Play


class Roster:
    def __init__(self, specs: Mapping[str, PlayerSpec], capped: bool) -> None:
        """`capped` says that the run has a cost limit, which needs every model's price."""
        self._classes = {name: PythonPlayer(spec) for name, spec in specs.items() if spec.kind == "python"}
        for spec in specs.values():
            if spec.kind == "command":
                Command(spec.model)
        self._connections = {name: model.connect(spec) for name, spec in specs.items() if spec.kind == "model"}
        for name, connection in self._connections.items():
            if capped and not connection.priced:
                raise UsageError(
                    f"--max-cost cannot hold, because the price of {name!r} is unknown.\n"
                    "Give dollars per million tokens: --price input=0.5,output=2, or `price` in an experiment file."
                )

    def players(self, header: Header, cost_limit: CostLimit) -> dict[str, Play]:
        players: dict[str, Play] = {}
        for seat, assignment in header.seats.items():
            if assignment.player in self._connections:
                players[seat] = model.ModelPlayer(self._connections[assignment.player], cost_limit).play
            elif assignment.player in self._classes:
                players[seat] = self._classes[assignment.player].play
        return players

    async def aclose(self) -> None:
        for connection in self._connections.values():
            await connection.aclose()
