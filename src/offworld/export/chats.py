"""Finished trajectories as chats, each with its score."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from offworld.core.episode import GradesCopies
from offworld.core.redaction import KEY_SHAPE, KEY_START
from offworld.core.secrets import HIDDEN, known_secrets
from offworld.export.messages import ChatMessage, tool_definition
from offworld.export.transcripts import Transcripts
from offworld.journal.file import read_journal
from offworld.journal.records import Header, Result
from offworld.journal.replay import check_result
from offworld.journal.state import at_line, begin_state


class ChatRow(msgspec.Struct, frozen=True):
    """`score` is the episode's. `branch_score` is a closed-book copy's own, and elsewhere the episode's again."""

    world: str
    seed: int
    repeat: int
    seat: str
    player: str
    arm: str
    branch: str
    context: int
    score: float
    branch_score: float
    rebuilt: bool
    digest: str
    messages: list[msgspec.Raw]
    tools: list[dict[str, Any]]


def chats_of(path: Path, names: Mapping[str, str], copies: bool) -> Iterator[ChatRow]:
    """For a finished journal, which is replayed on the way. `names` gives each wanted player's public name."""
    records = read_journal(path)
    state, result = begin_state(path, records), records[-1]
    assert isinstance(result, Result)
    transcripts = Transcripts(state)
    for number, record in enumerate(records, 1):
        with at_line(path, number):
            transcripts.follow(record)
    with at_line(path, len(records)):
        check_result(state, result)

    header, episode = state.header, state.episode
    hide = _hider(header)
    written: dict[int, msgspec.Raw] = {}

    def as_written(message: ChatMessage) -> msgspec.Raw:
        """A thousand copies may share each of their parent's messages."""
        if id(message) not in written:
            written[id(message)] = msgspec.Raw(msgspec.json.encode(_each_text(hide, message)))
        return written[id(message)]

    chats = transcripts.chats(copies)
    # Copies speak in whatever order their replies came.
    for branch, contexts in sorted(chats.items(), key=lambda each: each[0][:2]):
        if branch.seat not in result.scores or header.seats[branch.seat].player not in names:
            continue
        assignment, score = header.seats[branch.seat], result.scores[branch.seat]
        rebuilt, tools = not assignment.kind.context_policy, episode.tools(branch.seat)
        tools = tools if rebuilt else transcripts.policy(branch.seat).tools(tools)
        own_score = episode.score_of_copy(branch) if branch.parent and isinstance(episode, GradesCopies) else score
        for context, messages in enumerate(contexts, 1):
            if any(message["role"] == "assistant" for message in messages):
                yield ChatRow(
                    world=header.conditions.world_id,
                    seed=header.seed,
                    repeat=header.repeat,
                    seat=branch.seat,
                    player=names[assignment.player],
                    arm=header.conditions.options.get("arm", ""),
                    branch=branch.name,
                    context=context,
                    score=float(score),
                    branch_score=float(own_score),
                    rebuilt=rebuilt,
                    digest=result.digest,
                    messages=list(map(as_written, messages)),
                    tools=list(map(tool_definition, tools)),
                )


def _hider(header: Header) -> Callable[[str], str]:
    """Offworld puts no secret in a chat, but an agent can repeat one that it holds."""
    known = known_secrets(each.spec.api_key_env for each in header.seats.values()).pattern
    # In a call's arguments, which are JSON text, a key may follow an escape such as \n.
    shapes = KEY_SHAPE, r"(?<=\\[nrt])" + KEY_SHAPE.removeprefix(r"\b")
    secrets, starts = re.compile("|".join([known, *shapes])), re.compile(f"{known}|{KEY_START}")
    return lambda text: secrets.sub(HIDDEN, text) if starts.search(text) else text


def _each_text(change: Callable[[str], str], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _each_text(change, inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_each_text(change, inner) for inner in value]
    return change(value)
