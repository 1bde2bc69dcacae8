"""What a `cmd:` agent gets of this process's environment."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from offworld.core.keys import VARIABLE
from offworld.core.secrets import values_of

SHARING = "OFFWORLD_SHARE_KEYS"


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
