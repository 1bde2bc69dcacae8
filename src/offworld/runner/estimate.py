"""What a plan is likely to take, without sending a request."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from offworld.core.episode import SetsSheets
from offworld.core.picture import Pictured
from offworld.core.play import play_bots
from offworld.core.streams import Stream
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


class _Share(NamedTuple):
    requests: int
    input_tokens: int
    output_tokens: int
    dollars: float | None


def forecast(episodes: Iterable[Header], every_turn: bool = False) -> list[Forecast]:
    """Covers evaluated players, and opponents that are not built in. One rehearsal stands for a player's episodes.

    With `every_turn`, a move whose orders cover several turns counts once for each of them.
    """
    forecasts: dict[str, Forecast] = {}
    shares: dict[tuple[str, bytes], _Share] = {}
    for header in episodes:
        conditions = msgspec.json.encode([header.conditions, len(header.seats)])
        for seat, assignment in header.seats.items():
            if not assignment.evaluated and assignment.kind.is_built_in:
                continue
            if (assignment.player, conditions) not in shares:
                shares[assignment.player, conditions] = _share(header, seat, every_turn)
            share = shares[assignment.player, conditions]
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
    paid = [header for header in episodes if any(kind.is_billed for kind in header.kinds)]
    return sum(each.dollars or 0.0 for each in forecast(paid, every_turn=True)) / len(paid)


def _share(header: Header, seat: str, every_turn: bool) -> _Share:
    kind = header.seats[seat].kind
    kind.check()
    if not kind.is_billed:
        return _Share(0, 0, 0, 0.0 if kind.is_priced else None)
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
    whole = model.estimate(kind.spec, *texts, observations, episode.observations_stand_alone)
    budget = header.conditions.token_budget
    part = min(1.0, budget / (whole.input_tokens + whole.output_tokens)) if budget else 1.0
    return _Share(
        max(1, round(whole.requests * part)),
        round(whole.input_tokens * part),
        round(whole.output_tokens * part),
        None if whole.dollars is None else whole.dollars * part,
    )
