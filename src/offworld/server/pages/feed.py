"""The frames and notes of a watched episode, kept between polls so that a poll costs only what is new."""

import threading
from pathlib import Path
from typing import Any

import msgspec

from offworld.journal.file import Reader, is_being_written
from offworld.journal.playback import Viewer
from offworld.server.pages.progress import halt_sentence


class Feed:
    """One journal through one seat's eyes, or the operator's. All who watch it share the one replay."""

    def __init__(self, path: Path, seat: str | None) -> None:
        self._path, self._seat = path, seat
        self._lock = threading.Lock()
        self._rewind()

    def since(self, version: str) -> dict[str, Any] | None:
        """What a page that has `version` lacks, or None. `whole` says that the page must drop what it has."""
        with self._lock:
            # Before reading, so that a match which ends meanwhile is not taken for a stopped one.
            is_playing = is_being_written(self._path)
            try:
                viewer = self._catch_up()
            except BaseException:
                # The episode may have taken in half of a line.
                self._rewind()
                raise
            latest = f"{viewer.lines}-{self._reader.checksum}-{is_playing:d}"
            self._counts[latest] = len(self._frames), len(self._notes)
            if version == latest:
                return None
            frames, notes = self._counts.get(version, (0, 0))
            return {
                "whole": version not in self._counts,
                "frames": self._frames[frames:],
                "notes": self._notes[notes:],
                "waiting": viewer.waiting if is_playing and not viewer.fault else [],
                "halt": _halt(viewer, is_playing),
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
        return viewer


def _halt(viewer: Viewer, is_playing: bool) -> str | None:
    line = viewer.fault
    fault = f"{viewer.state.header.seats[line.seat].player}: {line.message}" if line else None
    return halt_sentence(fault, not (is_playing or viewer.result))


def _encoded(value: object) -> msgspec.Raw:
    """It takes a fraction of the value's memory, and is not encoded again for each page."""
    return msgspec.Raw(msgspec.json.encode(value))
