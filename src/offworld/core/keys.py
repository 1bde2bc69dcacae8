"""The key that turns world numbers into seeds."""

import os

from offworld.core.errors import UsageError
from offworld.core.streams import PUBLIC, Key

VARIABLE = "OFFWORLD_KEY"


def current_key() -> Key:
    secret = os.environ.get(VARIABLE)
    if secret is None:
        return Key()
    if not secret.strip():
        # Most likely an unset shell variable. Playing public worlds as if they were private would go unnoticed.
        raise UsageError(f"{VARIABLE} is empty. Give it a secret for private seeds, or unset it for the public ones.")
    return Key(os.fsencode(secret.strip()))


def key_for(fingerprint: str) -> Key:
    """The key of an episode that recorded this fingerprint."""
    key = Key() if fingerprint == PUBLIC else current_key()
    if key.fingerprint != fingerprint:
        raise UsageError(f"This run uses the private key {fingerprint}. Set {VARIABLE} to that key.")
    return key
