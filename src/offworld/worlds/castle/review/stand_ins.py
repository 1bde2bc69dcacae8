"""Who plays on once a match has left its recorded path, where no model can be asked. All of them are quick."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from offworld.core.episode import Bot
from offworld.core.explanation import SeatedBot
from offworld.core.streams import Stream
from offworld.worlds.castle.bots import BOTS
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors import ALOOF, GOVERNORS
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.rival import draw_traits, planner
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.governors.works import PERIOD
from offworld.worlds.castle.rules import Rules

Maker = Callable[[Stream], Bot]

# The planner's imagined turns for each turn that is left. It then decides once in under half a second.
_PLANNER_EFFORT = 18_000


class StandIns(NamedTuple):
    """`by_seat` play on at the table, and `name` is that of the one for the seat under review.

    `alone` plays that colony on with no rivals, where a whole table is slow. `reference` makes the strongest player.
    """

    name: str
    by_seat: Mapping[str, Maker]
    alone: Maker | None
    reference: Callable[[Stream, View], Bot]


def stand_ins_for(
    rules: Rules, seat: str, monuments: Mapping[str, int | None], bots: Mapping[str, SeatedBot]
) -> StandIns:
    """`monuments` has, for every seat, the turn on which it began one. Its stand-in keeps to that plan."""
    rivals = {name: bot for name, bot in bots.items() if name != seat and bot.name != "planner"}
    if not rules.queueing:
        names = {name: "builder" if began else "steward" for name, began in monuments.items()}
        names |= {name: bot.name for name, bot in rivals.items()}
        makers = {name: BOTS[bot][1] for name, bot in names.items()}
        return StandIns(names[seat], makers, None, lambda stream, _: BOTS["planner"][1](stream))
    by_seat = {name: _governor(began, Character()) for name, began in monuments.items()}
    by_seat |= {name: _rival(rules, bot) for name, bot in rivals.items()}
    return StandIns("trader", by_seat, _governor(monuments[seat], ALOOF), _planner)


def _governor(monument_from: int | None, character: Character) -> Maker:
    """Its strategy varies a little, so that no cost rests on where one of its thresholds happens to fall."""
    usual = Strategy()

    def make(stream: Stream) -> Bot:
        strategy = Strategy(
            larder=usual.larder + stream.below(2),
            cover=usual.cover + stream.between(-20, 20),
            spare_jobs=usual.spare_jobs + stream.between(-1, 1),
            wind_down=usual.wind_down + stream.between(-2, 2),
            monument_from=(monument_from or usual.monument_from) + stream.between(-PERIOD, PERIOD),
        )
        return Governor(stream, strategy, character)

    return make


def _rival(rules: Rules, bot: SeatedBot) -> Maker:
    """One whose character was drawn keeps it, but does not search ahead."""
    if bot.name != "rival":
        return GOVERNORS[bot.name][1]
    strategy, character = draw_traits(bot.stream, rules)
    return lambda stream: Governor(stream, strategy, character)


def _planner(stream: Stream, view: View) -> Bot:
    return planner(stream, Character(haggles=False), _PLANNER_EFFORT * (view.scenario.turns - view.turn + 1))
