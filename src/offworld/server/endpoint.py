"""The MCP server. It knows tools and text, and no world."""

from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import replace
from typing import Any, cast

import anyio
from mcp import types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from offworld.core.extras import release
from offworld.server.guests import Guest
from offworld.server.handshake import NAME

Context = ServerRequestContext[Any, Any]


def mcp_server(guest_of: Callable[[Context], Guest]) -> Server[Any]:
    async def list_tools(context: Context, _page: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        tools = guest_of(context).tools
        return types.ListToolsResult(
            tools=[
                types.Tool(name=each.name, description=each.description, input_schema=each.parameters) for each in tools
            ]
        )

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        response = await guest_of(context).call(call.name, (call.arguments or {})["as_sent"])
        # Text alone, because some clients hide it when structured content is present.
        return types.CallToolResult(content=[types.TextContent(text=response.text)], is_error=response.is_error)

    async def wrap_arguments(ctx: Context, call_next: CallNext) -> HandlerResult:
        """The SDK refuses arguments that are no object. The table reads a JSON string, and counts what it cannot."""
        if ctx.method == "tools/call" and ctx.params:
            ctx = replace(ctx, params={**ctx.params, "arguments": {"as_sent": ctx.params.get("arguments")}})
        return await call_next(ctx)

    async def brief(ctx: Context, call_next: CallNext) -> HandlerResult:
        """The SDK has one set of instructions for all clients, and each seat has its own."""
        result = await call_next(ctx)
        if ctx.method in ("initialize", "server/discover") and isinstance(result, dict):
            return result | {"instructions": guest_of(ctx).prompt}
        return result

    server: Server[Any] = Server(
        NAME,
        version=release(),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No tool takes a parameter from a header. Saying so spares a tool listing on every call.
        get_tool_input_schema=lambda _name: None,
    )
    server.middleware[:] = [wrap_arguments, brief]
    return server


async def serve_lines(guest: Guest, lines: Iterator[str], answered: int | str | None) -> None:
    """Answers on standard output, except for the one request with the id `answered`."""

    async def read() -> AsyncIterator[str]:
        while (line := await anyio.to_thread.run_sync(next, lines, None)) is not None:
            yield line

    async def pass_on(answered: int | str | None) -> None:
        async with outgoing, replies:
            async for reply in replies:
                if answered is not None and getattr(reply.message, "id", None) == answered:
                    answered = None
                else:
                    await outgoing.send(reply)

    server = mcp_server(lambda _context: guest)
    replying, replies = anyio.create_memory_object_stream[SessionMessage]()
    # The SDK only iterates over the file that it is given.
    async with stdio_server(cast(Any, read())) as (incoming, outgoing), anyio.create_task_group() as tasks:
        tasks.start_soon(pass_on, answered)
        await server.run(incoming, replying, server.create_initialization_options())
