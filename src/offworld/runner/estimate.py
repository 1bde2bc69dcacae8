"""What a plan is likely to take, without sending a request."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from offworld.core.episode import SetsSheets
from offworld.core.picture import Pictured
from offworld.core.play import play_bots
from offworld.core.streams import Stream
from offworld.core.tools import Tool
from offworld.journal.records import Header
from offworld.journal.state import EpisodeState
from offworld.players import model


class Forecast(msgspec.Struct):
    """One player's share of the plan. `dollars` is None where the price is unknown."""

    player: str
    episodes: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float | None = 0.0


class _Rehearsal(NamedTuple):
    """What a seat is told, when a built-in player makes its moves."""

    briefing: str
    rulebook: Sequence[str]
    tools: Sequence[Tool]
    observations: list[model.Sight]
    stand_alone: bool


class Estimator:
    """One rehearsal stands for all the episodes under the same conditions, whoever plays them.

    With `every_turn`, a move whose orders cover several turns counts once for each of them.
    """

    def __init__(self, every_turn: bool = False) -> None:
        self._every_turn = every_turn
        self._rehearsals: dict[tuple[bytes, int], _Rehearsal] = {}
        self._shares: dict[tuple[str, bytes], model.Estimate] = {}

    def share(self, header: Header, seat: str) -> model.Estimate:
        """What one seat of one episode takes."""
        key = header.seats[seat].player, msgspec.json.encode([header.conditions, len(header.seats)])
        if key not in self._shares:
            self._shares[key] = self._estimate(header, seat, key[1])
        return self._shares[key]

    def _estimate(self, header: Header, seat: str, conditions: bytes) -> model.Estimate:
        kind = header.seats[seat].kind
        kind.check()
        if not kind.is_billed:
            return model.Estimate(0, 0, 0, 0.0 if kind.is_priced else None, 0.0)
        key = conditions, list(header.seats).index(seat)
        if key not in self._rehearsals:
            self._rehearsals[key] = _rehearse(header, seat, self._every_turn)
        whole = model.estimate(kind.spec, *self._rehearsals[key])
        budget = header.conditions.token_budget
        part = min(1.0, budget / (whole.input_tokens + whole.output_tokens)) if budget else 1.0
        return whole._replace(
            requests=max(1, round(whole.requests * part)),
            input_tokens=round(whole.input_tokens * part),
            output_tokens=round(whole.output_tokens * part),
            dollars=None if whole.dollars is None else whole.dollars * part,
        )


def forecast(episodes: Iterable[Header], estimator: Estimator | None = None) -> list[Forecast]:
    """Covers evaluated players, and opponents that are not built in."""
    forecasts: dict[str, Forecast] = {}
    estimator = estimator or Estimator()
    for header in episodes:
        for seat, assignment in header.seats.items():
            if not assignment.evaluated and assignment.kind.is_built_in:
                continue
            share = estimator.share(header, seat)
            total = forecasts.setdefault(assignment.player, Forecast(assignment.player))
            total.episodes += 1
            total.requests += share.requests
            total.input_tokens += share.input_tokens
            total.output_tokens += share.output_tokens
            total.dollars = None if total.dollars is None or share.dollars is None else total.dollars + share.dollars
    return list(forecasts.values())


def dollars_per_episode(episodes: list[Header]) -> float:
    """The mean over the episodes in which a model sits, of which there must be one.

    It decides how many start under a cost limit, so it allows for a model that gives no standing orders.
    """
    paid = [header for header in episodes if header.is_billed]
    return sum(each.dollars or 0.0 for each in forecast(paid, Estimator(every_turn=True))) / len(paid)


def _rehearse(header: Header, seat: str, every_turn: bool) -> _Rehearsal:
    state = EpisodeState(header)
    episode = state.episode
    stand_in = state.world.demo_players[0]
    bots = {name: state.world.bot(stand_in, Stream(state.seed, "bot", name)) for name in episode.seats}
    own, observations = bots.pop(seat), []
    timed = episode if every_turn and isinstance(episode, Pictured) else None
    deque(play_bots(episode, bots), maxlen=0)
    while waiting := episode.waiting():
        branch, began = waiting[0], timed.moment if timed else 0
        answers = episode.tasks_due(branch) if isinstance(episode, SetsSheets) else 1
        sight = model.Sight(episode.observe(branch), branch.parent is not None, answers)
        episode.submit(branch, own.decide(episode.view(branch)))
        deque(play_bots(episode, bots), maxlen=0)
        observations += [sight] * (max(1, timed.moment - began) if timed else 1)
    texts = episode.briefing(seat), episode.rulebook(seat), episode.tools(seat)
    return _Rehearsal(*texts, observations, episode.observations_stand_alone)
