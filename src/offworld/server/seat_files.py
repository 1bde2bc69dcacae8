"""The files that hold a seat's token in the clear. They exist only while a server waits for that seat."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import msgspec

from offworld.core.errors import UsageError
from offworld.planning.layout import SERVER
from offworld.players.invitation import FILE_NAMES, Invitation, write_private

Files = dict[str, Path]

_PREFIX = "offworld-"


class _Note(msgspec.Struct):
    """`owner` is the inode of the folder of notes, which tells a moved run from a copy of one."""

    folder: str
    owner: int


class SeatFiles:
    """Each seat has a temporary folder, which leads neither to the run nor to a rival's token.

    The run's folder notes where it is, so that the server finds what another process wrote, even after a kill.
    """

    def __init__(self, run_folder: Path) -> None:
        self._notes = run_folder / SERVER / "seats"

    def write(self, table: str, invitation: Invitation) -> Files:
        """A person has only a link. Raises `UsageError`."""
        if invitation.human:
            return {}
        try:
            self._notes.mkdir(exist_ok=True)
            folder = self._folder(table, invitation.seat) or Path(mkdtemp(prefix=f"{_PREFIX}{invitation.seat}-"))
            note = _Note(str(folder), self._notes.stat().st_ino)
            write_private(self._note(table, invitation.seat), msgspec.json.encode(note).decode())
            return invitation.write(folder)
        except OSError as error:
            raise UsageError(f"Cannot write the files of seat {invitation.seat}: {error.strerror}.") from None

    def is_cleared(self, table: str, seat: str) -> bool:
        folder = self._folder(table, seat)
        return folder is not None and not (folder / FILE_NAMES["mcp_config"]).exists()

    def seats(self) -> list[tuple[str, str]]:
        """Each table and seat that was given a folder."""
        names = (note.name.partition("-") for note in self._notes.glob("[!.]*"))
        return [(table, seat) for table, _, seat in names]

    def clear(self, table: str, seat: str) -> None:
        """The empty folder stays, so that no other user can take a name that the seat's commands still hold."""
        if folder := self._folder(table, seat):
            for name in FILE_NAMES.values():
                with suppress(OSError):
                    (folder / name).unlink()

    def remove(self, table: str, seat: str) -> None:
        self.clear(table, seat)
        if folder := self._folder(table, seat):
            with suppress(OSError):
                folder.rmdir()
        with suppress(OSError):
            self._note(table, seat).unlink()

    def _note(self, table: str, seat: str) -> Path:
        return self._notes / f"{table}-{seat}"

    def _folder(self, table: str, seat: str) -> Path | None:
        """A run's folder may come from anyone, so its note counts only if it names a folder that `write` made."""
        try:
            note = msgspec.json.decode(self._note(table, seat).read_bytes(), type=_Note)
            folder = Path(note.folder)
            found = folder.lstat()
            is_own = note.owner == self._notes.stat().st_ino and found.st_uid == os.getuid()
        except (OSError, ValueError):
            return None
        return folder if is_own and stat.S_ISDIR(found.st_mode) and folder.name.startswith(_PREFIX) else None
