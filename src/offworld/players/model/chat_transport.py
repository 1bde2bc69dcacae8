"""Streams a Chat Completions request, and hands the SDK one whole response.

The SDK and pydantic-ai would build several objects for each token, and they take only chunks of the documented shape.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import aclosing

import httpx2

from offworld.players.model.chat_chunks import Chunks, Json, tidied, tidied_usage
from offworld.players.model.streaming import MOST_CHARACTERS_A_TOKEN, REFUSES_STREAM, silent

# On the error that stands for a broken stream, this header holds what had arrived.
RECEIVED = "x-offworld-received"

_WAYS: list[Json] = [{"stream": True, "stream_options": {"include_usage": True}}, {"stream": True}, {"stream": False}]
_PLAIN = len(_WAYS) - 1
_GATEWAY_TIMEOUTS = (408, 504, 524)
_EVENT_STREAM = "text/event-stream"
_OF_THE_BODY = ("content-length", "content-encoding", "transfer-encoding")
_LARGEST_EVENT_BYTES = 1 << 24
_SECONDS_TO_END = 1


class ChatTransport(httpx2.AsyncBaseTransport):
    """Sends through `client`, in the first of the ways that the server takes. `edit` may change a request's body."""

    def __init__(self, client: httpx2.AsyncClient, edit: Callable[[Json], None] | None = None) -> None:
        self._client = client
        self._edit = edit
        self._way = 0
        self._way_that_streamed: int | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        body = json.loads(request.content)
        if self._edit:
            self._edit(body)
        for way in range(self._way, len(_WAYS)):
            try:
                response = await self._exchange(request, body | _WAYS[way])
            except (httpx2.ReadError, httpx2.RemoteProtocolError):
                self._stream_again()
                raise
            is_rejection = response.status_code in (400, 422, 500, 501) and RECEIVED not in response.headers
            if not (is_rejection and REFUSES_STREAM.search(response.text)):
                break
        if response.is_success:
            self._learn(way, counted=bool(response.extensions.get("counted")))
        elif response.status_code in _GATEWAY_TIMEOUTS or RECEIVED in response.headers:
            self._stream_again()
        return response

    async def aclose(self) -> None:
        await self._client.aclose()

    def _learn(self, way: int, counted: bool) -> None:
        """Some servers count tokens only when they do not stream, and costs and checks rest on the counts."""
        if way != _PLAIN:
            if self._way_that_streamed is None:
                self._way = way if counted else _PLAIN
            self._way_that_streamed = way
        elif self._way_that_streamed is None:
            self._way = _PLAIN
        elif not counted:
            self._stream_again()

    def _stream_again(self) -> None:
        if self._way_that_streamed is not None:
            self._way = self._way_that_streamed

    async def _exchange(self, original: httpx2.Request, body: Json) -> httpx2.Response:
        headers, content = _without_body(original.headers), json.dumps(body).encode()
        request = httpx2.Request("POST", original.url, headers=headers, content=content, extensions=original.extensions)
        stream = _Stream(original.extensions["timeout"]["read"], body["max_tokens"])
        try:
            async with stream.deadline, aclosing(await self._client.send(request, stream=True)) as response:
                if not (response.is_success and _EVENT_STREAM in response.headers.get("content-type", "").lower()):
                    content = await response.aread()
                    if not (response.is_success and content.lstrip().startswith(b"data:")):
                        return _unstreamed(response)
                    response.headers["content-type"] = _EVENT_STREAM
                await stream.read(response)
        except TimeoutError:
            return stream.outcome(silent(stream.seconds))
        # A chunk of the wrong shape can raise any of these.
        except (httpx2.TransportError, ValueError, AttributeError, TypeError) as error:
            if not stream.has_begun:
                raise
            return stream.outcome(f"The stream broke off ({type(error).__name__})")
        return stream.outcome("The stream ended before the reply did")


class _Stream:
    """Each piece of output puts the `deadline` back. Comments and empty chunks do not."""

    def __init__(self, seconds: float, max_tokens: int) -> None:
        self.seconds = seconds
        self.deadline = asyncio.timeout(seconds)
        self.has_begun = False
        self._most_characters = MOST_CHARACTERS_A_TOKEN * max_tokens
        self._chunks = Chunks()
        self._closed = False
        self._error: object = None

    async def read(self, response: httpx2.Response) -> None:
        chunks, now = self._chunks, asyncio.get_running_loop().time
        self.has_begun = True
        async for event in httpx2.EventSource(response, _LARGEST_EVENT_BYTES):
            if self._closed or not event.data.strip():
                continue
            if event.data.startswith("[DONE]"):
                # The connection can be used again only if the body is read to its end, which is worth a short wait.
                self._closed = True
                self.deadline.reschedule(now() + _SECONDS_TO_END)
                continue
            chunk, before = json.loads(event.data), chunks.characters
            chunks.add(chunk)
            self._error = chunk.get("error") or (chunk if "error" in (event.event, chunk.get("object")) else None)
            if self._error:
                return
            if chunks.characters > self._most_characters:
                chunks.choice["finish_reason"] = "length"
                return
            if chunks.characters > before:
                self.deadline.reschedule(now() + self.seconds)

    def outcome(self, if_unfinished: str) -> httpx2.Response:
        chunks = self._chunks
        finished = chunks.choice.get("finish_reason") or (self._closed and chunks.has_whole_calls)
        return (
            _whole(chunks.completion())
            if finished and not self._error
            else _broken(chunks, self._error or if_unfinished)
        )


def _unstreamed(response: httpx2.Response) -> httpx2.Response:
    try:
        completion = json.loads(response.content) if response.is_success else None
    except ValueError:
        completion = None
    if isinstance(completion, dict) and completion.get("choices") and not completion.get("error"):
        return _whole(completion)
    return httpx2.Response(response.status_code, headers=_without_body(response.headers), content=response.content)


def _whole(completion: Json) -> httpx2.Response:
    completion = tidied(completion)
    return _json_response(200, completion, {}, counted=completion["usage"] is not None)


def _broken(chunks: Chunks, error: object) -> httpx2.Response:
    """The response that the error would have had before the stream began."""
    fields = error if isinstance(error, dict) else {"message": str(error)}
    code = str(fields.get("code"))
    known = {"context_length_exceeded": 400, "content_filter": 400}.get(code, 502)
    status = int(code) if code.isdigit() and 400 <= int(code) < 600 else known
    received = {
        "usage": tidied_usage(chunks.top.get("usage")),
        "model": chunks.top.get("model"),
        "characters": chunks.characters,
    }
    return _json_response(status, {"error": fields}, {RECEIVED: json.dumps(received)})


def _json_response(status: int, body: Json, headers: dict[str, str], **extensions: object) -> httpx2.Response:
    # Escapes carry half of a surrogate pair, which UTF-8 cannot.
    content = json.dumps(body).encode()
    headers = headers | {"content-type": "application/json"}
    return httpx2.Response(status, headers=headers, content=content, extensions=extensions)


def _without_body(headers: httpx2.Headers) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.multi_items() if name not in _OF_THE_BODY]
