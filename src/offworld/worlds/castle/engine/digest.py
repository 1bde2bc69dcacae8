"""The hash of a match.

Stored journals hold it, so the fields that it covers can never change. Those left out follow from the moves and the
rules, as all else does, and are named here.
"""

import hashlib
from dataclasses import fields

import msgspec
from msgspec.structs import asdict

from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.state import State

_LEFT_OUT = {"seasons", "well_percent", "people_per_wood"} | {
    "agenda", "knack", "growth", "unpaid", "threats", "affairs", "shown"
}  # fmt: skip
_OF_A_COLONY = [field.name for field in fields(Colony) if field.name not in _LEFT_OUT]


def digest(moves: object, state: State) -> str:
    weather = state.scenario.weather
    scenario = _covered(state.scenario) | {"weather": weather and _covered(weather)}
    colonies = {name: {each: getattr(colony, each) for each in _OF_A_COLONY} for name, colony in state.colonies.items()}
    covered = (moves, scenario, state.turn, state.ending, state.land, colonies)
    return hashlib.sha256(msgspec.json.encode(covered)).hexdigest()


def _covered(record: msgspec.Struct) -> dict[str, object]:
    return {name: value for name, value in asdict(record).items() if name not in _LEFT_OUT}
