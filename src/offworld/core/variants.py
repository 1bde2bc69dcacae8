"""A variant is a built-in world with more kinds of rule, under an id of its own. The built-in world stays as it is."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from offworld.core.errors import UsageError
from offworld.core.plugins import NAME


def variant_name(world_id: str, base: str, installed: Collection[str], kind_names: Iterable[str]) -> str:
    """The id without its version. `base` is the id that the variant was written for, and `installed` those here."""
    if base not in installed:
        raise UsageError(
            f"{world_id} is built on {base}, and this Offworld has {', '.join(installed)}. Its seeds would differ, so "
            "give it such a base and a new version."
        )
    found = re.fullmatch(f"({NAME})-v[0-9]+", world_id)
    if not found or found[1] == base.rpartition("-")[0]:
        raise UsageError(f"A variant's id is a name of its own and a version, such as mine-v1, not {world_id!r}.")
    if repeated := [name for name, count in Counter(kind_names).items() if count > 1]:
        raise UsageError(f"The catalogue already has a kind called {repeated[0]}. Rename yours.")
    return found[1]
