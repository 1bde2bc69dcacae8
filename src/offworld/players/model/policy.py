"""The context policy, and all that the player says to a model in its own voice.

Any change here can move a score, and so needs a new `CONTEXT_POLICY`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from offworld.core.errors import Malformed
from offworld.core.seat import SkipReason
from offworld.core.tools import Tool, read_arguments
from offworld.players.spec import PlayerSpec

CONTEXT_POLICY = "notes-v1"

DEFAULT_CONTEXT_TURNS = 10
MAX_NOTES_CHARACTERS = 2000
MAX_REMINDERS = 2
MAX_REPLIES_PER_TURN = 12
MAX_CALLS_PER_REPLY = 16

NOTES_TOOL = Tool(
    "notes",
    "Replace your private notes, which are shown to you when the conversation restarts. Does not use your turn.",
    {
        "type": "object",
        "properties": {"text": {"type": "string", "description": f"At most {MAX_NOTES_CHARACTERS} characters."}},
        "required": ["text"],
    },
)

RESTART_WARNING = (
    "The conversation restarts after this turn. Save what you need with `notes`, before or with your move."
)
TOO_MANY_CALLS = f"Not run: a reply may hold at most {MAX_CALLS_PER_REPLY} calls."
YOUR_MOVE = "Make your move with a tool call."
NOT_REACHED = "Not run: an exam began at an earlier call of this reply."
PASSED = "You made no move, so your turn was passed."
REMINDERS: dict[SkipReason, str] = {
    "prose": "Your reply held no tool call that could be read, so nothing was played. Make your move with a tool call.",
    "truncated": "Your reply was cut off at the length limit, so nothing was played. Be brief, and call a tool.",
    "declined": "Your reply was a refusal or was filtered, so nothing was played. Make your move with a tool call.",
}


@dataclass(frozen=True)
class ContextPolicy:
    """`turns` is how many turns a context lasts, or None if it is never cut.

    `own_prompt` is the player's `system_prompt`. It comes last, so that players who differ in it share a cached prefix.
    """

    turns: int | None
    own_prompt: str | None = None

    @classmethod
    def of(cls, spec: PlayerSpec, observations_stand_alone: bool) -> Self:
        return cls(
            (spec.context_turns or DEFAULT_CONTEXT_TURNS) if observations_stand_alone else None, spec.system_prompt
        )

    def tools(self, of_world: Sequence[Tool]) -> Sequence[Tool]:
        return (*of_world, NOTES_TOOL) if self.turns else of_world

    def system_prompt(self, briefing: str, rulebook: Sequence[str]) -> str:
        memory = (
            f"The conversation restarts every {self.turns} turn(s), or sooner if it outgrows your context. You then "
            "keep only this text, the latest observation and what you last saved with the `notes` tool."
            if self.turns
            else "The conversation is never cut."
        )
        conduct = (
            "The whole rulebook is above. Play only by calling tools. Your turn passes after "
            f"{MAX_REMINDERS + 1} replies with no tool call, or {MAX_REPLIES_PER_TURN} replies with no move."
        )
        return "\n\n".join([briefing, *rulebook, f"{conduct} {memory}", *filter(None, [self.own_prompt])])

    def restart_would_shorten(self, messages: int) -> bool:
        return self.turns is not None and messages > 1

    def is_last_turn(self, turns_played: int) -> bool:
        return self.turns is not None and turns_played + 1 >= self.turns


def reopening(notes: str, observation: str) -> str:
    """The first request of every context but the first."""
    carried = f"Your notes:\n{notes}" if notes else "You saved no notes."
    return f"The conversation has restarted. {carried}\n\n{observation}"


def take_notes(arguments: object) -> tuple[str | None, str]:
    """The new notes, or None if the call is malformed, and the answer to it."""
    try:
        text = read_arguments(NOTES_TOOL, arguments)["text"]
    except Malformed as mistake:
        return None, f"Malformed call, your notes are unchanged. {mistake}"
    if len(text) > MAX_NOTES_CHARACTERS:
        return text[:MAX_NOTES_CHARACTERS], f"Saved only the first {MAX_NOTES_CHARACTERS} characters."
    return text, "Saved."
