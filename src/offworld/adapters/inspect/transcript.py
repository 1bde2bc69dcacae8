"""Shows a table's play in Inspect's log."""

from inspect_ai.event import ToolEvent
from inspect_ai.log import transcript
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageTool
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolCall

from offworld.adapters.inspect.messages import converted
from offworld.core.episode import MAIN, Branch
from offworld.core.seat import Message
from offworld.journal.file import Journal
from offworld.journal.records import Record, Said
from offworld.players.model.conversation import Prompt
from offworld.runner.table import Table


class ShownTable(Table):
    """The sample's messages are the main line's, through all of its restarts. Its events cover the copies too."""

    def __init__(self, journal: Journal, records: list[Record], state: TaskState) -> None:
        super().__init__(journal, records)
        self._state = state
        self._calls: dict[tuple[str, str], ToolCall] = {}
        state.messages = []
        # What an earlier evaluation played is shown again, since its journal is being resumed.
        for record in records:
            if isinstance(record, Said):
                self._show(record.branch, record.message)

    def record(self, branch: Branch, message: Message) -> None:
        super().record(branch, message)
        self._show(branch.name, message)

    def _show(self, branch: str, message: Message) -> None:
        if message.discarded:
            return
        if message.role == "request" and branch == MAIN and (system := Prompt.of(message).system):
            self._state.messages.append(ChatMessageSystem(content=system))
        for each in converted(message):
            if branch == MAIN:
                self._state.messages.append(each)
            if isinstance(each, ChatMessageAssistant):
                self._calls.update(((branch, call.id), call) for call in each.tool_calls or ())
            elif isinstance(each, ChatMessageTool) and (
                call := self._calls.pop((branch, each.tool_call_id or ""), None)
            ):
                event = ToolEvent(
                    id=call.id,
                    function=call.function,
                    arguments=call.arguments,
                    result=each.text,
                    metadata={"branch": branch},
                )
                # The public way to a tool event has Inspect check the arguments, which is the table's job.
                transcript()._event(event)
