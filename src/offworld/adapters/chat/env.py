"""The environment that a trainer resets and steps."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from offworld import worlds
from offworld.adapters.chat.curriculum import Curriculum
from offworld.adapters.chat.messages import chat_messages, response
from offworld.adapters.chat.rollout import Rollout
from offworld.adapters.settings import read_entry, read_options, refuse_other_opponents, refuse_training_on_one_world
from offworld.core.episode import facts_of, scaled_score
from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.export.messages import ChatMessage, tool_definition
from offworld.planning.layout import PLAN
from offworld.planning.plan import Series
from offworld.planning.player_tables import read_prompt
from offworld.planning.resolving import make_plan
from offworld.planning.spec import TRAINING_SEEDS, training_seed, whole_seed
from offworld.players.spec import PlayerSpec

_MODEL = "chat_env:policy"

# The keys of the last `info` that an adapter can take as an episode's reward.
Reward = Literal["scaled", "score"]


class Step(NamedTuple):
    """`messages` is the whole context to send next."""

    messages: list[ChatMessage]
    reward: float
    done: bool
    info: dict[str, Any]


class _Own(msgspec.Struct):
    training: bool
    player: str
    context_turns: Annotated[int, msgspec.Meta(ge=1)] | None


class ChatEnv:
    """A world as messages, tools and rewards. The options are those of `offworld.run` that set a world up.

    With `training` it plays seeds that no evaluation can, and leaves out what is reserved. Without, it plays as `run`.
    `out` is a folder for journals, in which the policy is named `player`.
    """

    def __init__(
        self,
        world: str,
        level: int | Curriculum | None = None,
        *,
        training: bool = True,
        out: str | Path | None = None,
        player: str = "policy",
        system_prompt: str | Mapping[str, str] | None = None,
        context_turns: int | None = None,
        **options: Any,
    ) -> None:
        self._own = read_options({"training": training, "player": player, "context_turns": context_turns}, _Own)
        self._folder = None if out is None else Path(out).expanduser().resolve()
        if self._folder and (self._folder / PLAN).exists():
            raise UsageError(f"{out} holds a run, whose verdicts these episodes would disturb. Use another folder.")
        self._world = worlds.load(world)
        self._spec = PlayerSpec(
            _MODEL, context_turns=context_turns, system_prompt=read_prompt(system_prompt, "The options")
        )
        given = {name: value for name, value in options.items() if value is not None}
        self._options = {**facts_of(self._world).training, **given} if training else given
        self._curriculum = level if isinstance(level, Curriculum) else None
        levels: list[Any] = level.levels if isinstance(level, Curriculum) else [level]
        self._series = {each: self._plan(each) for each in levels}
        self._rollout: Rollout | None = None
        self._paid = 0.0
        self._shown = b""
        # The number that `show` and the journal know the present seed by. Keep it from the policy.
        self.seed = -1
        self.info: dict[str, Any] = {}

    def reset(self, seed: int | None = None) -> tuple[list[ChatMessage], list[dict[str, Any]]]:
        """Begins an episode, and gives its messages and its tools, which never change. No seed means a random one."""
        if seed is None:
            seed = secrets.choice(TRAINING_SEEDS)
        seed = training_seed(seed) if self._own.training else whole_seed(seed)
        self.close()
        self.seed, self._paid, self._shown = seed, 0.0, b""
        series = self._series[self._curriculum.begin(seed)] if self._curriculum else next(iter(self._series.values()))
        with self._ending_on_error():
            self._rollout = rollout = Rollout(next(replace(series, seeds=[seed]).episodes()), self._folder)
        return self._look(rollout), deepcopy(list(map(tool_definition, rollout.tools)))

    def step(self, message: object, finish_reason: str | None = None) -> Step:
        """Plays the assistant's message. With the `finish_reason` "length", a reply with no call is told so."""
        rollout, reply = self._playing(), response(message, finish_reason)
        with self._ending_on_error():
            rollout.answer(reply)
        return self._step(rollout)

    def overflow(self) -> Step:
        """Takes the place of a step when the messages do not fit the model.

        The context restarts as it would in `run`. Where it cannot, the episode is truncated.
        """
        rollout = self._playing()
        conversation = rollout.request.conversation
        if rollout.policy.restart_would_shorten(len(conversation.context)):
            with self._ending_on_error():
                rollout.restart()
            return self._step(rollout)
        if conversation.length == 1:
            # Every rollout would end here with the same reward, and training would go on without a sign.
            raise UsageError("The model's context cannot hold the rules and one observation. Give it a longer one.")
        return self.truncate()

    def truncate(self) -> Step:
        """Ends the episode now. The policy's remaining turns pass, and it is scored."""
        rollout = self._playing()
        with self._ending_on_error():
            rollout.leave()
        return self._step(rollout)

    def close(self) -> None:
        """Abandons the episode, if one is in play. Its journal stays unfinished."""
        if self._rollout:
            self._rollout.close()
            self._count(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _plan(self, level: int | None) -> Series:
        name = self._own.player
        own = {"world": self._world.id, "seeds": 1, "player": [name]}
        entry = read_entry(own, self._options | {"level": level}, also=["opponents"])
        (series,) = make_plan([entry], {name: self._spec}, current_key()).series
        refuse_other_opponents(series)
        if self._own.training:
            refuse_training_on_one_world(series)
        return series

    def _playing(self) -> Rollout:
        if self._rollout is None:
            raise UsageError("No episode is in play. Call reset() to begin one.")
        return self._rollout

    @contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        """An episode that was interrupted, or whose journal cannot be written, cannot go on."""
        try:
            yield
        except BaseException:
            self._count(None)
            raise

    def _count(self, scaled: float | None) -> None:
        self._rollout = None
        if self._curriculum:
            self._curriculum.end(self.seed, scaled)

    def _step(self, rollout: Rollout) -> Step:
        messages = self._look(rollout)
        if rollout.is_over:
            self.info |= self._result(rollout)
            self._count(self.info["scaled"])
        # Before the end, only a score that the seat can see earns anything, so a reward reveals nothing.
        score = self.info["score"] if rollout.is_over else rollout.seen_score(self._paid)
        reward, self._paid = score - self._paid, score
        return Step(messages, reward, rollout.is_over, dict(self.info))

    def _look(self, rollout: Rollout) -> list[ChatMessage]:
        """The messages to answer next. It brings `info` up to date."""
        state, (branch, conversation) = rollout.table.state, rollout.request
        messages = chat_messages(conversation)
        # Kept as text, since the trainer may change the list that it is given.
        before, self._shown = self._shown, msgspec.json.encode(messages)
        self.info = {
            "level": state.header.conditions.options.get("level"),
            "branch": branch.name,
            "continues": self._shown.startswith(before[:-1] + b","),
            "scored": not rollout.is_over and (state.examined is None or state.examined.is_scored(branch)),
        }
        return messages

    def _result(self, rollout: Rollout) -> dict[str, Any]:
        state = rollout.table.state
        outcome = state.episode.outcome().seats[rollout.seat]
        return {
            "score": float(outcome.score),
            "floor": float(outcome.floor),
            "scaled": scaled_score(self._world, state.header.conditions.options, outcome),
            "truncated": state.meters[rollout.seat].retired is not None,
            "journal": str(rollout.table.path) if self._folder else None,
        }


chat_env = ChatEnv
