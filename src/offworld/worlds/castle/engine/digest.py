"""The hash of a match.

Stored journals hold it, so the fields that it covers can never change. Those left out follow from the moves and the
rules, as all else does, and are named here.
"""

import hashlib

import msgspec

from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.estate import Estate
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Scenario, Weather

_LEFT_OUT = {"seasons", "well_percent", "people_per_wood"} | {
    "agenda", "knack", "barred", "growth", "unpaid", "threats", "affairs", "shown", "thinned", "at_work"
}  # fmt: skip


def digest(moves: object, state: State) -> str:
    weather = state.scenario.weather
    scenario = _covered(state.scenario) | {"weather": weather and _covered(weather)}
    colonies = {
        name: _covered(colony) | {"estate": _covered(colony.estate), "crew": _covered(colony.crew)}
        for name, colony in state.colonies.items()
    }
    covered = (moves, scenario, state.turn, state.ending, state.land, colonies)
    return hashlib.sha256(msgspec.json.encode(covered)).hexdigest()


def _covered(record: Scenario | Weather | Colony | Estate | Crew) -> dict[str, object]:
    names = record.__struct_fields__ if isinstance(record, msgspec.Struct) else record.__dataclass_fields__
    return {name: getattr(record, name) for name in names if name not in _LEFT_OUT}
