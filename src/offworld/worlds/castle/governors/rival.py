"""The default opponent, whose character is hidden."""

from typing import Any

from offworld.core.streams import Stream
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.rules import Rules


def planner(stream: Stream, *terms: Any) -> Governor:
    # numpy is slow to import, and only the planner needs it.
    from offworld.worlds.castle.governors.planner import Planner

    return Planner(stream, *terms)


def draw_traits(stream: Stream, rules: Rules) -> tuple[Strategy, Character]:
    assert rules.rivals
    character = Character(
        lies=stream.chance(rules.rivals.liar_percent),
        raids=stream.chance(rules.rivals.raider_percent),
        retaliates=True,
        greed=stream.between(0, 20),
    )
    return Strategy(monument_from=stream.between(28, 45), guard=stream.between(2, 5)), character


class Rival:
    """The rules give the odds of each trait, so the character is drawn when they are first seen."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._governor: Governor | None = None

    def decide(self, view: View) -> Move:
        if self._governor is None:
            stream, odds = self._stream, view.rules.rivals
            assert odds
            strategy, character = draw_traits(stream, view.rules)
            self._governor = Governor(stream, strategy, character)
            if odds.search:
                self._governor = planner(stream, character, odds.search)
                self._governor.quiet = False
        return self._governor.decide(view)
