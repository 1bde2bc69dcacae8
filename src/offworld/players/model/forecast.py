"""What a seat is likely to take, worked out from the observations that it will see."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from offworld.core.seat import Usage
from offworld.core.tools import Tool
from offworld.players.model.policy import MAX_NOTES_CHARACTERS, ContextPolicy
from offworld.players.model.tokens import BYTES_PER_TOKEN, guess

if TYPE_CHECKING:
    from offworld.players.model.tariff import Tariff

_REPLY_TOKENS = 600
_NOTES_TOKENS = MAX_NOTES_CHARACTERS // BYTES_PER_TOKEN // 2

ESTIMATE_BASIS = (
    f"Estimates assume as many requests as a built-in player makes moves, {BYTES_PER_TOKEN} bytes a token, "
    f"{_REPLY_TOKENS} tokens a move or task with its reasoning, half-full notes and a cache that always hits; a model "
    "that reasons at length, or gives no standing orders where it could, costs several times more."
)


class Sight(NamedTuple):
    """An observation that asks for a move. A copy's is added to the conversation and then thrown away.

    A sheet of several `tasks` takes as long a reply as they would one by one.
    """

    text: str
    in_copy: bool = False
    tasks: int = 1


class Estimate(NamedTuple):
    """`dollars` is None where the price is unknown."""

    requests: int
    input_tokens: int
    output_tokens: int
    dollars: float | None


def forecast(
    policy: ContextPolicy, system: str, tools: Sequence[Tool], observations: Sequence[Sight], tariff: "Tariff"
) -> Estimate:
    standing = guess(system, tools)
    requests: list[Usage] = []
    cached, unsent, turns = 0, standing, 0
    for observation, in_copy, tasks in observations:
        restarts = policy.is_last_turn(turns)
        output = min(_REPLY_TOKENS * tasks + _NOTES_TOKENS * restarts, tariff.max_tokens)
        new = {"cache_write" if tariff.bills_writes else "input": unsent + guess(observation)}
        request = Usage(cache_read=cached, output=output, **new)
        requests.append(request)
        if in_copy:
            cached, unsent = cached + unsent, 0
            continue
        cached, unsent, turns = (standing, _NOTES_TOKENS, 0) if restarts else (request.all_input, output, turns + 1)
    total = sum(requests, Usage())
    # Requests are priced one by one, because rates can depend on a request's length.
    quotes = [tariff.quote(request) for request in requests]
    dollars = None if None in quotes else sum(quote or 0.0 for quote in quotes)
    return Estimate(len(requests), total.all_input, total.all_output, dollars)
