"""A conversation as an immutable value, built from journalled messages, alike in live play and on resume."""

from collections.abc import Iterable
from functools import reduce
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from offworld.core.seat import Message, SkipReason
from offworld.players.model.policy import NOTES_TOOL, take_notes

# The finish reason of a reply that a server reported as an error, because its tool parser could not read it.
UNPARSED = "unparsed_tool_call"
# Marks on the body of a response.
USAGE_GUESSED = "usage_guessed"
FOLLOWS_CUT_PROMPT = "follows_cut_prompt"


class ToolResult(msgspec.Struct, frozen=True):
    id: str
    name: str
    text: str


class Prompt(msgspec.Struct, frozen=True, omit_defaults=True):
    """The body of a request, which holds either `text` or `results`. Only an episode's first holds `system`.

    The other fields are not sent. They say what the reply before it did, and whether a restart is announced.
    """

    system: str | None = None
    text: str | None = None
    results: tuple[ToolResult, ...] = ()
    moves: int = 0
    notes: str | None = None
    warned: bool = False

    @classmethod
    def of(cls, request: Message) -> Self:
        return msgspec.convert(request.body, cls)

    def followed_by(self, remark: str) -> Self:
        """A remark joins the last result, because some providers drop the reasoning that precedes a user's text."""
        if not self.results:
            return replace(self, text=f"{self.text}\n\n{remark}")
        *earlier, last = self.results
        return replace(self, results=(*earlier, replace(last, text=f"{last.text}\n\n{remark}")))

    def message(self, restart: bool = False, reminder: bool = False) -> Message:
        return Message("request", msgspec.to_builtins(self), restart=restart, reminder=reminder)


class _Part(msgspec.Struct, frozen=True):
    part_kind: str
    tool_name: str = ""
    tool_call_id: str = ""
    args: Any = None
    content: Any = None


class Reply(msgspec.Struct, frozen=True):
    """What play needs from the body of a response, which is pydantic-ai's whole message."""

    parts: list[_Part]
    finish_reason: str | None = None
    state: str = "complete"
    provider_details: dict[str, Any] | None = None

    @classmethod
    def of(cls, response: Message) -> Self:
        return msgspec.convert(response.body, cls)

    @property
    def calls(self) -> list[_Part]:
        return [part for part in self.parts if part.part_kind == "tool-call"]

    @property
    def raw_finish_reason(self) -> str | None:
        """In the provider's own words."""
        return (self.provider_details or {}).get("finish_reason")

    @property
    def has_reasoning(self) -> bool:
        return any(part.part_kind == "thinking" for part in self.parts)

    def written(self, kind: str) -> str:
        """All that its `text` or `thinking` parts hold."""
        return "".join(part.content or "" for part in self.parts if part.part_kind == kind).strip()

    @property
    def why_no_call(self) -> SkipReason:
        if self.finish_reason == "length":
            return "truncated"
        return "declined" if self.finish_reason == "content_filter" else "prose"


def remarks(response: Message) -> list[tuple[str, str]]:
    """The kind and text of what a model wrote beside its moves: its reasoning, its prose and its notes."""
    found = []
    for part in () if response.discarded else Reply.of(response).parts:
        if part.part_kind in ("thinking", "text") and isinstance(part.content, str):
            found.append(("text" if part.part_kind == "text" else "reasoning", part.content))
        elif part.tool_name == NOTES_TOOL.name:
            found.append(("notes", take_notes(part.args)[0] or ""))
    return [(kind, text) for kind, text in found if text.strip()]


class Conversation(msgspec.Struct, frozen=True):
    """`context` holds the messages since the last restart, and `length` counts those before it too.

    `turns` counts moves in this context. `replies` and `reminders` count within this turn, across restarts.
    `opening` is the very first request and its response. `misled` says that a reply was made on a cut prompt.
    """

    system: str = ""
    context: tuple[Message, ...] = ()
    length: int = 0
    notes: str = ""
    turns: int = 0
    replies: int = 0
    reminders: int = 0
    warned: bool = False
    restart_due: bool = False
    opening: tuple[Message, ...] = ()
    has_called: bool = False
    misled: bool = False

    def extended(self, messages: Iterable[Message]) -> "Conversation":
        return reduce(Conversation.then, messages, self)

    def then(self, message: Message) -> "Conversation":
        if message.discarded:
            return replace(self, misled=self.misled or FOLLOWS_CUT_PROMPT in message.body)
        before = replace(self, context=(), turns=0, warned=False) if message.restart else self
        opening = (*self.opening, message)[:2]
        after = replace(before, context=(*before.context, message), length=self.length + 1, opening=opening)
        if message.role == "response":
            return replace(after, replies=self.replies + 1, has_called=self.has_called or bool(Reply.of(message).calls))
        prompt = Prompt.of(message)
        return replace(
            after,
            system=prompt.system or self.system,
            notes=self.notes if prompt.notes is None else prompt.notes,
            turns=before.turns + prompt.moves,
            replies=0 if prompt.moves else self.replies,
            reminders=0 if prompt.moves else self.reminders + message.reminder,
            warned=before.warned or prompt.warned,
            restart_due=before.warned and prompt.moves > 0,
        )
