"""TRL's GRPO on whole episodes. `docs/trl.md` is its manual.

TRL takes one token sequence for each rollout, and an episode has several, since contexts restart and exams fork.
So a batch is laid out in layers: layer k holds the k-th sequence of every episode, or a blank. Each layer has the
same groups with the same rewards, which gives every sequence the advantage of its episode.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, get_args

from offworld.adapters.chat.env import ChatEnv, Reward, Step
from offworld.adapters.chat.sequences import TokenSequence, add_reply
from offworld.core.errors import UsageError, unknown
from offworld.core.extras import check_trainer
from offworld.export.messages import ChatMessage

check_trainer("trl")

import torch  # noqa: E402
from datasets import Dataset  # noqa: E402
from trl import GRPOConfig, GRPOTrainer  # noqa: E402
from trl.chat_template_utils import add_response_schema, parse_response, supports_tool_calling  # noqa: E402

# The other losses are means over sequences, which would weigh an episode by how its tokens happen to be divided.
_SUMS_OVER_TOKENS = ("dapo", "cispo")


@dataclass
class _Episode:
    env: ChatEnv
    messages: list[ChatMessage]
    tools: list[dict[str, Any]]
    sequences: list[TokenSequence] = field(default_factory=list)
    replies: int = 0
    done: bool = False

    def take(self, step: Step) -> None:
        self.messages, self.done = step.messages, step.done


class ChatGRPOTrainer(GRPOTrainer):
    """`make_env` gives a new `offworld.chat_env`. Each of the `seeds` is played `num_generations` times in an epoch.

    `max_context` is the most tokens of a request with its reply, and `max_replies` truncates an episode.
    """

    def __init__(
        self,
        model: Any,
        make_env: Callable[[], ChatEnv],
        args: GRPOConfig,
        *,
        seeds: Iterable[int] = range(10_000),
        reward: Reward = "scaled",
        max_context: int | None = None,
        max_replies: int | None = None,
        **keywords: Any,
    ) -> None:
        if reward not in get_args(Reward):
            raise unknown("reward", str(reward), get_args(Reward))
        if args.loss_type not in _SUMS_OVER_TOKENS:
            raise UsageError(f"loss_type must be {' or '.join(_SUMS_OVER_TOKENS)}, not {args.loss_type}.")
        if args.world_size > 1 or args.deepspeed:
            raise UsageError("ChatGRPOTrainer trains in one process, without DeepSpeed.")
        if not args.max_completion_length:
            raise UsageError("Give max_completion_length, which limits each reply.")
        # Wrong options show before the model is loaded.
        make_env()
        dataset = Dataset.from_dict({"prompt": list(map(str, seeds))})
        super().__init__(model, episode_reward, args, dataset, rollout_func=self._rows, **keywords)
        if not supports_tool_calling(self.processing_class):
            raise UsageError("The tokenizer's chat template cannot show tool calls. Give it one that can.")
        if getattr(self._tokenizer, "response_template", None) is None:
            add_response_schema(self._tokenizer)
        self._make_env = make_env
        self._reward = reward
        self._max_context = max_context or self.model.config.get_text_config().max_position_embeddings
        self._max_replies = max_replies
        self._played: list[_Episode] = []

    def _generate_and_score_completions(self, inputs: list[dict[str, Any]]) -> Any:
        self._played = self._play([int(row["prompt"]) for row in inputs])
        for episode in self._played:
            facts = episode.env.info | {"replies": episode.replies, "sequences": len(episode.sequences)}
            for name in ("score", "level", "truncated", "replies", "sequences"):
                self._log_metric(f"offworld/{name}", float(facts[name] or 0))
        layers = max(1, *(len(episode.sequences) for episode in self._played))
        return super()._generate_and_score_completions([dict(row) for _ in range(layers) for row in inputs])

    def _play(self, seeds: list[int]) -> list[_Episode]:
        """Side by side, so that each round of replies is one batch."""
        with ExitStack() as stack:
            envs = [stack.enter_context(self._make_env()) for _ in seeds]
            episodes = [_Episode(env, *env.reset(seed)) for env, seed in zip(envs, seeds, strict=True)]
            while asking := [(each, prompt) for each in episodes if (prompt := self._next_prompt(each))]:
                replies, logprobs, _ = self._generate_single_turn([prompt for _, prompt in asking], None, 1)
                for index, (episode, prompt) in enumerate(asking):
                    self._reply(episode, prompt, replies[index], logprobs and logprobs[index])
        return episodes

    def _next_prompt(self, episode: _Episode) -> list[int] | None:
        if not episode.done and episode.replies == self._max_replies:
            episode.take(episode.env.truncate())
        while not episode.done:
            prompt: list[int] = self._tokenizer.apply_chat_template(
                list(map(_for_template, episode.messages)),
                tools=episode.tools,
                add_generation_prompt=True,
                return_dict=False,
                **self.chat_template_kwargs,
            )
            if len(prompt) + self.max_completion_length <= self._max_context:
                return prompt
            episode.take(episode.env.overflow())
        return None

    def _reply(self, episode: _Episode, prompt: list[int], reply: list[int], logprobs: list[float] | None) -> None:
        episode.replies += 1
        if episode.env.info["scored"]:
            add_reply(episode.sequences, prompt, reply, logprobs)
        message = parse_response(self._tokenizer, reply, prefix=prompt, tools=episode.tools)
        episode.take(episode.env.step(message, "stop" if reply[-1] in self.eos_token_ids else "length"))

    def _rows(self, prompts: list[str], trainer: object) -> dict[str, Any]:
        end, layers = self.eos_token_ids[:1], len(prompts) // len(self._played)
        blank = TokenSequence(end, end, [0], [0.0])
        rows = [each.sequences[k] if k < len(each.sequences) else blank for k in range(layers) for each in self._played]
        return {
            "prompt_ids": [row.prompt for row in rows],
            "completion_ids": [row.completion for row in rows],
            "env_mask": [row.sampled for row in rows],
            "logprobs": [row.logprobs for row in rows] if self.use_vllm else None,
            "earned": [each.env.info[self._reward] for each in self._played] * layers,
        }

    def compute_loss(self, model: Any, inputs: dict[str, Any], *more: Any, **keywords: Any) -> Any:
        """Memory is that of `per_device_train_batch_size` sequences, however many the episodes had."""
        *earlier, last = _batches(inputs, self.args.per_device_train_batch_size)
        so_far = 0.0
        for batch in earlier:
            loss = super().compute_loss(model, batch, *more, **keywords)
            if loss.requires_grad:
                self.accelerator.backward(loss)
            so_far += loss.detach()
        return so_far + super().compute_loss(model, last, *more, **keywords)


def episode_reward(earned: list[float], **columns: Any) -> list[float]:
    return earned


def _for_template(message: ChatMessage) -> ChatMessage:
    """Chat templates take text for content, and a call's arguments as a dict."""
    for call in message.get("tool_calls", ()):
        if isinstance(arguments := call["function"]["arguments"], str):
            call["function"]["arguments"] = json.loads(arguments)
    return message | {"content": message["content"] or ""}


def _batches(inputs: dict[str, Any], size: int) -> Iterator[dict[str, Any]]:
    """Without the blanks, unless there is nothing else, and without the padding that only other rows need."""
    rows = inputs["tool_mask"].mul(inputs["completion_mask"]).any(dim=1).nonzero().flatten().tolist() or [0]
    for start in range(0, len(rows), size):
        chosen = rows[start : start + size]
        prompt, completion = (int(inputs[f"{part}_mask"][chosen].sum(dim=1).max()) for part in ("prompt", "completion"))
        batch = {name: each[chosen] if torch.is_tensor(each) and each.dim() else each for name, each in inputs.items()}
        for name, each in batch.items():
            if torch.is_tensor(each) and each.dim() > 1:
                batch[name] = each[:, -prompt:] if name.startswith("prompt_") else each[:, : max(1, completion)]
        yield batch
