"""World numbers as users type them."""

import re

from offworld.core.errors import UsageError

MAX_SEEDS = 100_000

_RANGE = re.compile(r"([0-9]{1,15})(?:\s*[-\N{EN DASH}]\s*([0-9]{1,15}))?")


def parse_seeds(text: str) -> list[int]:
    """Reads `7`, `1-20`, `1,5,9` or a mix of them. A number that is named twice is played once."""
    seeds: dict[int, None] = {}
    for part in text.strip().removesuffix(",").split(","):
        found = _RANGE.fullmatch(part.strip())
        if not found:
            raise UsageError(f"Cannot read the seeds {text[:60]!r}. Give whole numbers, such as 7, 1-20 or 1,5,9.")
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise UsageError(f"The seed range {part.strip()} runs backwards. Write {last}-{first}.")
        if len(seeds) + last - first >= MAX_SEEDS:
            raise UsageError(f"The seeds {text[:60]!r} name too many worlds. The limit is {MAX_SEEDS:,}.")
        seeds.update(dict.fromkeys(range(first, last + 1)))
    return list(seeds)
