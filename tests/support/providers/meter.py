"""Counts tokens as a provider with a prefix cache does."""

import json
from itertools import accumulate

from offworld.core.seat import Usage
from tests.support.providers.exchange import Bill, Reply, Request

_BYTES_PER_TOKEN = 4
# Every request ends with a few tokens that open the reply, and these are never cached.
_OPENING_TOKENS = 3


def input_tokens(request: Request) -> int:
    return sum(map(_tokens, _pieces(request))) + _OPENING_TOKENS


class Meter:
    def __init__(self, bills_cache_writes: bool) -> None:
        self._bills_cache_writes = bills_cache_writes
        self._cached: set[int] = set()

    def bill(self, request: Request, reply: Reply) -> Bill:
        pieces = _pieces(request)
        prefixes = list(accumulate(pieces, lambda before, piece: hash((before, piece)), initial=0))[1:]
        read = written = 0
        if request.caches:
            read = sum(_tokens(piece) for piece, prefix in zip(pieces, prefixes, strict=True) if prefix in self._cached)
            written = sum(map(_tokens, pieces)) - read if self._bills_cache_writes else 0
            self._cached.update(prefixes)
        output = _tokens(reply.text + "".join(call.name + call.json for call in reply.calls))
        usage = Usage(input_tokens(request) - read - written, read, written, output, reply.reasoning_tokens)
        return Bill(request, usage, (usage.input + 0.1 * read + 1.25 * written + 5 * usage.all_output) / 1e6)


def _pieces(request: Request) -> list[str]:
    return [json.dumps(request.tools) + request.system, *(item.name + item.text for item in request.items)]


def _tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + 1
