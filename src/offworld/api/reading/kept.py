"""Keeps the verdicts on large runs, so that the same question about the same files is answered at once.

They are kept in the user's own cache folder and never beside a run, so nobody who hands over a run can supply one.
"""

import hashlib
import inspect
import os
import site
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast, get_type_hints

import msgspec

from offworld import core, worlds
from offworld.api.reading.loading import Results, each_once, log_notes
from offworld.core.files import PathLike, replacing
from offworld.planning.stamps import stamp_run
from offworld.reports.redaction import redacted_document

P = ParamSpec("P")
T = TypeVar("T")

# A smaller run is read in about the time that a command takes to start.
_FEWEST_FILES = 500
_MOST_KEPT = 64
_SUFFIX = ".verdict"
_DIGEST_BYTES = 32


class _Entry(msgspec.Struct, Generic[T]):
    answer: T
    notes: list[str]


def kept(judge: Callable[P, T]) -> Callable[P, T]:
    """For a function whose positional parameters are results or their paths, and whose others are plain values."""
    signature = inspect.signature(judge)

    @wraps(judge)
    def answer(*args: P.args, **kwargs: P.kwargs) -> T:
        bound = signature.bind(*args, **kwargs)
        paths = [each for each in bound.args if each is not None]
        question = _question(judge.__name__, paths, bound.kwargs)
        if question is None:
            return judge(*args, **kwargs)
        kind = cast(Any, _Entry)[get_type_hints(judge)["return"]]
        entry: _Entry[T] | None = _recall(question, kind)
        if entry:
            log_notes(entry.notes)
            return entry.answer
        given = each_once(paths)
        judged: Callable[..., T] = judge
        notes = [note for each in {id(each): each for each in given}.values() for note in each.notes]
        entry = _Entry(judged(*given, **bound.kwargs), notes)
        # A plug-in says which of its episodes may be paired, and its code has no stamp.
        is_built_in = {row.world for each in given for row in each.episodes} <= set(worlds.names())
        if is_built_in and question == _question(judge.__name__, paths, bound.kwargs):
            _keep(question, entry, kind)
        return entry.answer

    return answer


def forget_verdicts() -> None:
    with suppress(OSError):
        for file in _folder().glob(f"*{_SUFFIX}"):
            file.unlink(missing_ok=True)


def _question(name: str, paths: Sequence[Results | PathLike], terms: dict[str, Any]) -> bytes | None:
    """A hash of all that the answer rests on. None if it is not to be kept."""
    folders = [Path(each).expanduser() for each in paths if not isinstance(each, Results)]
    if len(folders) < len(paths) or not all(folder.is_dir() for folder in folders):
        return None
    stamps = list(map(stamp_run, folders))
    if sum(len(each.files) for each in stamps) < _FEWEST_FILES or not all(each.whole for each in stamps):
        return None
    if (code := _code_stamp()) is None:
        return None
    runs = [(str(folder), str(folder.resolve()), each.whole) for folder, each in zip(folders, stamps, strict=True)]
    return hashlib.sha256(ascii([name, sorted(terms.items()), runs, code]).encode()).digest()


def _code_stamp() -> list[object] | None:
    """Of Offworld's own files, and of the folders that its libraries are installed in.

    None if any has changed since Offworld was imported, for this process may then run older code than they hold.
    """
    own = (os.path.join(folder, name) for folder, _, names in os.walk(Path(core.__file__).parents[1]) for name in names)  # noqa: PTH118
    files = [*sorted(file for file in own if file.endswith(".py")), *filter(os.path.isdir, site.getsitepackages())]
    try:
        changed = [os.stat(file).st_ctime_ns for file in files]  # noqa: PTH116 (quicker, for many files)
    except OSError:
        return None
    return [sys.version, files, changed] if max(changed) < core.IMPORTED_NS else None


def _folder() -> Path:
    """Raises `OSError` if the cache is `off`, or is not the user's alone."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "offworld")
    folder = Path(os.path.expanduser(os.environ.get("OFFWORLD_CACHE") or usual))  # noqa: PTH111 (it never raises)
    if not folder.is_absolute() or (folder.exists() and not _is_private(folder.stat())):
        raise PermissionError(folder)
    return folder


def _is_private(stat: os.stat_result) -> bool:
    return stat.st_uid == os.geteuid() and not stat.st_mode & 0o077


def _file(question: bytes) -> Path:
    """Its name does not give the hash away that its checksum begins from."""
    return _folder() / f"{hashlib.sha256(question).hexdigest()}{_SUFFIX}"


def _recall(question: bytes, kind: Any) -> Any:
    with suppress(OSError, ValueError, RecursionError):
        stored = _file(question).read_bytes()
        checksum, body = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        if checksum == hashlib.sha256(question + body).digest():
            return msgspec.msgpack.decode(body, type=kind)
    return None


def _keep(question: bytes, entry: _Entry[Any], kind: Any) -> None:
    """Only what could be published, and what reads back the same. A cache that cannot be written is no fault."""
    with suppress(OSError, ValueError, OverflowError):
        body, plain = msgspec.msgpack.encode(entry), msgspec.json.encode(entry)
        again = msgspec.msgpack.decode(body, type=kind)
        if again != entry or any(msgspec.json.encode(each) != plain for each in (again, redacted_document(entry))):
            return
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        with replacing(_file(question), private=True) as draft:
            draft.write_bytes(hashlib.sha256(question + body).digest() + body)
        for old in sorted(_folder().glob(f"*{_SUFFIX}"), key=lambda file: file.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink(missing_ok=True)
