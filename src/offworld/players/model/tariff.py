"""What tokens cost. An unknown price is None, never zero."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from offworld.core.seat import Usage
from offworld.players.model.address import CHAT, Address
from offworld.players.spec import Price

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelResponse

_TABLE_NAMES = {"openai-chat": "openai", "openai-responses": "openai", "google-cloud": "google"}
# What Anthropic and OpenAI charge for a cache write, as a multiple of plain input, by the longest lifetime it buys.
_WRITE_FACTORS = {timedelta(minutes=30): 1.25, timedelta(hours=1): 2.0, timedelta(hours=12): 2.5}
_USUAL_WRITE_FACTOR = 1.25


class Tariff:
    """The user's price comes first, then the cost that the provider reports, then the offline table."""

    def __init__(
        self, address: Address, price: Price | None, settings: Mapping[str, Any], retention: timedelta | None
    ) -> None:
        """`retention` is how long the requests ask to be cached for, if they do."""
        self.max_tokens: int = settings["max_tokens"]
        self.efforts, self.thinking_budgets = reasoning_asked(settings)
        self._address = address
        self._price = price
        # OpenAI's older models keep a cache for a day, and charge nothing for writing it.
        factor = next((each for longest, each in _WRITE_FACTORS.items() if retention and retention <= longest), None)
        self.bills_writes = factor is not None or bool(price and price.cache_write is not None)
        self._write_factor = factor or _USUAL_WRITE_FACTOR
        self._markup = 1.0
        # A tier such as `priority` has its own rates, whichever provider's setting asks for it.
        self._tier = {
            dimension: value
            for name, value in settings.items()
            for dimension in ("service_tier", "speed", "inference_geo")
            if name.endswith(dimension)
        }

    def quote(self, usage: Usage) -> float | None:
        """The cost of one request."""
        if price := self._price:
            cached = price.input if price.cached is None else price.cached
            written = price.input * self._write_factor if price.cache_write is None else price.cache_write
            input_cost = usage.input * price.input + usage.cache_read * cached + usage.cache_write * written
            return (input_cost + usage.all_output * price.output) / 1e6
        # A server of one's own can give its model any name.
        if self._address.provider == CHAT:
            return None
        listed = self._listed(usage)
        if listed is None or not (self.bills_writes and usage.cache_write):
            return listed
        # The table has one rate for writes, and none for some models. Its rate for input depends on the length.
        as_input = self._listed(replace(usage, input=usage.input + usage.cache_write, cache_write=0)) or 0.0
        rate = (self._listed(Usage(input=usage.all_input)) or 0.0) / usage.all_input
        return max(listed, as_input + usage.cache_write * rate * (self._write_factor - 1))

    def worst_case(self, input_tokens: int) -> float | None:
        kinds = ("input", "cache_read", "cache_write")
        quotes = [self.quote(Usage(**{kind: input_tokens}, output=self.max_tokens)) for kind in kinds]
        return max((quote * self._markup for quote in quotes if quote is not None), default=None)

    def charge(self, response: "ModelResponse", usage: Usage, guessed: bool) -> float | None:
        quoted = self.quote(usage)
        if self._price or guessed:
            return quoted
        if response.usage.cost is not None:
            charged = float(response.usage.cost)
        else:
            charged = self._as_served(response)
            if not charged or (usage.cache_write and self._write_factor > _USUAL_WRITE_FACTOR):
                charged = max(charged, quoted or 0.0)
            if not charged:
                return None
        # A router's host or a tier can cost more than the table says, and later requests set that much more aside.
        self._markup = max(self._markup, charged / quoted if quoted else 1.0)
        return charged

    def _as_served(self, response: "ModelResponse") -> float:
        """The response knows the model and the tier that really served it. 0 if the table does not."""
        if self._address.provider != CHAT and response.model_name:
            with suppress(LookupError, ValueError):
                return float(response.cost().total_price)
        return 0.0

    def _listed(self, usage: Usage) -> float | None:
        import genai_prices

        tokens = genai_prices.Usage(
            input_tokens=usage.all_input,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
            output_tokens=usage.all_output,
        )
        provider = _TABLE_NAMES.get(self._address.provider, self._address.provider)
        try:
            quoted = genai_prices.calc_price(
                tokens, self._address.model, provider_id=provider, price_context=self._tier
            )
        except (LookupError, ValueError):
            return None
        # The table lists some models with no rates at all.
        return float(quoted.total_price) or None


def reasoning_asked(settings: Mapping[str, Any]) -> tuple[list[Any], list[int]]:
    """The efforts in force and the token budgets, whichever setting gives them: `thinking`, `anthropic_effort`, ..."""
    given = [(path, value) for path, value in _leaves(settings) if re.search("thinking|reasoning|effort", path)]
    efforts = {path: value for path, value in given if path.endswith(("thinking", "effort", "level"))}
    # The provider's own setting comes before the common one.
    in_force = [value for path, value in efforts.items() if path != ".thinking"] or list(efforts.values())
    budgets = [value for path, value in given if path.endswith(("tokens", "budget")) and type(value) is int]
    return in_force, budgets


def _leaves(value: object, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _leaves(inner, f"{path}.{name}")
    else:
        yield path, value
