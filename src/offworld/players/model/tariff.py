"""What tokens cost. An unknown price is None, never zero."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import genai_prices
from pydantic_ai.messages import ModelResponse

from offworld.core.seat import Usage
from offworld.players.model.address import CHAT, Address
from offworld.players.spec import Price

_TABLE_NAMES = {"openai-chat": "openai", "openai-responses": "openai", "google-cloud": "google"}


class Tariff:
    """The user's price comes first, then the cost that the provider reports, then the offline table."""

    def __init__(self, address: Address, price: Price | None, settings: Mapping[str, Any]) -> None:
        self.max_tokens: int = settings["max_tokens"]
        self._address = address
        self._price = price
        self._caches_for_an_hour = any("cache" in name and "1h" in str(value) for name, value in settings.items())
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
            written = price.input if price.cache_write is None else price.cache_write
            input_cost = usage.input * price.input + usage.cache_read * cached + usage.cache_write * written
            return (input_cost + usage.all_output * price.output) / 1e6
        # A server of one's own can give its model any name.
        if self._address.provider == CHAT:
            return None
        tokens = genai_prices.Usage(
            input_tokens=usage.all_input,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
            cache_write_1h_tokens=usage.cache_write * self._caches_for_an_hour,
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

    def worst_case(self, input_tokens: int) -> float | None:
        kinds = ("input", "cache_read", "cache_write")
        quotes = [self.quote(Usage(**{kind: input_tokens}, output=self.max_tokens)) for kind in kinds]
        return max((quote for quote in quotes if quote is not None), default=None)

    def charge(self, response: ModelResponse, usage: Usage) -> float | None:
        if self._price is None:
            if response.usage.cost is not None:
                return float(response.usage.cost)
            if self._address.provider != CHAT:
                # The response knows the model and the tier that really served it.
                with suppress(LookupError, ValueError):
                    if listed := response.cost().total_price:
                        return float(listed)
        return self.quote(usage)
