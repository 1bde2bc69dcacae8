"""Journal files: JSON Lines, appended to by one process, with a checksum that chains the lines."""

import fcntl
import hashlib
import os
import time
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import msgspec
from filelock import lock_descriptor

from offworld.core.errors import JournalError
from offworld.journal.records import FORMAT, Header, Record, Result

_encode = msgspec.json.Encoder().encode
_decode_object = msgspec.json.Decoder(dict[str, Any]).decode
_decode_record = msgspec.json.Decoder(Record).decode
_HEADER_START = b'{"type":"header","format":%d,' % FORMAT
# A header however it is spaced, or as much of one as a writer that was killed may have left.
_OPENING = b'{"type":"header"'
_OPENING_BYTES = 256
_TAIL_BYTES = 8192
# Enough of the last line to hold its checksum.
_ENDING_BYTES = 256
_LOCK_TRIES, _LOCK_PAUSE_SECONDS = 1000, 0.002


class NoJournal(JournalError):
    """The file does not begin as a journal does."""


class Damaged(JournalError):
    """A line is not as it was written. `sound` holds the lines before it."""

    def __init__(self, path: Path, place: str, sound: list[Record]) -> None:
        super().__init__(path, place, sound)
        self.path, self.place, self.sound = path, place, sound

    def __str__(self) -> str:
        return f"{self.path}, {self.place}."


class Contents(NamedTuple):
    """A journal's whole lines, the last one's checksum, and their length in bytes."""

    records: list[Record]
    checksum: str
    length: int


class Journal:
    """A journal that is open for appending, and locked until it is closed."""

    def __init__(self, path: Path, file: BinaryIO, checksum: str) -> None:
        self.path = path
        self._file = file
        self._checksum = checksum
        self._failure: JournalError | None = None

    def append(self, record: Record) -> None:
        """Returns once the operating system has the line, so killing this process cannot lose it."""
        if self._failure:
            # Writing on would bury a torn line in the middle of the file.
            raise self._failure
        body = _encode(record)
        self._checksum = _chain(self._checksum, body)
        unwritten = b'%b,"sum":"%b"}\n' % (body[:-1], self._checksum.encode())
        try:
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
        except OSError as error:
            self._failure = JournalError(f"Cannot write {self.path}: {error.strerror}.")
            raise self._failure from error


