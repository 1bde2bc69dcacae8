"""Takes a few GRPO steps on Castle's level 1 with a real model, on a CPU, and says what they did.

Usage, where TRL and Offworld are installed: python scripts/train_small_model.py --out runs/small

SmolLM2 has never seen a tool call, and its chat template cannot show one. So it gets Qwen 2.5's template, which has
the same special tokens, and a short lesson in the form of a call, which builds five structures in turn.
"""

import argparse
import copy
import itertools
import json
import time
from functools import partial
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig
from trl.chat_template_utils import qwen2_5_chat_template

import offworld
from offworld.adapters.trl import ChatGRPOTrainer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STRUCTURES = "house", "farm", "well", "market", "barracks"


def teach_calls(model, tokenizer, steps: int) -> None:
    """Every lesson is a reply to one prompt, which is read only once: on a CPU that takes longer than all of them."""
    messages, tools = offworld.chat_env("castle", level=1, turns=1).reset(seed=10_000)
    tokens = partial(tokenizer.apply_chat_template, tools=tools, return_dict=False)
    prompt = tokens(messages, add_generation_prompt=True)
    with torch.no_grad():
        cache = model(torch.tensor([prompt[:-1]]), use_cache=True, logits_to_keep=1).past_key_values
    optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], lr=3e-4)
    for step, structure in zip(range(1, steps + 1), itertools.cycle(STRUCTURES)):
        orders = {"turn": 1, "actions": [{"kind": "build", "structure": structure}]}
        reply = {"role": "assistant", "tool_calls": [{"function": {"name": "act", "arguments": orders}}]}
        ids = torch.tensor([tokens([*messages, reply])[len(prompt) - 1 : -1]])
        loss = model(ids, past_key_values=copy.deepcopy(cache), labels=ids).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(f"lesson {step}: loss {loss.item():.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, required=True, help="A folder for the journals.")
    parser.add_argument("--steps", type=int, default=2, help="Optimiser steps of GRPO, each on one seed.")
    parser.add_argument("--rollouts", type=int, default=2, help="Episodes on each seed.")
    parser.add_argument("--lessons", type=int, default=30, help="Supervised steps that come first.")
    parser.add_argument("--layers", type=int, default=4, help="How many of the top layers are trained.")
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    torch.set_num_threads(given.threads)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    tokenizer.chat_template = qwen2_5_chat_template
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    model.requires_grad_(False)
    trained = model.model.layers[-given.layers :].requires_grad_()
    teach_calls(model, tokenizer, given.lessons)
    before = [weights.detach().clone() for weights in trained.parameters()]

    settings = GRPOConfig(
        output_dir=str(given.out / "trainer"),
        max_steps=given.steps,
        num_generations=given.rollouts,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=given.rollouts,
        max_completion_length=56,
        temperature=0.7,
        learning_rate=1e-5,
        # So that only a gradient can move a weight.
        weight_decay=0.0,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
    )
    make_env = partial(offworld.chat_env, "castle", level=1, turns=1, out=given.out, player="smollm2")
    # Nothing beats waiting in so short a match, so `scaled` would always be 0.
    trainer = ChatGRPOTrainer(model, make_env, settings, reward="score", max_replies=1, processing_class=tokenizer)
    trainer.train()

    shown = "step", "reward", "reward_std", "grad_norm", "offworld/replies", "offworld/sequences", "offworld/truncated"
    for entry in trainer.state.log_history[:-1]:
        print(json.dumps({name: round(entry[name], 4) for name in shown}))
    for row in offworld.load(given.out).episodes:
        print(f"seed {row.seed}, rollout {row.repeat}: score {row.score}, floor {row.floor}")
    changes = [(now - was).abs().max().item() for now, was in zip(trained.parameters(), before, strict=True)]
    print(f"GRPO changed {sum(map(bool, changes))} of {len(changes)} tensors, by at most {max(changes):.1e}.")
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
