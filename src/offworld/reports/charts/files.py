"""Charts as files."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from offworld.core.errors import UsageError
from offworld.core.files import replacing
from offworld.reports.charts.chart import Chart, Format, picture


def save_charts(charts: Mapping[str, Sequence[Chart]], folder: Path, kind: Format) -> list[Path]:
    """`charts` are listed under the start of their file names. Raises `UsageError` if one cannot be written."""
    files = {folder / f"{scope}-{chart.name}.{kind}": chart for scope, own in charts.items() for chart in own}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # None is replaced until all are drawn, so that a folder never mixes the charts of two reports.
        with ExitStack() as drafts:
            for path, chart in files.items():
                drafts.enter_context(replacing(path)).write_bytes(picture(chart, kind))
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}. Give --charts a writable folder.") from error
    return list(files)
