"""A real `dask scheduler` and real `dask worker` processes, all of them on 127.0.0.1."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.command import ROOT, wait_until

# Without `--host` Dask looks for an outside route. Its HTTP server listens everywhere, even with the dashboard off.
_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Cluster:
    def __init__(self, scratch):
        self._scratch = Path(scratch)
        self._started = 0
        self.workers = []
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("DASK_", "OFFWORLD_"))
            and not name.endswith(("_API_KEY", "_AUTH_TOKEN", "_BASE_URL"))
        } | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(scratch)}

    def __enter__(self):
        file = self._scratch / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)

        def has_address():
            assert self.scheduler.poll() is None, self.scheduler.log.read_text()
            with suppress(OSError, ValueError):
                self.address = json.loads(file.read_text())["address"]
                return True

        wait_until(has_address)
        return self

    def __exit__(self, *_error):
        self.keep_workers(0)
        self.scheduler.kill()
        self.scheduler.wait()

    def add_workers(self, count, **environment):
        """Each has one thread, and no nanny to bring it back."""
        flags = self.address, "--no-nanny", "--nthreads", "1"
        added = [self._start("worker", *flags, **environment) for _ in range(count)]
        self.workers += added
        for worker in added:
            wait_until(lambda worker=worker: "Registered to" in worker.log.read_text() or worker.poll() is not None)
            assert worker.poll() is None, worker.log.read_text()

    def keep_workers(self, count):
        for worker in self.workers[count:]:
            self.kill(worker)

    def kill(self, worker):
        self.workers.remove(worker)
        worker.kill()
        worker.wait()

    def _start(self, role, *arguments, **environment):
        self._started += 1
        log = self._scratch / f"{role}-{self._started}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", role, *map(str, arguments), *_LOOPBACK],
                env=self.environment | environment,
                cwd=self._scratch,
                stdout=output,
                stderr=output,
            )
        process.log = log
        return process
