"""A policy for any world that depends on its messages alone, and makes every kind of mistake that a model can."""

import json
import re
import zlib

from tests.support.providers import Call, Reply

_MATCH = {"turns": 5, "context_turns": 2}
_EXAM = {"rounds": 2, "tasks": 4}
# Options for a short episode that still has restarts or copies.
SHORT = {
    "castle": _MATCH | {"level": 1},
    "aliencastle": _MATCH | {"level": 1, "exam": "copies", "milestones": "1,2", "tasks": 2},
    "aliencode": _EXAM | {"level": 2, "sheet": 2, "milestones": "1,2"},
    "alienlogic": _EXAM | {"level": 2, "sheet": 2},
    "castle-v1": _MATCH,
    "aliencastle-v1": _MATCH | {"exam": "final", "tasks": 2},
    "aliencode-v1": _EXAM | {"tasks": 2},
    "alienlogic-v1": _EXAM | {"exam": "final"},
}


def scripted_reply(messages, salt=0):
    last = messages[-1]["content"]
    said = "\n".join(each["content"] for each in messages if each["role"] in ("user", "tool"))
    move = _move(said, salt)
    kind = zlib.crc32(f"{salt} {len(messages)} {last}".encode()) % 12
    mistakes = [[], [], [("no such tool", "{}")], [(move[0], '{"turn": ')], [("rules", "{}"), move]]
    calls = mistakes[kind] if kind < len(mistakes) else [move]
    if "`notes`" in last:
        calls = [("notes", json.dumps({"text": f"Noted at {len(messages)}."})), *calls]
    message = {"role": "assistant", "content": {0: "Let me think.", 1: " ", 5: "Here goes."}.get(kind)}
    listed = [
        {"id": "same", "type": "function", "function": {"name": name, "arguments": arguments}}
        for name, arguments in calls
    ]
    return message | ({"tool_calls": listed} if listed else {})


def _move(said, salt):
    *_, (turn, round_, task) = re.findall(r'^Turn (\d+) of|^Round (\d+) of|answer\(task="(\w+)"', said, re.MULTILINE)
    if task:
        listed = re.findall(r"\bt\d\d\b", said.rpartition("Exam, ")[2]) if task.startswith("s") else ()
        text = "\n".join(f"{each}: UNPROVABLE" for each in dict.fromkeys(listed)) or "UNPROVABLE"
        return "answer", json.dumps({"task": task, "text": text})
    if round_:
        return "end_round", json.dumps({"round": int(round_)})
    build = {"kind": "build", "structure": ["farm", "market"][salt % 2]}
    # Version 1 lists sites, and builds only where it is told to.
    if site := re.findall(r"any (\d+),(\d+)", said):
        build |= {"x": int(site[-1][0]), "y": int(site[-1][1])}
    return "act", json.dumps({"turn": int(turn), "actions": [build]})


def as_a_server(request):
    """The same policy for a `Provider` on the chat wire."""
    message = scripted_reply(request.body["messages"])
    calls = [
        Call(each["function"]["name"], each["function"]["arguments"], each["id"])
        for each in message.get("tool_calls", ())
    ]
    return Reply(calls, message["content"] or "", thinks=False)


def played(env, seed, policy=scripted_reply):
    """The messages of each request, and each step."""
    messages, _ = env.reset(seed)
    requests, steps = [], []
    while not (steps and steps[-1].done):
        requests.append(messages)
        steps.append(env.step(policy(messages)))
        messages = steps[-1].messages
    return requests, steps
