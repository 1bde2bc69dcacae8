"""Who may sit where. A seat's token is kept only as a hash."""

import hashlib
import secrets
from pathlib import Path
from typing import NamedTuple

import msgspec

from offworld.players.invitation import write_private
from offworld.runs.layout import SERVER


class Ticket(NamedTuple):
    """The one seat that a token is good for. `journal` is a file name."""

    journal: str
    seat: str


def new_token() -> str:
    # The prefix keeps a token from ever starting with a dash, which a command would take for a flag.
    return "ow_" + secrets.token_urlsafe(32)


class Tickets:
    """A lasting ticket is a file named by its token's hash, so it outlives the server and takes none of its memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / SERVER / "tickets"
        self._passing: dict[str, Ticket] = {}

    def issue(self, ticket: Ticket, lasting: bool) -> str:
        token = new_token()
        if lasting:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_private(self._folder / _hash(token), msgspec.json.encode(ticket).decode())
        else:
            self._passing[_hash(token)] = ticket
        return token

    def revoke(self, token: str) -> None:
        """For a token that is not lasting."""
        del self._passing[_hash(token)]

    def find(self, token: str) -> Ticket | None:
        name = _hash(token)
        try:
            return self._passing.get(name) or msgspec.json.decode((self._folder / name).read_bytes(), type=Ticket)
        except (FileNotFoundError, msgspec.DecodeError):
            return None


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
