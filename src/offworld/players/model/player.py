"""Plays a seat by asking a model. Each step adds one message, and depends only on the messages before it."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import chain, repeat

from msgspec.structs import replace

from offworld.core.episode import Effect
from offworld.core.errors import ProviderFault
from offworld.core.seat import Message, RecordingSeat, SkipReason
from offworld.core.tools import Tool
from offworld.players.cost_limit import CostLimit
from offworld.players.model import policy
from offworld.players.model.asking import Link, ask
from offworld.players.model.conversation import Conversation, Prompt, Reply, ToolResult
from offworld.players.model.fault_kinds import Overflow
from offworld.players.spec import PlayerSpec

# Gets the next response, or None if the seat may ask no more. It may raise `Overflow`.
Ask = Callable[[RecordingSeat, Conversation, Sequence[Tool]], Awaitable[Message | None]]


class ModelPlayer:
    def __init__(self, connection: Link, cost_limit: CostLimit) -> None:
        self._connection = connection
        self._cost_limit = cost_limit

    async def play(self, seat: RecordingSeat) -> None:
        """Returns when the seat is done. Raises `Stopped`, `ProviderFault` or `AccessFault`."""
        asking = partial(ask, self._connection, self._cost_limit)
        await Speaker(self._connection.spec, asking, seat).speak(Conversation())


class Speaker:
    """Keeps one branch's conversation, wherever its responses come from."""

    def __init__(self, spec: PlayerSpec, asking: Ask, seat: RecordingSeat) -> None:
        self._spec = spec
        self._ask = asking
        self._seat = seat
        self._policy = policy.ContextPolicy.of(spec, seat.observations_stand_alone)
        self._tools = self._policy.tools(seat.tools)

    async def speak(self, inherited: Conversation, opening: Prompt | None = None) -> Conversation:
        """A copy inherits its parent's conversation, and its own messages begin with `opening`."""
        history = list(self._seat.history)
        if opening and not history:
            history.append(opening.message())
            self._seat.record(history[0])
        conversation = inherited.extended(history)
        while message := await self._next_message(conversation):
            self._seat.record(message)
            conversation = conversation.then(message)
        return conversation

    def _if_copied(self, conversation: Conversation, opening: Callable[[str], Prompt]) -> None:
        """Comes before each wait. In a copy, the wait ends with the copy's own observation, which `opening` takes."""

        async def play_copy(seat: RecordingSeat) -> None:
            speaker = Speaker(self._spec, self._ask, seat)
            await speaker.speak(conversation, replace(opening(await seat.observe()), moves=1))

        self._seat.when_copied(play_copy)

    async def _next_message(self, conversation: Conversation) -> Message | None:
        if conversation.misled:
            raise ProviderFault(
                "A move of this episode was made on a prompt that the server had cut, so it can have no score. "
                "Delete its journal to play it again."
            )
        if conversation.context and conversation.context[-1].role == "response":
            return await self._answer(conversation)
        if self._seat.done:
            return None
        if not conversation.context:
            system = self._policy.system_prompt(self._seat.briefing, self._seat.rulebook)
            self._if_copied(Conversation(system), _opening)
            first = replace(_opening(await self._seat.observe()), system=system)
            return self._with_warning(first, turns_played=0).message()
        if conversation.restart_due:
            return await self._restart(conversation)
        try:
            return await self._ask(self._seat, conversation, self._tools)
        except Overflow as overflow:
            if self._policy.restart_would_shorten(len(conversation.context)):
                return await self._restart(conversation)
            what = "the rules and one observation" if len(conversation.context) == 1 else "this world's conversation"
            raise ProviderFault(
                f"The model's context cannot hold {what}. Give it a longer context, or lower max_tokens. {overflow}"
            ) from None

    async def _restart(self, conversation: Conversation) -> Message:
        prompt = Prompt(text=policy.reopening(conversation.notes, await self._seat.observe()))
        return self._with_warning(prompt, turns_played=0).message(restart=True)

    async def _answer(self, conversation: Conversation) -> Message:
        reply = Reply.of(conversation.context[-1])
        key = str(conversation.length - 1)
        out_of_replies = conversation.replies >= policy.MAX_REPLIES_PER_TURN
        if reply.calls:
            prompt = await self._deliver(conversation, reply, key)
            if out_of_replies and not prompt.moves:
                prompt = await self._pass(conversation, key, "stalled", prompt)
        elif out_of_replies or conversation.reminders >= policy.MAX_REMINDERS:
            prompt = await self._pass(conversation, key, reply.why_no_call, None)
        else:
            return Prompt(text=policy.REMINDERS[reply.why_no_call]).message(reminder=True)
        if prompt.moves and not conversation.warned:
            prompt = self._with_warning(prompt, conversation.turns + prompt.moves)
        return prompt.message()

    async def _deliver(self, conversation: Conversation, reply: Reply, key: str) -> Prompt:
        results: list[ToolResult] = []
        moves = 0
        notes = None
        for index, call in enumerate(reply.calls):
            if index >= policy.MAX_CALLS_PER_REPLY:
                text = policy.TOO_MANY_CALLS
            elif call.tool_name == policy.NOTES_TOOL.name and self._policy.turns:
                taken, text = policy.take_notes(call.args)
                notes = notes if taken is None else taken
            else:
                self._if_copied(conversation, partial(_cut_short, reply, tuple(results)))
                effect, text, _ = await self._seat.deliver(f"{key}.{index}", call.tool_name, call.args)
                moves += effect is Effect.MOVE
            results.append(ToolResult(call.tool_call_id, call.tool_name, text))
        return Prompt(results=tuple(results), moves=moves, notes=notes)

    async def _pass(self, conversation: Conversation, key: str, reason: SkipReason, so_far: Prompt | None) -> Prompt:
        self._if_copied(conversation, partial(_after_passing, so_far))
        return _after_passing(so_far, await self._seat.skip(key, reason))

    def _with_warning(self, prompt: Prompt, turns_played: int) -> Prompt:
        if self._seat.done or not self._policy.is_last_turn(turns_played):
            return prompt
        return replace(prompt.followed_by(policy.RESTART_WARNING), warned=True)


def _opening(observation: str) -> Prompt:
    """A small model takes a bare observation for a text to continue."""
    return Prompt(text=f"{observation}\n\n{policy.YOUR_MOVE}")


def _after_passing(prompt: Prompt | None, observation: str) -> Prompt:
    text = f"{policy.PASSED}\n\n{observation}"
    return replace(prompt.followed_by(text) if prompt else _opening(text), moves=1)


def _cut_short(reply: Reply, earlier: tuple[ToolResult, ...], observation: str) -> Prompt:
    """Providers want a result for every call of a reply."""
    texts = chain([observation], repeat(policy.NOT_REACHED))
    rest = (ToolResult(call.tool_call_id, call.tool_name, next(texts)) for call in reply.calls[len(earlier) :])
    return Prompt(results=(*earlier, *rest))
