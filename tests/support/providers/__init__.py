"""Model providers on loopback, for tests.

    with Provider("anthropic") as provider:          # any of WIRES
        os.environ.update(provider.environment)      # the key, and retries without waiting
        provider.spec(price=Price(1, 5))             # a PlayerSpec that points at it
        provider.toml("name")                        # the same as a [players.name] table
        provider.player                              # text for --player; needs no base_url on the "chat" wire

A provider refuses what a real one refuses: a wrong key or model, tool names and schemas that it cannot take, calls
without results, ids that repeat, and reasoning that comes back altered. `provider.rejections` lists these, and should
stay empty. It streams when asked to, and where the real one caches only at breakpoints, so does it.

What it answers is up to `policy`, a function from a provider-neutral `Request` to a `Step`. The default plays Castle.
`script` overrides it by request number, counted from 1 over all requests that pass validation:

    hold = Hold()
    Provider("chat", script={2: Failure(429, retry_after=1), 3: Reply(text="Hmm."), 5: Mishap.DROP, 9: hold})
    hold.reached.wait(30)    # request 9 is in flight
    hold.release()

`provider.requests` logs every request, and `provider.ledger` has a `Bill` for each reply. `provider.billed` sums it.
"""

from tests.support.providers.exchange import Bill, Call, Failure, Hold, Item, Mishap, Policy, Raw, Reply, Request, Step
from tests.support.providers.policies import play_castle, sleep_between_orders, turn_of
from tests.support.providers.server import KEY, WIRES, Provider

__all__ = [
    "KEY",
    "WIRES",
    "Bill",
    "Call",
    "Failure",
    "Hold",
    "Item",
    "Mishap",
    "Policy",
    "Provider",
    "Raw",
    "Reply",
    "Request",
    "Step",
    "play_castle",
    "sleep_between_orders",
    "turn_of",
]
