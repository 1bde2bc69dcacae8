"""A taskset, a harness and an environment for verifiers. `docs/verifiers.md` is its manual.

The harness sends each whole context through verifiers' endpoint. A trace keeps messages as a tree, so each restart and
each exam copy becomes a branch of its own, which holds the very tokens that were sampled.
"""

import asyncio
from collections.abc import Iterator
from itertools import count
from typing import Any

from pydantic import Field

from offworld.adapters.chat.env import ChatEnv, Reward, Step
from offworld.core.extras import check_trainer
from offworld.export.messages import ChatMessage
from offworld.players.model import failures, tokens

check_trainer("verifiers")

import openai  # noqa: E402
import verifiers.v1 as vf  # noqa: E402

TASKSET = "offworld-verifiers"
_RETRIES = 4


class OffworldConfig(vf.TasksetConfig):
    world: str = "castle"
    level: int | list[int] | None = None
    """Several levels make a curriculum, which stays at the last."""
    seeds_per_level: int = Field(1000, ge=1)
    reward: Reward = "scaled"
    options: dict[str, Any] = Field(default_factory=dict)
    """The other arguments of `offworld.chat_env`."""


class OffworldData(vf.TaskData):
    world: str
    level: int | None = None
    seed: int
    reward: Reward
    options: dict[str, Any]


class OffworldTask(vf.Task[OffworldData]):
    pass


class OffworldTaskset(vf.Taskset[OffworldTask, OffworldConfig]):
    """A task names its level, so that the rollouts of a group agree on it in whichever processes they run."""

    INFINITE = True

    def __init__(self, config: OffworldConfig) -> None:
        super().__init__(config)
        self._levels = (config.level if isinstance(config.level, list) else [config.level]) or [None]
        # Wrong options show now, and not as a failure of each rollout.
        for level in self._levels:
            ChatEnv(config.world, level, **config.options)

    def load(self) -> Iterator[OffworldTask]:
        config = self.config
        for index in count():
            level = self._levels[min(index // config.seeds_per_level, len(self._levels) - 1)]
            name = f"{config.world}, seed {index + 1}"
            # verifiers wants a prompt. It is never sent, so no world is generated to list the tasks.
            given = config.model_dump(include={"world", "reward", "options"})
            yield OffworldTask(OffworldData(name=name, prompt=name, seed=index + 1, level=level, **given), config.task)


class OffworldHarness(vf.Harness[vf.HarnessConfig]):
    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self, ctx: Any, trace: Any, runtime: Any, endpoint: str, secret: str, mcp_urls: Any, data: OffworldData
    ) -> Any:
        options = data.options | ({"system_prompt": data.system_prompt} if data.system_prompt else {})
        # The endpoint is on this machine, so no proxy is for it. verifiers has its own limits on time.
        connection = openai.DefaultAsyncHttpxClient(trust_env=False)
        client = openai.AsyncOpenAI(
            base_url=endpoint, api_key=secret, timeout=None, max_retries=_RETRIES, http_client=connection
        )
        policy = _Policy(client, ctx, trace)
        async with client:
            with ChatEnv(data.world, data.level, **options) as env:
                messages, tools = env.reset(data.seed)
                done = False
                while not done:
                    try:
                        messages, _, done, info = await policy.step(env, messages, tools)
                    except asyncio.CancelledError:
                        # verifiers scores a rollout that runs out of time.
                        _record(trace, env.truncate().info, data.reward)
                        raise
        _record(trace, info, data.reward)
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class _Policy:
    """The model behind verifiers' endpoint.

    The client for training gives every reply's first call the same id. `chat_env` would mend that, and a reply that
    comes back changed begins a new branch, which would make a sequence of every request. So the calls have ids of
    their own here, and get the client's back on the way out.
    """

    def __init__(self, client: openai.AsyncOpenAI, ctx: Any, trace: Any) -> None:
        self._client = client
        self._model = ctx.model
        self._trace = trace
        self._is_training = isinstance(ctx.client, vf.TrainClientConfig)
        self._ids: dict[str, str] = {}

    async def step(self, env: ChatEnv, messages: list[ChatMessage], tools: list[dict[str, Any]]) -> Step:
        """A provider's failure is raised, and so is never a reward."""
        sent = list(map(self._as_sampled, messages)) if self._is_training else messages
        request: dict[str, Any] = {"model": self._model, "messages": sent, "tools": tools}
        try:
            (choice,) = (await self._client.chat.completions.create(**request)).choices
        except openai.APIStatusError as error:
            if self._trace.stop_condition:
                return env.truncate()
            if failures.is_overflow(error.message, error.status_code, tokens.guess(messages, tools), 0):
                return env.overflow()
            raise
        for call in (self._is_training and choice.message.tool_calls) or ():
            own = f"call{len(self._ids):05}"
            self._ids[own], call.id = call.id, own
        return env.step(choice.message, choice.finish_reason)

    def _as_sampled(self, message: ChatMessage) -> ChatMessage:
        for call in message.get("tool_calls", ()):
            call["id"] = self._ids[call["id"]]
        if "tool_call_id" in message:
            message["tool_call_id"] = self._ids[message["tool_call_id"]]
        # Some servers want this field on every reply once one has it.
        if message.get("reasoning_content") == "":
            del message["reasoning_content"]
        return message


def _record(trace: Any, info: dict[str, Any], reward: Reward) -> None:
    trace.record_reward(reward, info[reward])
    trace.record_metrics({name: float(info[name]) for name in ("score", "floor", "scaled", "truncated")})
    trace.info["journal"] = info["journal"]


class OffworldEnvConfig(vf.EnvConfig):
    # verifiers would rent a sandbox for each rollout, and nothing here runs a model's code.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class OffworldEnv(vf.Env[OffworldEnvConfig]):
    async def run(self, task: OffworldTask, agents: Any) -> None:
        await agents.agent.run(task)


def load_environment(world: str = "castle", level: int | list[int] | None = None, **options: Any) -> OffworldEnv:
    """Takes `reward`, `seeds_per_level`, verifiers' settings for the `agent`, and the arguments of `chat_env`."""
    own: dict[str, Any] = {name: options.pop(name) for name in ("reward", "seeds_per_level") if name in options}
    agent = options.pop("agent", {})
    taskset: dict[str, Any] = {"id": TASKSET, "world": world, "level": level, "options": options, **own}
    env: OffworldEnv = vf.load_environment(OffworldEnvConfig(taskset=taskset, agent=agent))
    return env
