"""A world as an OpenEnv server. `docs/openenv.md` is its manual."""

from functools import partial
from typing import Any, Literal, get_args

from pydantic import Field

from offworld.adapters.chat.curriculum import Curriculum
from offworld.adapters.chat.env import ChatEnv, Reward
from offworld.core.errors import UsageError, unknown
from offworld.core.extras import check_trainer

check_trainer("openenv")

from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app  # noqa: E402


class ChatAction(Action):
    kind: Literal["reply", "overflow", "truncate"] = Field("reply", description="The other two take no message.")
    message: dict[str, Any] | None = Field(None, description="The assistant's, as Chat Completions gives it.")
    finish_reason: str | None = None


class ChatObservation(Observation):
    messages: list[dict[str, Any]] = Field(description="The whole context to send next. It does not only grow.")
    tools: list[dict[str, Any]]
    info: dict[str, Any]


class OffworldEnvironment(Environment):
    """One session. A client chooses the seed and the level, and no option that names a file of the server."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    # Sessions share generated worlds and a curriculum, and Python's threads would make them no faster.
    REQUIRES_SINGLE_THREAD_EXECUTOR = True

    def __init__(
        self, world: str, level: int | Curriculum | None = None, reward: Reward = "scaled", **options: Any
    ) -> None:
        super().__init__()
        if reward not in get_args(Reward):
            raise unknown("reward", str(reward), get_args(Reward))
        self._at_level = partial(ChatEnv, world, **options)
        self._env = self._usual = self._at_level(level=level)
        self._reward = reward
        self._tools: list[dict[str, Any]] = []
        self._state = State()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, level: int | None = None, **others: Any
    ) -> ChatObservation:
        if others:
            raise UsageError(f"reset takes seed, level and episode_id. Give {min(others)} when the server starts.")
        env = self._usual if level is None else self._at_level(level=level)
        messages, self._tools = env.reset(seed)
        if env is not self._env:
            self._env.close()
        self._env, self._state = env, State(episode_id=episode_id)
        return ChatObservation(messages=messages, tools=self._tools, info=env.info)

    def step(self, action: ChatAction, timeout_s: float | None = None, **others: Any) -> ChatObservation:
        env = self._env
        reply = partial(env.step, action.message, action.finish_reason)
        messages, reward, done, info = {"overflow": env.overflow, "truncate": env.truncate}.get(action.kind, reply)()
        self._state.step_count += 1
        earned = reward if self._reward == "score" else info.get("scaled", 0.0)
        return ChatObservation(messages=messages, tools=self._tools, info=info, reward=earned, done=done)

    @property
    def state(self) -> State:
        return self._state

    def close(self) -> None:
        self._env.close()


def create_app(world: str, level: int | Curriculum | None = None, *, sessions: int = 256, **options: Any) -> Any:
    """The application to serve. It takes `reward`, and the arguments of `chat_env`."""
    make = partial(OffworldEnvironment, world, level, **options)
    # Wrong options show now, and not to the first client.
    make()
    return create_fastapi_app(make, ChatAction, ChatObservation, max_concurrent_envs=sessions, env_name="offworld")
