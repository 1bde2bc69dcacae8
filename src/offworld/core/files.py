"""Writes a file whole or not at all."""

import errno
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

PathLike = str | os.PathLike[str]

_OWNER_ONLY = 0o600
_ANYONE = 0o666
_STANDARD_OUTPUTS = (1, 2)


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Gives an empty draft, which takes the place of `path` in one step unless there is an error.

    A link is followed, a replaced file keeps its mode, and a pipe or a device is sent the finished draft. A `private`
    file is for its owner alone from its first byte on, and replaces whatever has its name. Raises `OSError`.
    """
    old = None
    if not private:
        with suppress(FileNotFoundError):
            old = path.stat()
    if old is not None:
        output = _standard_output(old)
        if output is not None or not stat.S_ISREG(old.st_mode):
            with path.open("wb") if output is None else os.fdopen(os.dup(output), "wb") as out, _sending(out) as draft:
                yield draft
            return
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    target = path if private else path.resolve()
    draft = target.with_name(f".offworld-{secrets.token_hex(8)}.tmp")
    draft.touch(_OWNER_ONLY if private or old else _ANYONE, exist_ok=False)
    try:
        yield draft
        with draft.open("r+b") as written:
            # Some file systems report a full disk only now, and after a crash the name must not lead to an empty file.
            os.fsync(written.fileno())
        if old is not None:
            with suppress(OSError):
                os.chown(draft, -1, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _standard_output(file: os.stat_result) -> int | None:
    """After `>> log`, /dev/stdout leads to a plain file, which is to be added to and not replaced."""
    for descriptor in _STANDARD_OUTPUTS:
        with suppress(OSError):
            if os.path.samestat(file, os.fstat(descriptor)):
                return descriptor
    return None


@contextmanager
def _sending(out: IO[bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft")
        draft.touch()
        yield draft
        with draft.open("rb") as written:
            shutil.copyfileobj(written, out)
