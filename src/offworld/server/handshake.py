"""The answer to an MCP client's first request, without the SDK.

The SDK takes most of a second to import, and some clients give a server that they start only one second to answer.
Only a plainly valid request is answered here, and a test holds each answer to the SDK's own.
"""

from typing import Any, Literal

import msgspec

from offworld.core.extras import release

NAME = "offworld"

_NEWEST = "2026-07-28"
_META = "io.modelcontextprotocol/"


class _Client(msgspec.Struct):
    name: str
    version: str


# What a client can do is an object for each capability, and the server needs none of them.
_Capabilities = dict[str, dict[str, Any]]


class _Hello(msgspec.Struct, rename="camel"):
    protocol_version: Literal["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
    capabilities: _Capabilities
    client_info: _Client


class _Envelope(msgspec.Struct):
    version: Literal["2026-07-28"] = msgspec.field(name=f"{_META}protocolVersion")
    capabilities: _Capabilities = msgspec.field(name=f"{_META}clientCapabilities")
    client: _Client | msgspec.UnsetType = msgspec.field(name=f"{_META}clientInfo", default=msgspec.UNSET)


class _Enveloped(msgspec.Struct):
    meta: _Envelope = msgspec.field(name="_meta")


class _Request(msgspec.Struct, tag_field="method", forbid_unknown_fields=True):
    jsonrpc: Literal["2.0"]
    id: int | str


class _Initialize(_Request, tag="initialize"):
    params: _Hello


class _Discover(_Request, tag="server/discover"):
    params: _Enveloped


def early_answer(line: bytes, instructions: str) -> dict[str, Any] | None:
    """None if the line is for the SDK to answer."""
    try:
        request = msgspec.json.decode(line, type=_Initialize | _Discover)
    except (ValueError, RecursionError):
        return None
    server = {"name": NAME, "version": release()}
    result: dict[str, Any] = {"capabilities": {"tools": {"listChanged": False}}, "instructions": instructions}
    if isinstance(request, _Initialize):
        result |= {"protocolVersion": request.params.protocol_version, "serverInfo": server}
    else:
        result |= {"supportedVersions": [_NEWEST], "_meta": {f"{_META}serverInfo": server}}
        result |= {"resultType": "complete", "cacheScope": "private", "ttlMs": 0}
    return {"jsonrpc": "2.0", "id": request.id, "result": result}
