"""A player's settings, checked and with the defaults filled in. pydantic-ai ignores a name that it does not know."""

import json
import sys
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, get_type_hints

from pydantic import ConfigDict, ValidationError, create_model
from pydantic_ai.models import Model
from pydantic_ai.profiles.anthropic import anthropic_model_profile
from pydantic_ai.profiles.deepseek import deepseek_model_profile
from pydantic_ai.profiles.google import google_model_profile
from pydantic_ai.profiles.grok import grok_model_profile
from pydantic_ai.profiles.moonshotai import moonshotai_model_profile
from pydantic_ai.profiles.openai import openai_model_profile
from pydantic_ai.profiles.qwen import qwen_model_profile
from pydantic_ai.settings import ModelSettings

from offworld.core.errors import UsageError
from offworld.players.model.address import CHAT, OPENROUTER, Address
from offworld.players.model.asking import WAITS_VARIABLE
from offworld.players.model.streaming import SILENCE_SECONDS
from offworld.players.model.tariff import reasoning_asked
from offworld.players.model.tokens import MAX_TOKENS

MAX_TOKENS_WITH_REASONING = 32_000
MAX_TOKENS_AT_TOP_EFFORT = 64_000
# OpenRouter takes an effort for any model, so pydantic-ai says that all of them reason. The makers' profiles know.
_MAKERS = {
    "anthropic": anthropic_model_profile,
    "google": google_model_profile,
    "openai": openai_model_profile,
    "deepseek": deepseek_model_profile,
    "qwen": qwen_model_profile,
    "x-ai": grok_model_profile,
    "moonshotai": moonshotai_model_profile,
}

_EFFORT = "reasoning_effort"
_KEPT_BY_JOURNAL = "the journal holds the conversation"
_NOT_SETTABLE = {
    "system_prompt": "it is a key of the player, beside `model` in an experiment file",
    "max_retries": f"Offworld does the retrying, as {WAITS_VARIABLE} says",
    "openai_previous_response_id": _KEPT_BY_JOURNAL,
    "openai_conversation_id": _KEPT_BY_JOURNAL,
    "openai_background": _KEPT_BY_JOURNAL,
}
# Behind the player's back, these would change what a request can cost or what comes back.
_NOT_IN_EXTRA_BODY = {"max_tokens", "max_completion_tokens", "max_output_tokens", "n", "model", "messages", "stream"}


def read_settings(given: Mapping[str, Any], address: Address, model: Model | None) -> dict[str, Any]:
    """Without a `model`, the names that only its provider knows cannot be checked."""
    if model is not None:
        _check_names(given, model)
    settings = dict(given)
    if _EFFORT in settings:
        if "thinking" in settings:
            raise UsageError(f"The settings {_EFFORT} and thinking mean the same. Keep one.")
        effort = settings.pop(_EFFORT)
        if address.provider == CHAT:
            settings["openai_reasoning_effort"] = effort
        else:
            settings["thinking"] = False if effort == "none" else effort
    _check_values(settings, thinking_as=_EFFORT if _EFFORT in given else "thinking")
    reasons = model is None or model.profile.get("supports_thinking") or model.profile.get("thinking_always_enabled")
    if settings.get("thinking") and not reasons:
        raise UsageError(f"{address.model} is not known to reason, so an effort would be ignored. Remove the setting.")
    defaults = {"max_tokens": MAX_TOKENS, "timeout": SILENCE_SECONDS, "max_retries": 0}
    if address.provider == CHAT:
        if "top_k" in settings:
            settings["extra_body"] = {"top_k": settings.pop("top_k"), **settings.get("extra_body", {})}
        return defaults | settings
    if address.provider == OPENROUTER:
        reasons = model is None or _is_known_to_reason(address.model, model)
        # Left to itself, it drops the middle of a prompt that is too long for a small model.
        if not settings.get("openrouter_transforms"):
            settings["extra_body"] = {"transforms": [], **settings.get("extra_body", {})}
    return defaults | {"max_tokens": _default_max_tokens(settings, bool(reasons)), "cache": True} | settings


def _is_known_to_reason(name: str, model: Model) -> bool:
    maker, _, name = name.removeprefix("~").partition(":")[0].partition("/")
    own = _MAKERS[maker](name.replace(".", "-") if maker == "anthropic" else name) if maker in _MAKERS else None
    by_default = model.profile.get("thinking_always_enabled") or model.profile.get("thinking_enabled_by_default")
    return bool(by_default or (own or {}).get("supports_thinking"))


def _default_max_tokens(settings: Mapping[str, Any], reasons: bool) -> int:
    in_force, budgets = reasoning_asked(settings)
    if "xhigh" in in_force or "max" in in_force:
        usual = MAX_TOKENS_AT_TOP_EFFORT
    else:
        asked = any(effort not in (None, False, "none") for effort in in_force)
        usual = MAX_TOKENS_WITH_REASONING if reasons or asked else MAX_TOKENS
    return max([usual, *(budget + MAX_TOKENS for budget in budgets)])


def _check_names(given: Mapping[str, Any], model: Model) -> None:
    known = {_EFFORT, *ModelSettings.__annotations__}
    for model_class in type(model).__mro__:
        own_settings = getattr(sys.modules[model_class.__module__], f"{model_class.__name__}Settings", None)
        known.update(getattr(own_settings, "__annotations__", ()))
    for name in given:
        if name in _NOT_SETTABLE:
            raise UsageError(f"Remove the setting {name}: {_NOT_SETTABLE[name]}.")
        if name not in known:
            hint = "".join(f" Did you mean {nearest!r}?" for nearest in get_close_matches(name, known, n=1))
            raise UsageError(
                f"Unknown setting {name!r}.{hint}\nA field that only your server knows goes in extra_body."
            )


def _check_values(settings: Mapping[str, Any], thinking_as: str) -> None:
    try:
        json.dumps(settings, allow_nan=False)
    except (TypeError, ValueError):
        raise UsageError("Settings may hold only text, finite numbers, flags, lists and tables.") from None
    types = get_type_hints(ModelSettings) | {"extra_body": dict[str, Any]}
    fields: dict[str, Any] = {name: (types[name], ...) for name in settings if name in types}
    config = ConfigDict(strict=True, arbitrary_types_allowed=True)
    try:
        create_model("Settings", __config__=config, **fields).model_validate(settings)
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
        wanted = [each["msg"].removeprefix("Input should be ") for each in error.errors() if each["loc"][0] == name]
        shown = thinking_as if name == "thinking" else name
        raise UsageError(f"The setting {shown} must be {', or '.join(wanted)}.") from None
    for name in ("max_tokens", "timeout", "request_timeout"):
        if settings.get(name, 1) <= 0:
            raise UsageError(f"The setting {name} must be above 0.")
    if reserved := sorted(_NOT_IN_EXTRA_BODY & settings.get("extra_body", {}).keys()):
        raise UsageError(f"Remove {reserved[0]} from extra_body. Offworld sets it; the output limit is max_tokens.")
