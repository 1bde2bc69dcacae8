"""Progress on standard error: a bar at a terminal, and a line now and then in a log."""

import threading
from collections.abc import Callable
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from offworld.analysis.wording import counted
from offworld.cli.messages import say
from offworld.core.errors import UsageError

_REFRESH_SECONDS = 0.2
_LOG_SECONDS = 30.0


class ProgressDisplay:
    """`read` gives the episodes finished, the model requests answered and the dollars spent."""

    def __init__(self, total: int, read: Callable[[], tuple[int, int, float]]) -> None:
        self._total = total
        self._read = read
        self._console = Console(stderr=True)
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._draw if self._console.is_terminal else self._log, daemon=True)

    def __enter__(self) -> None:
        self._start = monotonic()
        self._thread.start()

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._ended.set()
        self._thread.join()
        if not isinstance(error, UsageError):
            say(f"{self._describe()}, in {monotonic() - self._start:,.1f} s.")

    def _describe(self) -> str:
        finished, requests, dollars = self._read()
        parts = [f"{finished:,} of {counted(self._total, 'episode')}"]
        if requests:
            parts.append(counted(requests, "request"))
        if dollars:
            parts.append(f"${dollars:,.2f}")
        return ", ".join(parts)

    def _draw(self) -> None:
        columns = BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
        with Progress(
            *columns, console=self._console, auto_refresh=False, transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(self._describe(), total=self._total)
            while not self._ended.wait(_REFRESH_SECONDS):
                bar.update(task, completed=self._read()[0], description=self._describe(), refresh=True)

    def _log(self) -> None:
        while not self._ended.wait(_LOG_SECONDS):
            say(self._describe())
