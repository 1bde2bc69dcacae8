"""Rules files drawn at random, mostly at their limits."""

from collections.abc import Mapping

from msgspec import Struct, structs

from offworld.core.errors import UsageError
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.rules.limits import further_keys, is_fixed, range_of, replaced_keys
from offworld.worlds.castle.rules.standard import STANDARD


def leaves(value, key=""):
    """Every key that a file may set, with its standard value."""
    if is_fixed(key) or value is None or (value == {} and not further_keys(key)):
        return
    if not isinstance(value, Struct | Mapping):
        yield key, value
        return
    table = structs.asdict(value) if isinstance(value, Struct) else dict.fromkeys(further_keys(key), 0) | value
    for name, inner in table.items():
        yield from leaves(inner, f"{key}.{name}".lstrip("."))


def draw(stream, key, standard):
    if key == "staffing":
        return stream.shuffled(standard)
    if isinstance(standard, tuple):
        return sorted(draw(stream, key, each) for each in standard)
    low, high = range_of(key)
    return stream.choice((low, low, high, stream.between(low, high), max(low, min(high, standard + 1))))


def drawn_changes(stream, rules=STANDARD):
    """Up to a third of all keys, mostly at their limits. Each is kept if the file is still accepted."""
    lines = []
    keys = [(key, standard) for key, standard in leaves(rules) if key not in replaced_keys(rules)]
    for key, standard in stream.shuffled(keys)[: stream.choice((5, 25, 100))]:
        lines.append(f"{key} = {draw(stream, key, standard)}")
        if key.startswith(("scenarios", "terrain", "damage")):
            try:
                change_rules(rules, ", ".join(lines))
            except UsageError:
                lines.pop()
    return ", ".join(lines)
