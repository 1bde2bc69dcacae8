"""Trains a tiny random model through `ChatGRPOTrainer`, with scripted replies, and checks the gradient that results.

It must be the gradient of each scored reply after its own prompt, taken one request at a time, whatever was merged.
"""

import json
import random
import statistics
import tempfile
from functools import partial

import torch
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM, TrainerCallback
from trl import GRPOConfig
from trl.chat_template_utils import add_response_schema, qwen2_5_chat_template

import offworld
from offworld.adapters.trl import ChatGRPOTrainer
from tests.support.chat_policy import SHORT, played, scripted_reply

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROLLOUTS = 2


class Scripted(ChatGRPOTrainer):
    """Only the sampling is replaced. `requests` holds each episode's scored prompts with their replies."""

    def _play(self, seeds):
        self.asking, self.requests = [], {}
        return super()._play(seeds)

    def _next_prompt(self, episode):
        if prompt := super()._next_prompt(episode):
            self.asking.append(episode)
        return prompt

    def _generate_single_turn(self, prompts, images, count):
        replies = []
        for episode, prompt in zip(self.asking, prompts, strict=True):
            mine = self.requests.setdefault(id(episode), [])
            message = scripted_reply(episode.messages, list(self.requests).index(id(episode)))
            calls = [call["function"] for call in message.get("tool_calls", ())]
            text = "\n".join(map(written, calls)) or message["content"] or ""
            replies.append(self._tokenizer.encode(text) + self.eos_token_ids[:1])
            mine += [(prompt, replies[-1])] * episode.env.info["scored"]
        self.asking = []
        return replies, None, None

    def _rows(self, prompts, trainer):
        """Any unequal rewards do, and a script earns the same in most exams."""
        rows = super()._rows(prompts, trainer)
        assert rows["earned"] == [each.env.info["score"] for each in self._played] * (len(prompts) // len(self._played))
        self.rewards = [each.env.info["score"] + random.random() for each in self._played]
        return rows | {"earned": self.rewards * (len(prompts) // len(self._played))}


def written(call):
    return f'<tool_call>\n{{"name": {json.dumps(call["name"])}, "arguments": {call["arguments"]}}}\n</tool_call>'


class Gradient(TrainerCallback):
    def on_pre_optimizer_step(self, args, state, control, model, **others):
        self.taken = gradient_of(model)


def gradient_of(model):
    return torch.cat([weights.grad.flatten() for weights in model.parameters()])


def expected_gradient(model, trainer):
    model.zero_grad()
    episodes = list(trainer.requests.values())
    tokens = sum(len(reply) for requests in episodes for _, reply in requests)
    for index, requests in enumerate(episodes):
        group = trainer.rewards[index - index % ROLLOUTS :][:ROLLOUTS]
        advantage = (trainer.rewards[index] - statistics.mean(group)) / (statistics.stdev(group) + 1e-4)
        for prompt, reply in requests:
            logits = model(torch.tensor([prompt + reply[:-1]]), logits_to_keep=len(reply)).logits[0]
            surprise = torch.nn.functional.cross_entropy(logits, torch.tensor(reply), reduction="sum")
            (advantage * surprise / tokens).backward()
    return gradient_of(model)


def small_tokenizer():
    """With few tokens, and a template that shows little of the rules and tools, a check takes seconds."""
    texts = [str(played(offworld.chat_env(world, **SHORT[world]), 1)[0][-1][1:]) for world in ("castle", "aliencode")]
    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER).train_new_from_iterator(texts, 800)
    tokenizer.chat_template = qwen2_5_chat_template
    add_response_schema(tokenizer)
    brief = qwen2_5_chat_template.replace("tool | tojson", "tool.function.name")
    tokenizer.chat_template = brief.replace("messages[0]['content']", "messages[0]['content'][:80]")
    return tokenizer


def check(tokenizer, world, batch, accumulated, options=None, **keywords):
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    config = LlamaConfig(
        vocab_size=len(tokenizer), **sizes, **ends, max_position_embeddings=32_000, initializer_range=0.5
    )
    model, gradient = LlamaForCausalLM(config), Gradient()
    with tempfile.TemporaryDirectory() as folder:
        settings = GRPOConfig(
            folder,
            max_steps=1,
            num_generations=ROLLOUTS,
            per_device_train_batch_size=batch,
            gradient_accumulation_steps=accumulated,
            max_completion_length=200,
            learning_rate=0.0,
            max_grad_norm=0.0,
            save_strategy="no",
            report_to="none",
            use_cpu=True,
            bf16=False,
            disable_tqdm=True,
        )
        make_env = partial(offworld.chat_env, world, **SHORT[world] | (options or {}))
        trainer = Scripted(
            model, make_env, settings, reward="score", processing_class=tokenizer, callbacks=[gradient], **keywords
        )
        trainer.train()
    expected = expected_gradient(model, trainer)
    error = ((gradient.taken - expected).norm() / expected.norm()).item()
    requests, sequences = sum(map(len, trainer.requests.values())), [len(each.sequences) for each in trainer._played]
    print(f"trl, {world}: {requests} replies in {sequences} sequences, and the gradient is off by {error:.0e}")
    assert error < 1e-3
    assert max(sequences) > 1 and sum(sequences) < requests
    return trainer


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    small = small_tokenizer()
    check(small, "castle", batch=1, accumulated=2)
    # This context would never restart, but for the overflow.
    cramped = check(small, "castle", 2, 2, {"context_turns": 50, "turns": 50}, max_context=2000, max_replies=6)
    prompts = [prompt for requests in cramped.requests.values() for prompt, _ in requests]
    assert max(map(len, prompts)) <= 1800 and any("has restarted" in small.decode(each) for each in prompts)
    assert all(each.env.info["truncated"] for each in cramped._played)
    check(small, "aliencode", batch=2, accumulated=1, options={"milestones": 1, "rounds": 1})
