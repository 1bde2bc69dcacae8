"""Rolls out every world through verifiers, against a model on loopback, and compares each trace with `chat_env`."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import verifiers.v1 as vf
from transformers import AutoTokenizer

import offworld
from offworld_verifiers import load_environment
from tests.support.chat_policy import SHORT, as_a_server, played
from tests.support.providers import KEY, Failure, Hold, Mishap, Provider
from tests.support.providers.server import KEY_VARIABLE

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def rollouts(server, env, each=1):
    traces = traces_of(vf.EvalClientConfig(base_url=server.url, api_key_var=KEY_VARIABLE), server.model, env, each)
    assert not server.rejections, server.rejections
    return traces


def traces_of(client, model, env, each=1):
    context = vf.ModelContext(client=client, model=model, sampling=vf.SamplingConfig())

    async def play():
        async with env.serving():
            tasks = [task for task in env.taskset.take(1) for _ in range(each)]
            return await asyncio.gather(*(env.run_episode(task, context) for task in tasks))

    episodes = asyncio.run(play())
    assert not (errors := [error for episode in episodes for error in episode.errors]), errors
    return [trace for episode in episodes for trace in episode.traces]


def check_world(world, folder):
    requests, steps = played(offworld.chat_env(world, **SHORT[world]), 1)
    info = steps[-1].info
    with Provider("chat", as_a_server) as server:
        traces = rollouts(server, load_environment(world, out=str(folder), **SHORT[world]), each=2)
    sent = sorted(json.dumps(request.body["messages"], sort_keys=True) for request in server.requests)
    assert sent == sorted(json.dumps(messages, sort_keys=True) for messages in requests * 2)
    for trace in traces:
        assert trace.ok, trace.last_error
        assert (trace.reward, trace.metrics["score"]) == (info["scaled"], info["score"])
        assert trace.num_turns == len(requests)
        # Each reply is in the tree once, after just the messages that it answered.
        paths = [vf.graph.path(trace, index)[:-1] for index, node in enumerate(trace.nodes) if node.sampled]
        assert [[each.content or "" for each in path] for path in paths] == [
            [each["content"] or "" for each in messages] for messages in requests
        ]
    assert offworld.replay(folder).ok
    print(f"verifiers, {world}: {len(requests)} replies on {traces[0].num_branches} branches, score {info['score']:g}")


def check_mishaps():
    def trace_of(script=None, **options):
        with Provider("chat", as_a_server, script) as server:
            (trace,) = rollouts(server, load_environment("castle", reward="score", turns=5, **options))
        return trace, server.requests

    trace, requests = trace_of({3: Mishap.OVERFLOW})
    assert trace.ok and not trace.metrics["truncated"] and "has restarted" in requests[3].texts[0]
    trace, _ = trace_of({2: Failure(503)})
    assert trace.ok and not trace.metrics["truncated"]
    trace, _ = trace_of({2: Failure(401)})
    assert not trace.ok and not trace.rewards
    trace, _ = trace_of(agent={"max_turns": 2})
    assert trace.ok and trace.metrics["truncated"] and trace.reward == trace.metrics["score"] > 0
    trace, _ = trace_of({1: Hold()}, agent={"timeout": {"rollout": 5}})
    assert trace.stop_condition and trace.metrics["truncated"] and trace.reward > 0
    levels = [task.data.level for task in load_environment("castle", [1, 2], seeds_per_level=2).taskset.take(5)]
    assert levels == [1, 1, 2, 2, 2]
    print("verifiers: an overflow, failures, limits and a curriculum do what the manual says")


def check_tokens(folder):
    """Through the client for training, with a stand-in for vLLM that makes a move in each of five turns."""
    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER)
    tokenizer.add_tokens([f"<{end}{tag}>" for tag in ("tool_call", "tool_response", "think") for end in ("", "/")])
    # Its unknown token is one that the renderer needs, and would take for missing.
    tokenizer.add_special_tokens({"unk_token": "<unk>"})
    tokenizer.save_pretrained(folder)
    exchanges = []

    class Engine(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer({"data": [{"id": "tiny", "max_model_len": 32_000}]})

        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["content-length"])))["token_ids"]
            call = json.dumps({"name": "act", "arguments": {"turn": len(exchanges) + 1}})
            thought = "<think>\nHm.\n</think>\n\n" * (len(exchanges) == 1)
            reply = tokenizer.encode(f"{thought}<tool_call>\n{call}\n</tool_call><|im_end|>")
            exchanges.append((prompt, reply))
            logprobs = {"content": [{"token": f"token_id:{each}", "logprob": -1.0} for each in reply]}
            self.answer({"choices": [{"token_ids": reply, "logprobs": logprobs, "finish_reason": "stop"}]})

        def answer(self, body):
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Engine) as engine:
        threading.Thread(target=engine.serve_forever, daemon=True).start()
        client = vf.TrainClientConfig(
            base_url=f"http://127.0.0.1:{engine.server_port}/v1",
            api_key_var=KEY_VARIABLE,
            renderer={"name": "qwen3"},
            renderer_model_name=str(folder),
        )
        (trace,) = traces_of(client, "tiny", load_environment("castle", turns=5, context_turns=3))
        engine.shutdown()
    assert trace.ok, trace.last_error
    assert (len(exchanges), trace.num_branches) == (5, 2), (len(exchanges), trace.num_branches)
    for branch, own in zip(trace.branches, (exchanges[:3], exchanges[3:]), strict=True):
        assert all(branch.token_ids[: len(prompt + reply)] == prompt + reply for prompt, reply in own)
        assert sum(branch.sampled_mask) == sum(len(reply) for _, reply in own)
    print("verifiers: the client for training gets one sequence for each context, with the tokens that were sampled")


def check_command(folder):
    (folder / "prompt.txt").write_text("Be bold.")
    with Provider("chat", as_a_server) as server:
        command = [Path(sys.executable).with_name("vf-eval"), "offworld-verifiers", "-n", "2", "-r", "2"]
        command += ["--env.taskset.world", "castle", "--env.taskset.level", "1", "--no-push", "--no-rich"]
        command += ["--env.taskset.options", '{"turns": 2, "out": "journals"}', "-m", server.model]
        command += ["--env.taskset.system-prompt", "prompt.txt"]
        command += ["--client.base-url", server.url, "--client.api-key-var", KEY_VARIABLE]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    assert all(request.system.endswith("Be bold.") for request in server.requests)
    assert [row.status for row in offworld.load(folder / "journals").episodes] == ["finished"] * 4
    print("verifiers: vf-eval plays 2 seeds twice")


if __name__ == "__main__":
    os.environ[KEY_VARIABLE] = KEY
    with tempfile.TemporaryDirectory() as scratch:
        for name in SHORT:
            check_world(name, Path(scratch, name))
        check_mishaps()
        check_tokens(Path(scratch, "tokenizer"))
        check_command(Path(scratch))
