"""A file in the shared folder that a run keeps locked for as long as its workers may play.

The lock goes with the run's process, however that ends. A worker that finds it held also knows that it sees the
run's folder, and that locks there hold between the two machines.
"""

import secrets
import shutil
from pathlib import Path
from typing import BinaryIO

from filelock import lock_descriptor, unlock_descriptor

from offworld.core.errors import UsageError
from offworld.planning.folder import writing
from offworld.planning.layout import CLUSTER


class Lease:
    def __init__(self, folder: Path) -> None:
        """The caller has taken the folder."""
        self.path = folder.absolute() / CLUSTER / secrets.token_hex(8)
        with writing(folder):
            self.path.parent.mkdir(exist_ok=True)
            self._file = self.path.open("ab")
            lock_descriptor(self._file.fileno())

    def end(self) -> None:
        self._file.close()

    def remove(self) -> None:
        self.end()
        # A network file system keeps a file for as long as a worker has it open.
        shutil.rmtree(self.path.parent, ignore_errors=True)


def batch_lock(lease: Path, number: int) -> Path:
    """Held while the batch is played, since Dask starts a task again when it merely loses sight of a worker."""
    return lease.with_suffix(f".{number}")


def open_lease(path: Path) -> BinaryIO:
    """A worker's view of a lease that is held."""
    folder = path.parents[1]
    try:
        file = path.open("r+b")
    except OSError as error:
        raise UsageError(
            f"It cannot see or write the run's folder {folder}: {error.strerror}.\n"
            "Give an --out folder that every worker has at the same path."
        ) from None
    if not is_held(file):
        file.close()
        raise UsageError(
            f"File locks in {folder} do not reach it, so two workers could write one journal.\n"
            "Use a file system that shares locks, such as NFS 4."
        )
    return file


def is_held(lease: BinaryIO) -> bool:
    if not lock_descriptor(lease.fileno(), blocking=False):
        return True
    unlock_descriptor(lease.fileno())
    return False
