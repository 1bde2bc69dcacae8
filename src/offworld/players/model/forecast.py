"""What a seat is likely to take, worked out from the observations that it will see."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from offworld.core.seat import Usage
from offworld.core.tools import Tool
from offworld.players.model.policy import MAX_NOTES_CHARACTERS, ContextPolicy
from offworld.players.model.tokens import BYTES_PER_TOKEN, guess

if TYPE_CHECKING:
    from offworld.players.model.tariff import Tariff

# A move or a task with its reasoning. These are assumptions: each step of effort is taken to double the reply.
_REPLY_TOKENS = 600
_AT_EFFORT = {"none": 200, "minimal": 400, "low": 800, "medium": 1600, "high": 3200, "xhigh": 6400, "max": 12_800}
_SWITCHED = {"true": "medium", "false": "none"}
# A thinking budget is a ceiling, which few moves reach.
_BUDGET_SHARE = 0.25
_NOTES_TOKENS = MAX_NOTES_CHARACTERS // BYTES_PER_TOKEN // 2

ESTIMATE_BASIS = (
    f"Estimates assume as many requests as a built-in player makes moves, {BYTES_PER_TOKEN} bytes a token, half-full "
    f"notes, a cache that always hits, and {_REPLY_TOKENS} tokens a move or task ({_AT_EFFORT['low']} at low reasoning "
    f"effort, {_AT_EFFORT['high']:,} at high). In Castle that player makes no deals, and a model that bargains makes "
    "up to twice its requests. One that reasons at length, or gives no standing orders, costs several times more."
)


class Sight(NamedTuple):
    """An observation that asks for a move. A copy's is added to the conversation and then thrown away.

    A sheet of several `tasks` takes as long a reply as they would one by one.
    """

    text: str
    in_copy: bool = False
    tasks: int = 1


class Estimate(NamedTuple):
    """`dollars` is None where the price is unknown. `set_aside` is the most that a cost limit holds for one request."""

    requests: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    set_aside: float


def forecast(
    policy: ContextPolicy, system: str, tools: Sequence[Tool], observations: Sequence[Sight], tariff: "Tariff"
) -> Estimate:
    standing, reply = guess(system, tools), _reply_tokens(tariff)
    requests: list[Usage] = []
    cached, unsent, turns = 0, standing, 0
    for observation, in_copy, tasks in observations:
        restarts = policy.is_last_turn(turns)
        output = min(reply * tasks + _NOTES_TOKENS * restarts, tariff.max_tokens)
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
    set_aside = tariff.worst_case(max((request.all_input for request in requests), default=0)) or 0.0
    return Estimate(len(requests), total.all_input, total.all_output, dollars, set_aside)


def _reply_tokens(tariff: "Tariff") -> int:
    efforts = (_SWITCHED.get(name, name) for name in (str(effort).lower() for effort in tariff.efforts))
    by_budget = [_AT_EFFORT["none"] + round(each * _BUDGET_SHARE) for each in tariff.thinking_budgets if each >= 0]
    return max(by_budget or [_AT_EFFORT[each] for each in efforts if each in _AT_EFFORT], default=_REPLY_TOKENS)
