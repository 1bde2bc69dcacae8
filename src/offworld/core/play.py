"""Stepping a bare episode, with no journal and no clock."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from offworld.core.episode import ANSWER, Bot, Branch, Effect, Episode, Examined, Outcome, Reply
from offworld.core.errors import Malformed
from offworld.core.tools import Tool, quote, read_arguments

RULES_TOOL = Tool(
    "rules",
    "Read one page of the rulebook. Changes nothing.",
    {"type": "object", "properties": {"page": {"type": "integer", "description": "From 1, the default."}}},
)


def check_page(number: int, pages: int) -> None:
    if not 1 <= number <= pages:
        raise Malformed(f"page must be from 1 to {pages}, not {number}.")


def rules_page(pages: Sequence[str], number: int) -> Reply:
    """The reply to `RULES_TOOL`."""
    check_page(number, len(pages))
    return Reply(Effect.READ, f"Rules, page {number} of {len(pages)}\n\n{pages[number - 1]}")


def call_tool(episode: Episode, branch: Branch, name: str, arguments: object, recorded: Effect | None = None) -> Reply:
    """Applies a call as the player sent it. A malformed call gets an explanation and changes nothing.

    An answer with a `recorded` effect is taken or sent back as it was then, whatever today's grader makes of it.
    """
    tools = {tool.name: tool for tool in episode.tools(branch.seat)}
    try:
        if name not in tools:
            raise Malformed(f"Unknown tool {quote(name)}. Valid tools: {', '.join(tools)}.")
        typed = read_arguments(tools[name], arguments)
        if recorded and name == ANSWER and isinstance(episode, Examined):
            return episode.answer(branch, typed["task"], typed["text"], sent_back=recorded is Effect.REFUSED)
        return episode.call(branch, name, typed)
    except Malformed as mistake:
        return Reply(Effect.MALFORMED, f"Malformed call, nothing was played. {mistake}")


def play_bots(episode: Episode, bots: Mapping[str, Bot]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Plays the bots until only other seats are waited for. After each step it gives the branch and the moves made."""
    while due := [branch for branch in episode.waiting() if branch.seat in bots]:
        moves, name = {}, due[0].name
        for branch in due:
            if branch.name == name:
                seat = branch.seat
                move = moves[seat] = bots[seat].decide(episode.view(branch))
                episode.submit(branch, move)
        yield name, moves


def play(episode: Episode, bots: Mapping[str, Bot]) -> Outcome:
    """Plays to the end with a bot in every seat."""
    deque(play_bots(episode, bots), maxlen=0)
    return episode.outcome()
