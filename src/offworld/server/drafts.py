"""What a person has written and not yet sent. It is kept apart from the journal, and only that seat can read it."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from offworld.core.errors import Refusal
from offworld.planning.folder import writing
from offworld.planning.layout import SERVER, read_stored, run_folder
from offworld.players.invitation import write_private

MAX_DRAFT_BYTES = 200_000


class Call(msgspec.Struct):
    tool: str
    arguments: Any = None


class Kept(msgspec.Struct):
    """The page gives the `values` their names. `revision` counts changes, so that it can tell another browser's."""

    revision: int = 0
    values: dict[str, Any] = {}


class Drafts:
    def __init__(self, journal: Path, seat: str) -> None:
        self._file = run_folder(journal.parent) / SERVER / "drafts" / f"{journal.stem}-{seat}.json"

    @cached_property
    def kept(self) -> Kept:
        return read_stored(self._file, Kept, "", None) or Kept()

    def change(self, changes: dict[str, Any]) -> None:
        """A value of None is forgotten. Raises `Refusal` or `UsageError`, and then changes nothing."""
        values = {name: value for name, value in (self.kept.values | changes).items() if value is not None}
        changed = Kept(self.kept.revision + 1, values)
        encoded = msgspec.json.encode(changed)
        if len(encoded) > MAX_DRAFT_BYTES:
            raise Refusal(f"Your drafts are over {MAX_DRAFT_BYTES:,} bytes in all. Shorten them, or hand some in.")
        with writing(self._file.parent):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_private(self._file, encoded.decode())
        self.kept = changed

    def ready_for(self, move: str) -> Call | None:
        """The call that the page has left for this move, in case its deadline comes."""
        with suppress(msgspec.ValidationError):
            return msgspec.convert(self.kept.values.get("ready", {}), dict[str, Call]).get(move)
        return None

    def discard(self) -> None:
        self.kept = Kept()
        with suppress(OSError):
            self._file.unlink()
