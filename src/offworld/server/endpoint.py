"""The MCP server. It knows tools and text, and no world."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mcp import types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server

from offworld.core.extras import release
from offworld.server.guests import Guest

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
        "offworld",
        version=release(),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No tool takes a parameter from a header. Saying so spares a tool listing on every call.
        get_tool_input_schema=lambda _name: None,
    )
    server.middleware[:] = [wrap_arguments, brief]
    return server
