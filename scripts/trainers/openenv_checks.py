"""Serves every world through OpenEnv, plays it with a model on loopback, and compares the result with `chat_env`."""

import socket
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import openai
import uvicorn
from openenv.core import GenericEnvClient

import offworld
from offworld.adapters.openenv import create_app
from tests.support.chat_policy import SHORT, as_a_server, played
from tests.support.providers import KEY, Provider


@contextmanager
def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            while thread.is_alive() and not server.started:
                time.sleep(0.05)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def session(url):
    return GenericEnvClient(base_url=url).sync()


def check_world(world, folder):
    requests, steps = played(offworld.chat_env(world, **SHORT[world]), 1)
    app = create_app(world, reward="score", out=folder, **SHORT[world])
    with Provider("chat", as_a_server) as server, serving(app) as url, session(url) as env, session(url) as other:
        model = openai.OpenAI(base_url=server.url, api_key=KEY)
        result, rewards = env.reset(seed=1), []
        assert other.reset(seed=1).observation == result.observation
        while not result.done:
            seen = result.observation
            completion = model.chat.completions.create(
                model=server.model, messages=seen["messages"], tools=seen["tools"]
            )
            (choice,) = completion.choices
            result = env.step({"message": choice.message.model_dump(), "finish_reason": choice.finish_reason})
            rewards.append(result.reward)
        assert other.step({"kind": "truncate"}).observation["info"]["truncated"]
    assert [request.body["messages"] for request in server.requests] == requests and not server.rejections
    assert rewards == [step.reward for step in steps] and sum(rewards) == result.observation["info"]["score"]
    assert offworld.replay(folder).ok
    print(f"openenv, {world}: {len(requests)} replies, score {sum(rewards):g}")


def refusal(call, *arguments, **keywords):
    try:
        call(*arguments, **keywords)
    except RuntimeError as error:
        return str(error)
    raise AssertionError("It was not refused.")


def check_mistakes():
    talk = {"message": {"role": "assistant", "content": "Hm."}}
    with serving(create_app("castle", turns=3)) as url, session(url) as env:
        assert "Call reset()" in refusal(env.step, talk)
        assert env.reset(seed=1, level=1).observation["info"]["level"] == 1
        assert "Give out when the server starts" in refusal(env.reset, out="elsewhere")
        assert "Unknown level" in refusal(env.reset, level=9)
        assert "assistant's message" in refusal(env.step, {})
        assert env.step(talk).reward == 0
        assert "has restarted" in env.step({"kind": "overflow"}).observation["messages"][1]["content"]
        assert env.state() == {"episode_id": None, "step_count": 2}
        last = env.step({"kind": "truncate"})
        assert last.done and last.reward == last.observation["info"]["scaled"] != last.observation["info"]["score"]
    print("openenv: a client's mistakes are refused, and lose nothing")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in SHORT:
            check_world(name, Path(scratch, name))
    check_mistakes()
