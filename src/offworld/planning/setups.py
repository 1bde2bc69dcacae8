"""What a player's name stands for."""

import hashlib
import zlib
from collections.abc import Mapping
from typing import Any

import msgspec

from offworld.journal.records import Header, SeatAssignment


def setup_of(assignment: SeatAssignment, header: Header) -> dict[str, Any]:
    """All that can change how the player plays, by the name that a user knows it by."""
    spec, kind = assignment.spec, assignment.kind
    setup = {
        "model": spec.model,
        "base_url": spec.base_url,
        "context_turns": spec.context_turns,
        "context policy": header.context_policy if kind.context_policy else None,
        "deadline": header.deadline if kind.is_outside else None,
    } | {f"settings.{name}": value for name, value in msgspec.json.decode(msgspec.json.encode(spec.settings)).items()}
    # Only if there is one, so that other players keep the fingerprints that their stored scores have.
    if spec.system_prompt:
        digest = hashlib.blake2b(spec.system_prompt.encode(), digest_size=6).hexdigest()
        setup["system_prompt"] = f"a text of {len(spec.system_prompt):,} characters (digest {digest})"
    return setup


def setups_of(header: Header) -> list[dict[str, Any]]:
    return [setup_of(assignment, header) for assignment in header.seats.values()]


def fingerprint(assignment: SeatAssignment, header: Header) -> str:
    """Tells setups apart without showing a setting, which may be a secret. A built-in player needs none."""
    if assignment.kind.is_built_in:
        return ""
    return f"{zlib.crc32(msgspec.json.encode(setup_of(assignment, header), order='sorted')):08x}"


def differences(was: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    def show(value: object) -> str:
        return "not set" if value is None else str(value)

    changed = [name for name in {**was, **now} if was.get(name) != now.get(name)]
    return "; ".join(f"{name} was {show(was.get(name))} and is now {show(now.get(name))}" for name in changed)
