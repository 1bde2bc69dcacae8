"""An MCP client that sends exactly what it is given. It needs only the standard library, so an agent starts quickly."""

import json
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit


class Exchange(NamedTuple):
    status: int
    headers: dict[str, str]
    body: str


def message(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


class Caller:
    def __init__(self, url, token, **invitation):
        self.url, self.token, self.invitation = url, token, invitation

    def send(self, body, headers=None, path="/mcp", method="POST"):
        """Gives the connection without waiting for the reply. A header that is None is left out."""
        usual = {
            "Authorization": f"Bearer {self.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": "2025-11-25",
        }
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=90)
        connection.request(method, path, body, {k: v for k, v in (usual | (headers or {})).items() if v is not None})
        return connection

    def exchange(self, body, headers=None, path="/mcp", method="POST"):
        return receive(self.send(body, headers, path, method))

    def ask(self, method, **params):
        return result_of(self.send(message(method, **params)))

    def start(self, name, **arguments):
        """Sends a tool call, for `text_of` to wait for."""
        return self.send(message("tools/call", name=name, arguments=arguments))

    def call(self, name, **arguments):
        return text_of(self.start(name, **arguments))

    def act(self, turn, *actions):
        return self.call("act", turn=turn, actions=actions)

    def settled(self, text):
        """The observation that a reply stands for, once the others have moved."""
        while text.startswith("Waiting"):
            text = self.call("observe")
        return text

    def play_on(self, until=None):
        """Waits out every turn before `until`, and gives the last observation."""
        text = self.settled(self.call("observe"))
        while text.startswith("Turn") and (turn := int(text.split()[1])) != until:
            text = self.settled(self.act(turn))
        return text


def receive(connection):
    with closing(connection):
        response = connection.getresponse()
        return Exchange(response.status, dict(response.headers), response.read().decode())


def result_of(connection):
    exchange = receive(connection)
    assert exchange.status == 200 and "result" in json.loads(exchange.body), exchange
    return json.loads(exchange.body)["result"]


def text_of(connection):
    return result_of(connection)["content"][0]["text"]
