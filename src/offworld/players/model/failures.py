"""Reads a provider's errors: which are the model's doing, which are a full context, and which are worth a retry."""

import re

from pydantic_ai import exceptions
from pydantic_ai.messages import ModelResponse

from offworld.core.errors import AccessFault, ProviderFault
from offworld.players.model.chat_transport import RECEIVED
from offworld.players.model.conversation import UNPARSED
from offworld.players.model.fault_kinds import EmptyStream, Overflow, Transient, Unreachable

# These say so whatever their status. They are from llama.cpp, vLLM, Ollama, LM Studio, TGI and others.
_OVERFLOW = re.compile(
    r"exceed\w* (the )?(available |max\w* |model's )?context|context (size|length|window|limit) (\w+ ){0,4}exceeded"
    r"|maximum (context|model|prompt) length|prompt is too long|context length of only|must have less than \d+ tokens",
    re.IGNORECASE,
)
_WHOLE_PROMPT = re.compile(r"context|prompt|token|\binputs?\b(?![\[.])|conversation|sequence|\brequest\b", re.I)
_TOO_MUCH = re.compile(r"exceed|too (long|large|big|many)|(longer|larger|greater|more) than|overflow|\bfit\b|<=", re.I)
# A limit of the account is no limit of the model, and a shorter context would score the model for it.
_OF_THE_ACCOUNT = re.compile(r"\bper (min|hour|day)|rate.?limit|quota|credit|budget|deadline", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\w.-])(\d{1,3}(?:,\d{3}){1,2}|\d{1,8})(?![\w-])", re.ASCII)
_SMALLEST_WINDOW = 512
_UNPARSED = re.compile(r"failed to parse (tool call|input at pos)|error parsing tool call|tool_use_failed", re.I)
# A filter is known by its code, or by a whole phrase. A looser match would score a blocked account as a refusal.
FILTERED = re.compile(
    r"'code': '(content_filter|content_policy_violation|cyber_policy)'|'flagged_input':"
    r"|prompt was flagged as|blocked by content filtering",
    re.IGNORECASE,
)
_ACCESS = {
    exceptions.ModelAuthenticationError: "refuses the key",
    exceptions.ModelQuotaExceededError: "has no credit or quota left",
    exceptions.ModelNotFoundError: "is not found, so check the model's name and the URL",
}
_QUOTED_CHARACTERS = 200
_READ_CHARACTERS = 4000


def models_doing(error: Exception) -> ModelResponse | None:
    """The reply that an error stands for, where a server reports the model's own failure as one."""
    if not isinstance(error, exceptions.ModelAPIError):
        return None
    text = f"{error.message} {error.body}"
    if isinstance(error, exceptions.ModelRequestRejectedError) and FILTERED.search(text):
        return ModelResponse([], finish_reason="content_filter")
    return unparsed(text) if isinstance(error, exceptions.ModelHTTPError) else None


def unparsed(said: str) -> ModelResponse | None:
    """The reply that an error stands for, if the server could not parse the model's call."""
    if not _UNPARSED.search(said):
        return None
    return ModelResponse([], finish_reason="stop", provider_details={"finish_reason": UNPARSED})


def is_overflow(said: str, status: int | None, input_tokens: int, max_tokens: int) -> bool:
    """Whether an error says, in words or in numbers, that a request of about `input_tokens` is too long."""
    said = said[:_READ_CHARACTERS]
    if _OVERFLOW.search(said):
        return True
    if status not in (400, 413, 422) or _OF_THE_ACCOUNT.search(said):
        return False
    numbers = [int(number.replace(",", "")) for number in _NUMBER.findall(said)]
    sizes = [number for number in numbers if number >= _SMALLEST_WINDOW]
    # Small numbers are about something else, such as the length of an id.
    if status == 413 or (_WHOLE_PROMPT.search(said) and _TOO_MUCH.search(said) and (sizes or not numbers)):
        return True
    # In any language, it names the size of this request and a limit that is not far below.
    ours = [size for size in sizes if any(0.7 < size / (input_tokens + extra) < 1.3 for extra in (0, max_tokens))]
    return any(size / 2 < limit < size for size in ours for limit in sizes)


def fault_of(error: Exception, who: str, key: str | None, input_tokens: int, max_tokens: int) -> ProviderFault:
    status = error.status_code if isinstance(error, exceptions.ModelHTTPError) else None
    in_stream = getattr(error, "in_stream", False) or RECEIVED in (getattr(error, "headers", None) or ())
    text = _text(error, key)
    said = (f"HTTP {status}, {text}" if status and not in_stream else text)[:_QUOTED_CHARACTERS].rstrip(".") + "."
    if isinstance(error, exceptions.UserError):
        return AccessFault(f"{who} cannot be used as it is set up: {said}")
    if isinstance(error, TimeoutError):
        return Transient(f"{who} failed: {said}", maybe_billed=True)
    if not isinstance(error, exceptions.ModelAPIError):
        return Transient(f"{who} sent a response that cannot be read: {said}", maybe_billed=True)
    for kind, problem in _ACCESS.items():
        if isinstance(error, kind) and not _OVERFLOW.search(text):
            return AccessFault(f"{who} {problem}: {said}")
    if (
        isinstance(error, exceptions.ModelContextWindowExceededError)
        or _OVERFLOW.search(error.message)
        or is_overflow(text, status, input_tokens, max_tokens)
    ):
        return Overflow(f"{who} says: {said}")
    if isinstance(error, exceptions.ModelConnectionError) and error.phase == "connect":
        return Unreachable(f"{who} cannot be reached: {said}")
    if isinstance(error, exceptions.ModelRequestRejectedError) or (
        status and status < 500 and status not in (408, 409, 425, 429)
    ):
        return ProviderFault(f"{who} rejects the request: {said}")
    transient = EmptyStream if isinstance(error, exceptions.ModelEmptyResponseError) else Transient
    return transient(f"{who} failed: {said}", error.retry_after, maybe_billed=status is None or in_stream)


def _text(error: Exception, key: str | None) -> str:
    text = " ".join((message_in(getattr(error, "body", None)) or str(error)).split()) or type(error).__name__
    return text.replace(key, "[key]") if key else text


def message_in(body: object) -> str:
    """The words of an error's body. OpenRouter's own say little, and it quotes its host's as `raw`."""
    while isinstance(body, dict):
        quoted = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
        body = quoted or body.get("error") or body.get("message") or body.get("detail")
    return str(body or "")
