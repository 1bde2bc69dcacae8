"""The secrets that this process holds in its environment, for finding them in text."""

import json
import os
import re
from collections.abc import Iterable
from urllib.parse import quote

from offworld.core.keys import VARIABLE

HIDDEN = "REDACTED"
SEAT_TOKEN = r"ow_[A-Za-z0-9_-]{43}"

_SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)(_?\d+)?$|API_?KEY|BEARER_TOKEN", re.IGNORECASE)
_ABOUT_A_SECRET = ("_ENV", "_FILE", "_PATH", "_URL", "_ID", "_NAME")
# A shorter secret could be any word of the text. That is likelier where only a variable's name says that it holds one.
_SHORTEST = 8
_SHORTEST_BY_NAME = 12


def is_secret_variable(name: str) -> bool:
    return bool(_SECRET_VARIABLE.search(name)) and not name.endswith(_ABOUT_A_SECRET) and "GIT_CONFIG_KEY" not in name


def values_of(variables: Iterable[str | None]) -> set[str]:
    """Those that are long enough to be told from other text."""
    return {value for name in variables if name and len(value := os.environ.get(name, "").strip()) >= _SHORTEST}


def known_secrets(variables: Iterable[str | None] = ()) -> re.Pattern[str]:
    """Matches a seat's token, and the value of the worlds' key, of `variables` and of any variable named like a secret.

    A value is also found as JSON or a URL would spell it.
    """
    by_name = values_of(name for name in os.environ if is_secret_variable(name))
    values = values_of([VARIABLE, *variables])
    values |= {value for value in by_name if len(value) >= _SHORTEST_BY_NAME and not value.startswith(("/", "~/"))}
    spellings = {each for value in values for each in (value, json.dumps(value)[1:-1], quote(os.fsencode(value), ""))}
    # The longest first, since one may begin with another.
    return re.compile("|".join([*map(re.escape, sorted(spellings, key=lambda each: (-len(each), each))), SEAT_TOKEN]))
