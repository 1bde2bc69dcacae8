"""Counts tokens as a provider with a prefix cache does."""

import json
from itertools import accumulate

from offworld.core.seat import Usage
from tests.support.providers.exchange import Bill, Reply, Request

_BYTES_PER_TOKEN = 4
# Every request ends with a few tokens that open the reply, and these are never cached.
_OPENING_TOKENS = 3
_LOOKBACK = 20
_SMALLEST_CACHED = 1024
_SERVERS_OWN_LIMIT = 32_768


def input_tokens(request: Request) -> int:
    return sum(map(_tokens, _pieces(request))) + _OPENING_TOKENS


class Meter:
    def __init__(self, bills_cache_writes: bool) -> None:
        self._bills_cache_writes = bills_cache_writes
        self._cached: set[int] = set()

    def bill(self, request: Request, reply: Reply) -> Bill:
        read, written = self._use_cache(request)
        usage = Usage(input_tokens(request) - read - written, read, written)
        if reply.input_tokens is not None:
            usage = Usage(reply.input_tokens)
        output = reply.output_tokens
        if output is None:
            output = _tokens(reply.text + "".join(call.name + call.json for call in reply.calls))
        reasoning = reply.reasoning_tokens if reply.thinks else 0
        if reply.ending == "length":
            reasoning = (request.max_tokens or _SERVERS_OWN_LIMIT) - output
        usage += Usage(output=output, reasoning=reasoning)
        dollars = usage.input + 0.1 * usage.cache_read + 1.25 * usage.cache_write + 5 * usage.all_output
        return Bill(request, usage, dollars / 1e6)

    def _use_cache(self, request: Request) -> tuple[int, int]:
        """The tokens read and written. Anthropic stores a prefix only at a breakpoint, and looks back from each."""
        pieces = _pieces(request)
        prefixes = list(accumulate(pieces, lambda before, piece: hash((before, piece)), initial=0))
        sizes = list(accumulate(map(_tokens, pieces), initial=0))
        if request.breakpoints is None:
            stored = searched = list(range(len(sizes)))
        else:
            stored = [end for end in request.breakpoints if sizes[end] >= _SMALLEST_CACHED]
            searched = [end - back for end in stored for back in range(min(end, _LOOKBACK))]
        read = max((sizes[end] for end in searched if prefixes[end] in self._cached), default=0)
        self._cached.update(prefixes[end] for end in stored)
        return read, max((sizes[end] for end in stored), default=0) - read if self._bills_cache_writes else 0


def _pieces(request: Request) -> list[str]:
    return [json.dumps(request.tools), request.system, *(item.name + item.text for item in request.items)]


def _tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + 1
