"""A streaming Chat Completions endpoint that plays Castle by rote, for OpenCode to drive."""

import json
from http.server import BaseHTTPRequestHandler
from typing import Any


def next_call(messages: list[dict[str, Any]]) -> tuple[str, dict[str, Any]] | None:
    if messages[-1]["role"] != "tool":
        return "rules", {"page": 1}
    text = messages[-1]["content"]
    if text.startswith(("Rules", "Waiting")):
        return "observe", {}
    if text.startswith("Turn"):
        return "act", {"turn": int(text.split()[1]), "actions": [{"kind": "wait"}]}
    return None


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        messages = request["messages"]
        # OpenCode also asks for a title, without tools.
        if request.get("tools") and (call := next_call(messages)):
            function = {"name": f"offworld_{call[0]}", "arguments": json.dumps(call[1])}
            delta = {"tool_calls": [{"index": 0, "id": f"c{len(messages)}", "type": "function", "function": function}]}
        else:
            delta = {"content": str(messages[-1]["content"]).partition("\n")[0]}
        ending = "stop" if "content" in delta else "tool_calls"
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for choice in ({"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": ending}):
            self.wfile.write(f"data: {json.dumps({'id': 'reply', 'choices': [{'index': 0, **choice}]})}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, format: str, *args: Any) -> None:
        """Hundreds of requests would bury the results."""
