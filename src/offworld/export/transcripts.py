"""Follows a journal line by line, and keeps each branch's chat."""

from collections.abc import Callable
from functools import cache, partial

from offworld.core.episode import Branch, Effect, WritesCalls
from offworld.core.play import call_tool
from offworld.core.seat import Message
from offworld.export.messages import ChatMessage, of_message, said, tool_call, tool_result
from offworld.journal.records import BotMoves, Call, Record, Said, Skip
from offworld.journal.state import EpisodeState
from offworld.players.model.conversation import Conversation
from offworld.players.model.policy import PASSED, ContextPolicy


class _Rebuilt:
    """The chat of a player that keeps none. `owed` makes a message of the observation that it is waiting for."""

    def __init__(self, messages: list[ChatMessage], owed: Callable[[str], ChatMessage] | None) -> None:
        self.messages = messages
        self.owed = owed

    def see(self, observation: str) -> None:
        if self.owed:
            self.messages.append(self.owed(observation))
            self.owed = None

    def call(self, tool: str, arguments: object, result: str | None) -> None:
        # Some chat templates take only ids of nine letters and digits.
        call_id = f"call{len(self.messages):05}"
        self.messages.append(said("assistant", "") | {"tool_calls": [tool_call(call_id, tool, arguments)]})
        self.owed = partial(tool_result, call_id)
        if result is not None:
            self.see(result)

    def skip(self) -> None:
        self.owed = lambda observation: said("user", f"{PASSED}\n\n{observation}")


class Transcripts:
    """A model's chats are its own messages. Another player's are rebuilt from its calls, and a bot's from its moves."""

    def __init__(self, state: EpisodeState) -> None:
        self._fold = state
        self._kinds = {seat: each.kind for seat, each in state.header.seats.items() if each.evaluated}
        self._from_calls = {seat for seat, kind in self._kinds.items() if not kind.context_policy}
        self._contexts: dict[Branch, list[Conversation]] = {}
        self._rebuilt: dict[Branch, _Rebuilt] = {}
        self._owed: set[Branch] = set()

    def policy(self, seat: str) -> ContextPolicy:
        return ContextPolicy.of(self._fold.header.seats[seat].spec, self._fold.episode.observations_stand_alone)

    def chats(self, copies: bool) -> dict[Branch, list[list[ChatMessage]]]:
        """One for each context of each branch. A copy's first messages are the very objects of its parent's chat."""
        system = cache(partial(said, "system"))
        converted: dict[int, list[ChatMessage]] = {}

        def chat_of(conversation: Conversation) -> list[ChatMessage]:
            converted.update({id(each): of_message(each) for each in conversation.context if id(each) not in converted})
            return [system(conversation.system), *(each for one in conversation.context for each in converted[id(one)])]

        wanted = {branch for branch in (*self._contexts, *self._rebuilt) if copies or not branch.parent}
        spoken = {branch: list(map(chat_of, own)) for branch, own in self._contexts.items() if branch in wanted}
        return spoken | {branch: [chat.messages] for branch, chat in self._rebuilt.items() if branch in wanted}

    def follow(self, record: Record) -> None:
        """Applies the line to the state. Raises `JournalError`."""
        state = self._fold
        if isinstance(record, BotMoves):
            for seat, encoded in record.moves.items():
                self._follow_bot(BotMoves({seat: encoded}, record.branch), seat)
        elif isinstance(record, Call | Skip) and record.seat in self._from_calls:
            chat = self._chat(state.branch(record.seat, record.branch))
            reply = state.apply(record)
            if isinstance(record, Call) and reply:
                chat.call(record.tool, record.arguments, reply.text)
            else:
                chat.skip()
        else:
            state.apply(record)
            if isinstance(record, Said) and record.seat in self._kinds:
                self._hear(state.branch(record.seat, record.branch), record.message)
        for branch in [each for each in self._owed if state.is_done(each) or each in state.episode.waiting()]:
            self._rebuilt[branch].see(state.observe(branch))
            self._owed.remove(branch)

    def _follow_bot(self, line: BotMoves, seat: str) -> None:
        state, episode = self._fold, self._fold.episode
        if not (seat in self._kinds and self._kinds[seat].is_built_in and isinstance(episode, WritesCalls)):
            state.apply(line)
            return
        branch = state.branch(seat, line.branch)
        chat = self._chat(branch)
        if call := episode.as_call(branch, state.read_move(seat, line.moves[seat])):
            # The call is played in place of the move, so the digest shows that they are the same.
            chat.call(*call, call_tool(episode, branch, *call, Effect.MOVE).text)
            state.settle()
        else:
            state.apply(line)
            chat.skip()

    def _chat(self, branch: Branch) -> _Rebuilt:
        """Brought up to the present observation. In a copy, that answers the call which its parent waits on."""
        episode, opening = self._fold.episode, partial(said, "user")
        if branch not in self._rebuilt:
            parent = self._rebuilt.get(Branch(branch.seat, branch.parent or ""))
            own = filter(None, [self._kinds[branch.seat].spec.system_prompt])
            system = said("system", "\n\n".join([episode.briefing(branch.seat), *episode.rulebook(branch.seat), *own]))
            inherited = parent or _Rebuilt([system], None)
            self._rebuilt[branch] = _Rebuilt(list(inherited.messages), inherited.owed or opening)
        chat = self._rebuilt[branch]
        if chat.owed:
            chat.see(self._fold.observe(branch))
        self._owed.add(branch)
        return chat

    def _hear(self, branch: Branch, message: Message) -> None:
        """A parent says nothing while its copies play, so a copy begins from all that its parent has said."""
        if branch not in self._contexts:
            episode, seat = self._fold.episode, branch.seat
            blank = Conversation(self.policy(seat).system_prompt(episode.briefing(seat), episode.rulebook(seat)))
            self._contexts[branch] = self._contexts.get(Branch(seat, branch.parent or ""), [blank])[-1:]
        contexts = self._contexts[branch]
        if message.restart:
            contexts.append(contexts[-1])
        contexts[-1] = contexts[-1].then(message)
