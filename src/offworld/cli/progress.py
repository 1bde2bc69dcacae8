"""Progress on standard error: a bar at a terminal, and a line now and then in a log."""

from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from rich import progress as bars
from rich.console import Console

from offworld.analysis.wording import counted
from offworld.api.playing.waiting import Interrupted
from offworld.cli.messages import say
from offworld.core.errors import UsageError

if TYPE_CHECKING:
    from offworld.api.playing.progress import OnProgress, Progress

T = TypeVar("T")

_LOG_SECONDS = 30.0


def with_progress(work: "Callable[[OnProgress], T]") -> T:
    """What the work returns, also if Ctrl-C stopped it early."""
    display = _Display()
    try:
        return work(display.show)
    except Interrupted as stopped:
        result: T = stopped.result
        return result
    except UsageError:
        display.latest = None
        raise
    finally:
        display.end_stage()


class _Display:
    def __init__(self) -> None:
        self.latest: Progress | None = None
        console = Console(stderr=True)
        columns = bars.BarColumn(), bars.TextColumn("{task.description}"), bars.TimeElapsedColumn()
        self._bar = bars.Progress(*columns, console=console, transient=True, redirect_stdout=False)
        self._bar.disable = not console.is_terminal

    def show(self, progress: "Progress") -> None:
        if self.latest and progress.stage != self.latest.stage:
            self.end_stage()
        if progress.message:
            say(progress.message)
            return
        if self.latest is None:
            self._started = self._logged = monotonic()
            self._task = self._bar.add_task("", total=progress.total)
            self._bar.start()
        self.latest = progress
        self._bar.update(
            self._task, completed=progress.finished, total=progress.total, description=_described(progress)
        )
        if self._bar.disable and monotonic() - self._logged > _LOG_SECONDS:
            self._logged = monotonic()
            say(_described(progress))

    def end_stage(self) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if self.latest:
            self._bar.remove_task(self._task)
            say(f"{_described(self.latest)}, in {monotonic() - self._started:,.1f} s.")
        self.latest = None


def _described(progress: "Progress") -> str:
    parts = [f"{progress.finished:,} of {counted(progress.total, 'episode')}"]
    if progress.requests:
        parts.append(counted(progress.requests, "request"))
    if progress.dollars:
        parts.append(f"${progress.dollars:,.2f}")
    return ", ".join(parts)
