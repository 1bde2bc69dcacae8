"""Who may sit where. A seat's token is kept only as a hash."""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from offworld.core.errors import Fault
from offworld.planning.folder import writing
from offworld.planning.layout import EPISODES, SERVER
from offworld.players.invitation import write_private


class Ticket(NamedTuple):
    """The one seat that a token is good for. `journal` is a file name."""

    journal: str
    seat: str


def new_token() -> str:
    # The prefix keeps a token from ever starting with a dash, which a command would take for a flag.
    return "ow_" + secrets.token_urlsafe(32)


def derived_token(token: str, purpose: str) -> str:
    """The same each time, so that it need not be kept. It does not reveal the token that it comes from."""
    digest = hmac.digest(token.encode(), purpose.encode(), "sha256")
    return "ow_" + base64.urlsafe_b64encode(digest).decode().rstrip("=")


class Tickets:
    """A lasting ticket is a file named by its token's hash, so it outlives the server and takes none of its memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / SERVER / "tickets"
        self._episodes = folder / EPISODES
        self._passing: dict[str, Ticket] = {}

    def issue(self, ticket: Ticket, lasting: bool, token: str | None = None) -> str:
        token = token or new_token()
        if lasting:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                write_private(self._folder / token_hash(token), msgspec.json.encode(ticket).decode())
            except OSError as error:
                raise Fault(f"Cannot write to {self._folder}: {error.strerror}.") from None
        else:
            self._passing[token_hash(token)] = ticket
        return token

    def revoke(self, token: str) -> None:
        """For a token that is not lasting."""
        del self._passing[token_hash(token)]

    def revoke_lasting(self, ticket: Ticket) -> None:
        self._revoke_where(lambda each: each == ticket)

    def revoke_table(self, journal: str) -> None:
        self._revoke_where(lambda each: each.journal == journal)

    def revoke_orphans(self) -> None:
        """A journal that was deleted or emptied is begun again under the same name, where its tokens would be good."""
        self._revoke_where(lambda each: _is_gone(self._episodes / each.journal))

    def find(self, token: str) -> Ticket | None:
        name = token_hash(token)
        return self._passing.get(name) or _read(self._folder / name)

    def lasting(self) -> dict[Path, Ticket]:
        return {path: ticket for path in self._folder.glob("[!.]*") if (ticket := _read(path))}

    def _revoke_where(self, matches: Callable[[Ticket], bool]) -> None:
        with writing(self._folder):
            for path, ticket in self.lasting().items():
                if matches(ticket):
                    path.unlink(missing_ok=True)


def _is_gone(journal: Path) -> bool:
    """A journal that is only damaged may yet be mended, and keeps its tokens."""
    try:
        with journal.open("rb") as file:
            return not file.readline().endswith(b"\n")
    except OSError as error:
        return isinstance(error, FileNotFoundError)


def _read(path: Path) -> Ticket | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Ticket)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
