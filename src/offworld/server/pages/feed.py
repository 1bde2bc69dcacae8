"""The frames and notes of a watched episode, kept between polls so that a poll costs only what is new."""

import threading
from pathlib import Path
from typing import Any

import msgspec

from offworld.journal.file import Reader
from offworld.journal.playback import Viewer


class Feed:
    """One journal through one seat's eyes, or the operator's. All who watch it share the one replay."""

    def __init__(self, path: Path, seat: str | None) -> None:
        self._path, self._seat = path, seat
        self._lock = threading.Lock()
        self._rewind()

    def since(self, version: str) -> dict[str, Any] | None:
        """What a page that has `version` lacks, or None. `whole` says that the page must drop what it has."""
        with self._lock:
            try:
                viewer = self._catch_up()
            except BaseException:
                # The episode may have taken in half of a line.
                self._rewind()
                raise
            latest = self._version(viewer)
            if version == latest:
                return None
            frames, notes = self._counts.get(version, (0, 0))
            return {
                "whole": version not in self._counts,
                "frames": self._frames[frames:],
                "notes": self._notes[notes:],
                "waiting": viewer.waiting,
                "finished": viewer.result is not None,
                "version": latest,
            }

    def _rewind(self) -> None:
        self._reader = Reader(self._path)
        self._viewer: Viewer | None = None
        self._frames: list[msgspec.Raw] = []
        self._notes: list[msgspec.Raw] = []
        # How many frames and notes there were at each version that a page was given.
        self._counts: dict[str, tuple[int, int]] = {}

    def _catch_up(self) -> Viewer:
        while (records := self._reader.further()) is None:
            self._rewind()
        viewer = self._viewer = self._viewer or Viewer(self._path, records, self._seat)
        for record in records:
            frames, notes = viewer.show([record])
            self._frames += map(_encoded, frames)
            self._notes += map(_encoded, notes)
        self._counts[self._version(viewer)] = len(self._frames), len(self._notes)
        return viewer

    def _version(self, viewer: Viewer) -> str:
        return f"{viewer.lines}-{self._reader.checksum}"


def _encoded(value: object) -> msgspec.Raw:
    """It takes a fraction of the value's memory, and is not encoded again for each page."""
    return msgspec.Raw(msgspec.json.encode(value))
