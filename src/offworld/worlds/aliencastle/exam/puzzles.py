"""A question: in this position, after these actions, what is this number?"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from offworld.exploration.forms import Field, Form
from offworld.worlds.aliencastle.position import OFFER_ID, Position
from offworld.worlds.castle.basics.goods import RESOURCES, spell
from offworld.worlds.castle.basics.grid import grid_of
from offworld.worlds.castle.browser.controls import in_words
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.rules import Rules


class Scene(NamedTuple):
    """Its river is one whole column of the map."""

    position: Position
    move: Move
    turns: int

    def answers(self, rules: Rules) -> dict[str, int]:
        """Everything that could be asked about its end, by the words that ask it."""
        _, colony = self.position.after(rules, self.move, self.turns)
        return dict(_quantities(self.position, colony))


class Puzzle(NamedTuple):
    scene: Scene
    asked: str

    def answer(self, rules: Rules) -> int:
        return self.scene.answers(rules)[self.asked]

    @property
    def statement(self) -> str:
        return self._worded(f"play {msgspec.json.encode(self.scene.move).decode()}")

    @property
    def form(self) -> Form:
        orders = (in_words(action) for action in self.scene.move)
        return Form([Field("number", "Answer")], self._worded(f"give these orders: {'; '.join(orders)}"))

    def _worded(self, playing: str) -> str:
        position, move, turns = self.scene
        last = position.turn + turns - 1
        played = f"you {playing}" if move else "you wait"
        waits = f", and then you wait through turn {last}" if turns > 1 else ""
        return "\n".join(
            [
                "This is a position of its own, under the true rules of your match. You have seen the whole map. "
                "Your policies are as at the start. There is no bad weather, no new fire breaks out and no rival acts.",
                *_described(position),
                f"On turn {position.turn} {played}{waits}.",
                f"After turn {last}, {self.asked}? Answer with one whole number.",
            ]
        )


def _quantities(position: Position, colony: Colony) -> Iterator[tuple[str, int]]:
    for resource in RESOURCES:
        yield f"what is your stock of {resource}", colony.stock[resource]
    structures = colony.estate.structures
    yield "what is your population", colony.folk.population
    yield "what is your housing", colony.estate.housing
    yield "how many of your structures are on fire", sum(each.burning for each in structures.values())
    yield "how many of your structures are finished, with the headquarters", len(structures) - len(colony.estate.sites)
    for name in (each.id for each in position.structures):
        condition = structures[name].condition if name in structures else 0
        yield f"what is the condition of {name} (0 if it is gone)", condition


def _described(position: Position) -> Iterator[str]:
    grid, folk = grid_of(position.scenario.size), position.folk
    column, _ = grid.xy(position.river.bit_length() - 1)
    yield f"The map is {grid.size} cells square, and the river is the column x={column}."
    if position.deposits:
        deposits = (f"{kind} {grid.name(cell)}={left}" for cell, (kind, left) in position.deposits.items())
        yield f"Deposits: {'; '.join(deposits)}."
    structures = (f"{each.kind} {each.id}@{grid.name(each.cell)}{_state(each)}" for each in position.structures)
    yield f"Structures, all finished, the oldest first: {'; '.join(structures)}."
    yield f"People: {folk.population}, all able."
    yield f"Stock: {spell(position.stock)}."
    if position.gift is not None:
        yield f"Offer {OFFER_ID} from a rival who is no ally: gives {spell(position.gift)}; asks nothing."


def _state(structure: Structure) -> str:
    notes = ["ON FIRE"] * structure.burning + [f"condition {structure.condition}"]
    return f"({', '.join(notes)})" if structure.condition < 100 else ""
