"""What a `cmd:` agent gets of this process's environment."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from offworld.core.keys import VARIABLE
from offworld.core.secrets import is_secret_variable, values_of
from offworld.players.spec import PlayerSpec

SHARING = "OFFWORLD_SHARE_KEYS"

# Where a provider's variables do not begin with its name.
_PREFIXES = {"bedrock": "AWS", "gateway": "PYDANTIC_AI_GATEWAY"}


def key_variables(players: Iterable[PlayerSpec]) -> set[str]:
    """The variables that are set, and from which these players may take a key."""
    return {name for spec in players for name in _key_variables(spec) if name in os.environ}


def withheld_variables(keys: Iterable[str]) -> set[str]:
    """The worlds' key, and each of `keys` that the user does not share, under every name that it goes by."""
    shared = set(os.environ.get(SHARING, "").replace(",", " ").split())
    rivals = set(keys) - shared
    values = values_of([VARIABLE]) | (values_of(rivals) - values_of(shared))
    copies = {name for name, text in os.environ.items() if any(value in text for value in values)}
    return {VARIABLE, *rivals} | (copies - {"PATH", "HOME"})


def agent_environment(keys: Iterable[str], run_folder: Path) -> dict[str, str]:
    """It leads neither to another player's key nor to the run's folder."""
    spellings = "|".join(re.escape(str(path)) for path in (run_folder.resolve(), run_folder.absolute()))
    run_path = re.compile(rf"({spellings})(?![\w.-])")
    withheld = withheld_variables(keys) | {"OLDPWD"}
    return {
        name: value
        for name, value in os.environ.items()
        if name not in withheld and (name in ("PATH", "HOME") or not run_path.search(value))
    }


def _key_variables(spec: PlayerSpec) -> Iterator[str]:
    if spec.api_key_env:
        yield spec.api_key_env
    elif spec.kind == "model":
        # A run with a model has paid for this slow import already.
        from offworld.players.model import providers
        from offworld.players.model.address import CHAT, read_address

        address = read_address(spec)
        yield from providers.key_variables(address)
        if address.provider != CHAT:
            # Some providers declare no variable, and an SDK may know more than its provider declares.
            family = re.split(r"[-/]", address.provider)[0]
            prefix = f"{_PREFIXES.get(family, family.upper())}_"
            yield from (name for name in os.environ if name.startswith(prefix) and is_secret_variable(name))