class Reader:
    """Reads a journal that may still be growing, each line once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read = Contents([], "", 0)
        self._lines = 0
        self._ending = b""

    @property
    def checksum(self) -> str:
        """That of the last line read, which rests on all before it."""
        return self._read.checksum

    def further(self) -> list[Record] | None:
        """The whole lines that are new, checked. None if the file no longer goes on from what was read."""
        with _open(self._path, "rb") as file:
            file.seek(_seek_header(self._path, file) + self._read.length - len(self._ending))
            if file.read(len(self._ending)) != self._ending:
                return None
            data = file.read()
        records, checksum, length = _parse(self._path, data, self._read, self._lines)
        self._lines += data.count(b"\n", 0, length)
        self._ending = (self._ending + data[:length][-_ENDING_BYTES:])[-_ENDING_BYTES:]
        self._read = Contents(records[-1:] or self._read.records, checksum, self._read.length + length)
        return records


@contextmanager
def open_journal(path: Path, header: Header) -> Iterator[tuple[Journal, list[Record]]]:
    """Opens the journal, or starts it with `header`, and gives its records. A torn last line is dropped."""
    with _open(path, "a+b", buffering=0) as file:
        if not _lock(file):
            raise JournalError(f"Another process is writing {path}. Wait for it to end.")
        start = _seek_header(path, file)
        data = file.read()
        records, checksum, length = _parse(path, data)
        if length < len(data):
            file.truncate(start + length)
        elif data and not data.endswith(b"\n"):
            file.write(b"\n")
        journal = Journal(path, file, checksum)
        if not records:
            journal.append(header)
        yield journal, records or [header]


def discard(path: Path) -> None:
    """Removes a journal, unless a process is writing it."""
    with _open(path, "rb") as file:
        if _lock(file):
            path.unlink()


def is_being_written(path: Path) -> bool:
    """Whether any process has the journal open for appending. If none has, its episode is not being played."""
    try:
        with path.open("rb") as file:
            return _has_writer(file)
    except OSError:
        return False


def _has_writer(file: BinaryIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    fcntl.flock(file, fcntl.LOCK_UN)
    return False


def _lock(file: BinaryIO) -> bool:
    """False if the journal has a writer. One who only asks that holds it for a moment, and is waited for."""
    for _ in range(_LOCK_TRIES):
        if lock_descriptor(file.fileno(), blocking=False):
            return True
        if _has_writer(file):
            break
        time.sleep(_LOCK_PAUSE_SECONDS)
    return False


def read_journal(path: Path) -> list[Record]:
    """Every whole line, checked. The first is a header, unless the list is empty."""
    with _open(path, "rb") as file:
        _seek_header(path, file)
        return _parse(path, file.read()).records


def read_header(path: Path) -> Header:
    """The checked first line, without reading the rest."""
    with _open(path, "rb") as file:
        _seek_header(path, file)
        records = _parse(path, file.readline()).records
    header = records[0] if records else None
    if not isinstance(header, Header):
        raise JournalError(f"{path} has no header.")
    return header


def read_ends(path: Path) -> tuple[Header, Result] | None:
    """The checked header and result of a finished journal, without reading what lies between.

    None if they are not both there and sound, in which case `read_journal` tells why.
    """
    with _open(path, "rb") as file:
        _seek_header(path, file)
        first = file.readline()
        size = file.seek(0, os.SEEK_END)
        reach = _TAIL_BYTES
        while True:
            file.seek(max(0, size - reach))
            tail = file.read().rstrip().rsplit(b"\n", 2)
            if len(tail) == 3 or reach >= size:
                break
            reach *= 8
    try:
        header, _ = _check(first, "")
        result, _ = _check(tail[-1], str(_decode_object(tail[-2])["sum"]))
    except (ValueError, LookupError, RecursionError, JournalError):
        return None
    return (header, result) if isinstance(header, Header) and isinstance(result, Result) else None


def _open(path: Path, mode: str, buffering: int = -1) -> BinaryIO:
    try:
        return cast(BinaryIO, path.open(mode, buffering))
    except OSError as error:
        raise JournalError(f"Cannot open {path}: {error.strerror}.") from error


def _seek_header(path: Path, file: BinaryIO) -> int:
    """Goes past any byte order mark. Another kind of file is refused unread, so it is never taken for a torn line."""
    file.seek(0)
    opening = file.read(_OPENING_BYTES)
    start = file.seek(len(BOM_UTF8) if opening.startswith(BOM_UTF8) else 0)
    if not _OPENING.startswith(b"".join(opening[start:].split())[: len(_OPENING)]):
        raise NoJournal(f"{path}, line 1: not a journal's header in UTF-8.")
    return start


def _chain(previous: str, body: bytes) -> str:
    return hashlib.blake2b(previous.encode() + body, digest_size=4).hexdigest()


def _check(line: bytes, previous: str) -> tuple[Record, str]:
    """The checksum covers the line's JSON value, so line endings and spacing do not matter."""
    start, _, end = line.rstrip().rpartition(b',"sum":"')
    body = start + b"}"
    checksum = _chain(previous, body)
    # A line that is still as it was written need not be parsed and encoded again, which would double a report's time.
    if end != b'%b"}' % checksum.encode() or (not previous and not body.startswith(_HEADER_START)):
        body, checksum = _rewritten(_decode_object(line), previous)
    try:
        return _decode_record(body), checksum
    except msgspec.ValidationError as error:
        raise JournalError(f"not a journal line: {error}") from None


def _rewritten(fields: dict[str, Any], previous: str) -> tuple[bytes, str]:
    if fields.get("type") == "header" and fields.get("format") != FORMAT:
        raise JournalError(f"the journal has format {fields.get('format')!r}, and this Offworld reads format {FORMAT}")
    stated = fields.pop("sum", None)
    body = _encode(fields)
    if stated != _chain(previous, body):
        raise JournalError("the checksum does not match, so this line was edited or the one before it was removed")
    return body, stated


def _parse(path: Path, data: bytes, before: Contents | None = None, lines_before: int = 0) -> Contents:
    """`data` is the start of a journal, or else what follows `before`."""
    records: list[Record] = []
    checksum, length = before.checksum if before else "", 0
    last = before.records[-1] if before and before.records else None
    for number, line in enumerate(data.splitlines(keepends=True), lines_before + 1):
        if not line.isspace():
            try:
                record, checksum = _check(line, checksum)
            except (ValueError, RecursionError):
                if line.endswith((b"\n", b"\r")):
                    raise Damaged(path, f"line {number}: not a JSON object", records) from None
                break
            except JournalError as error:
                raise Damaged(path, f"line {number}: {error}", records) from None
            if isinstance(record, Header) == (last is not None) or isinstance(last, Result):
                raise Damaged(path, f"line {number}: a journal has one header, first, and ends at its result", records)
            records.append(last := record)
        length += len(line)
    return Contents(records, checksum, length)
