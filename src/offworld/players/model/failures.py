"""Tells a provider's failures from the model's, and those worth a retry from those that are not."""

import re

from pydantic_ai import exceptions
from pydantic_ai.messages import ModelResponse
from pydantic_ai.usage import RequestUsage

from offworld.core.errors import AccessFault, ProviderFault
from offworld.players.model.asking import Overflow, Transient, Unreachable

# pydantic-ai knows the large providers' wording. These are from llama.cpp, vLLM, Ollama, LM Studio, TGI and others.
OVERFLOW = re.compile(
    r"exceed\w* (the )?(available |max\w* |model's )?context|context (size|length|window|limit) (\w+ )*exceeded"
    r"|maximum (context|model|prompt) length|prompt is too long|context length of only|must have less than \d+ tokens",
    re.IGNORECASE,
)
_UNPARSED = re.compile(r"failed to parse (tool call|input at pos)|error parsing tool call|tool_use_failed", re.I)
# A filter is known by its code, or by a whole phrase. A looser match would score a blocked account as a refusal.
FILTERED = re.compile(
    r"'code': '(content_filter|content_policy_violation|cyber_policy)'|'flagged_input':"
    r"|prompt was flagged as|blocked by content filtering",
    re.IGNORECASE,
)
# How vLLM, DeepSeek and others end a reply that the server gave up on.
_ABANDONED = {"error", "abort", "aborted", "insufficient_system_resource", "network_error", "engine_overloaded"}
# Gemini's names for a reply that the model botched, which pydantic-ai reports as an error like any other.
_BOTCHED = {"MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS", "LANGUAGE"}
_ACCESS = {
    exceptions.ModelAuthenticationError: "refuses the key",
    exceptions.ModelQuotaExceededError: "has no credit or quota left",
    exceptions.ModelNotFoundError: "is not found, so check the model's name and the URL",
}
_UNPARSED_REASON = "unparsed_tool_call"
_QUOTED_CHARACTERS = 200


def models_doing(error: Exception) -> ModelResponse | None:
    """The reply that an error stands for, where a server reports the model's own failure as one."""
    if not isinstance(error, exceptions.ModelAPIError):
        return None
    text = f"{error.message} {error.body}"
    if isinstance(error, exceptions.ModelRequestRejectedError) and FILTERED.search(text):
        return ModelResponse([], finish_reason="content_filter")
    if isinstance(error, exceptions.ModelHTTPError) and _UNPARSED.search(text):
        return ModelResponse([], finish_reason="stop", provider_details={"finish_reason": _UNPARSED_REASON})
    if isinstance(error, exceptions.ModelEmptyResponseError) and isinstance(error.body, dict):
        billed = error.body.get("usage") or {}
        if billed.get("prompt_tokens") and not error.body.get("error"):
            usage = RequestUsage.extract(
                error.body, provider="openai", provider_url="", provider_fallback="openai", api_flavor="chat"
            )
            return ModelResponse([], usage=usage, model_name=error.body.get("model"), finish_reason="stop")
    return None


def is_broken(response: ModelResponse) -> bool:
    """Whether a response that raised no error is a stream cut short, or an error under another name."""
    if response.state != "complete":
        return True
    given = (response.provider_details or {}).get("finish_reason")
    if given in _BOTCHED or given == _UNPARSED_REASON:
        return False
    if response.finish_reason == "error" or given in _ABANDONED:
        return True
    said_nothing = not (response.tool_calls or (response.text or "").strip() or response.thinking)
    return said_nothing and response.finish_reason in (None, "stop") and not response.usage.input_tokens


def fault_of(error: Exception, who: str, key: str | None) -> ProviderFault:
    said = _quote(error, key)
    if isinstance(error, exceptions.UserError):
        return AccessFault(f"{who} cannot be used as it is set up: {said}")
    if not isinstance(error, exceptions.ModelAPIError):
        return Transient(f"{who} sent a response that cannot be read: {said}", maybe_billed=True)
    if isinstance(error, exceptions.ModelContextWindowExceededError) or OVERFLOW.search(error.message):
        return Overflow(f"{who} says: {said}")
    for kind, problem in _ACCESS.items():
        if isinstance(error, kind):
            return AccessFault(f"{who} {problem}: {said}")
    if isinstance(error, exceptions.ModelConnectionError) and error.phase == "connect":
        return Unreachable(f"{who} cannot be reached: {said}")
    status = error.status_code if isinstance(error, exceptions.ModelHTTPError) else None
    if isinstance(error, exceptions.ModelRequestRejectedError) or (
        status and status < 500 and status not in (408, 409, 425, 429)
    ):
        return ProviderFault(f"{who} rejects the request: {said}")
    return Transient(f"{who} failed: {said}", error.retry_after, maybe_billed=status is None or error.in_stream)


def _quote(error: Exception, key: str | None) -> str:
    said = getattr(error, "body", None)
    while isinstance(said, dict):
        said = said.get("error") or said.get("message") or said.get("detail")
    text = " ".join(str(said or error).split()) or type(error).__name__
    if key:
        text = text.replace(key, "[key]")
    if isinstance(error, exceptions.ModelHTTPError):
        text = f"HTTP {error.status_code}, {text}"
    return text[:_QUOTED_CHARACTERS].rstrip(".") + "."
