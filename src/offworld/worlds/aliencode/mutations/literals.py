"""Changes to literals. Each is one-to-one, so that every value can still be written."""

from collections.abc import Callable
from typing import Any

from offworld.worlds.aliencode.mutations.kinds import kind, plus, shifted
from offworld.worlds.aliencode.rules import Change

_MASKS = (3, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 19, 21, 22, 25, 26, 27, 29)
_SHIFTS = (-9, -7, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13)
_IN_BODIES = "Inside the body of a CRAFT, and only there,"
_REVERSE = 'SET turned AS ""\nSWEEP letter IN v:\n    SET turned AS FUSE(letter, turned)\nDELIVER turned'

_Turn = Callable[[Any], Any]


def _anywhere(target: str, description: str, read: _Turn, meaning: str, spell: _Turn | None = None) -> Change:
    """Without `spell`, the change undoes itself."""
    write = spell or read
    return Change(target, description, lambda v, inside: read(v), meaning, spell=lambda v, inside: write(v))


def _in_bodies(target: str, does: str, read: _Turn, meaning: str, spell: _Turn | None = None) -> Change:
    write = spell or read
    return Change(
        target,
        f"{_IN_BODIES} {does}.",
        lambda v, inside: read(v) if inside else v,
        f"UPON NEGATE(inside):\n    DELIVER v\n{meaning}",
        spell=lambda v, inside: write(v) if inside else v,
    )


def _xor(mask: int) -> str:
    bits = ", ".join(str(1 << place) for place in range(mask.bit_length()) if mask >> place & 1)
    return (
        f"SWEEP bit IN STRAND({bits}):\n"
        "    UPON RESIDUE(HALVE(v, bit), 2):\n        SET v AS WEAVE(v, bit)\n"
        "    DEFAULT:\n        SET v AS SHATTER(v, bit)\n"
        "DELIVER v"
    )


@kind(_MASKS)
def integers_xored(mask: int) -> Change:
    description = f"An integer literal v stands for v XOR {mask} (in two's complement if v is negative)."
    return _anywhere("INTEGER", description, lambda v: v ^ mask, _xor(mask))


@kind(_SHIFTS)
def integers_shifted(by: int) -> Change:
    description = f"An integer literal v stands for {plus('v', by)}."
    return _anywhere("INTEGER", description, lambda v: v + by, f"DELIVER {shifted('v', by)}", lambda v: v - by)


@kind((0, 1, 5, 9, 10, 12), reserved=True)
def integers_mirrored(total: int) -> Change:
    description = f"An integer literal v stands for {total} - v."
    return _anywhere("INTEGER", description, lambda v: total - v, f"DELIVER WEAVE({total}, v)")


@kind((-6, -4, -2, 2, 4, 6))
def odd_integers_shifted(by: int) -> Change:
    return _anywhere(
        "INTEGER",
        f"An odd integer literal v stands for {plus('v', by)}. An even one stands for itself.",
        lambda v: v + by * (v % 2),
        f"DELIVER SHATTER(v, PARE({by}, RESIDUE(v, 2)))",
        lambda v: v - by * (v % 2),
    )


@kind((1, 2, 3, 5, 6, 7), reserved=True)
def large_integers_xored(mask: int) -> Change:
    return _anywhere(
        "INTEGER",
        f"An integer literal v of 8 or more stands for v XOR {mask}. A smaller one stands for itself.",
        lambda v: v ^ mask if v >= 8 else v,
        f"UPON UNDER(v, 8):\n    DELIVER v\n{_xor(mask)}",
    )


@kind((-3, -2, -1, 1, 2, 3, 4, 5))
def integers_shifted_in_bodies(by: int) -> Change:
    does = f"an integer literal v stands for {plus('v', by)}"
    return _in_bodies("INTEGER", does, lambda v: v + by, f"DELIVER {shifted('v', by)}", lambda v: v - by)


@kind((5, 9, 12, 27), (-2, 1, 3, 4))
def integers_by_two_rules(mask: int, by: int) -> Change:
    return Change(
        "INTEGER",
        f"An integer literal v stands for {plus('v', by)} inside the body of a CRAFT, "
        f"and elsewhere for v XOR {mask} (in two's complement if v is negative).",
        lambda v, inside: v + by if inside else v ^ mask,
        f"UPON inside:\n    DELIVER {shifted('v', by)}\n{_xor(mask)}",
        spell=lambda v, inside: v - by if inside else v ^ mask,
    )


# Powers of two and their sums keep the arithmetic exact.
@kind((0.25, 0.5, 2, 4, 8, -1, -2))
def floats_scaled(factor: float) -> Change:
    description = f"A float literal v stands for v * {factor}."
    return _anywhere("FLOAT", description, lambda v: v * factor, f"DELIVER PARE(v, {factor})", lambda v: v / factor)


@kind((-2, -1, 1, 2, 3), reserved=True)
def floats_shifted(by: int) -> Change:
    description = f"A float literal v stands for {plus('v', by)}."
    return _anywhere("FLOAT", description, lambda v: v + by, f"DELIVER {shifted('v', by)}", lambda v: v - by)


@kind()
def strings_reversed() -> Change:
    return _anywhere("STRING", "A string literal stands for its text backwards.", lambda v: v[::-1], _REVERSE)


@kind((1, 2, -1, -2))
def strings_rotated(by: int) -> Change:
    end, other = ("first", "end") if by > 0 else ("last", "front")
    moved = f"{end} character moves" if abs(by) == 1 else f"{end} {abs(by)} characters move"
    return _anywhere(
        "STRING",
        f"In a string literal, the {moved} to the {other}.",
        lambda v: v[by:] + v[:by],
        f"DELIVER FUSE(CARVE(v, {by}, GAUGE(v)), CARVE(v, 0, {by}))",
        lambda v: v[-by:] + v[:-by],
    )


@kind(reserved=True)
def string_ends_swapped() -> Change:
    return _anywhere(
        "STRING",
        "In a string literal, the first and last characters change places.",
        lambda v: v[-1] + v[1:-1] + v[0] if len(v) > 1 else v,
        "UPON UNDER(GAUGE(v), 2):\n    DELIVER v\nDELIVER FUSE(PLUCK(v, -1), CARVE(v, 1, -1), PLUCK(v, 0))",
    )


@kind((3, 4))
def long_strings_reversed(length: int) -> Change:
    return _anywhere(
        "STRING",
        f"A string literal of more than {length} characters stands for its text backwards.",
        lambda v: v[::-1] if len(v) > length else v,
        f"UPON BENEATH(GAUGE(v), {length}):\n    DELIVER v\n{_REVERSE}",
    )


@kind()
def strings_reversed_in_bodies() -> Change:
    return _in_bodies("STRING", "a string literal stands for its text backwards", lambda v: v[::-1], _REVERSE)


@kind()
def truth_swapped() -> Change:
    return _anywhere("TRUTH", "YES stands for False and NO for True.", lambda v: not v, "DELIVER NEGATE(v)")


@kind(reserved=True)
def truth_swapped_in_bodies() -> Change:
    return _in_bodies("TRUTH", "YES stands for False and NO for True", lambda v: not v, "DELIVER NEGATE(v)")
