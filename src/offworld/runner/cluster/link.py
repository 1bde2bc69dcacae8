"""A run's connection to a Dask scheduler, with what can go wrong there put in the user's words."""

import asyncio
import logging
import pickle
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from distributed import Client, KilledWorker

from offworld.core.errors import Fault, OffworldError, UsageError
from offworld.core.extras import DISTRIBUTIONS, release
from offworld.runner.cluster.batch import Batch, Report, Terms, build
from offworld.runner.cluster.relay import relay, try_out

# How long a scheduler gets to answer, and its first worker to appear.
WAIT_SECONDS = 5.0

_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-f:]+\]):(?P<port>[0-9]{1,5})", re.ASCII | re.IGNORECASE)


def read_address(text: str) -> str:
    address = text.strip().removesuffix("/")
    if not (found := _ADDRESS.fullmatch(address)) or not 0 < int(found["port"]) < 2**16:
        raise UsageError(
            f"Cannot read --scheduler {text[:100]!r}. Give what `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        )
    return address.lower()


class Link:
    def __init__(self, client: Any, address: str, terms: Terms) -> None:
        self._client = client
        self._address = address
        self._call = build(), pickle.dumps(terms)

    async def threads(self) -> int:
        """How many batches the workers can play at once."""
        async with self._contact():
            return sum((await self._client.nthreads()).values())

    async def check_workers(self) -> None:
        """Raises `UsageError` unless there are workers, and each can play for this run."""
        deadline = asyncio.get_running_loop().time() + WAIT_SECONDS
        while not await self.threads():
            if asyncio.get_running_loop().time() > deadline:
                raise UsageError(f"The scheduler has no workers. Start some with: dask worker {self._address}")
            await asyncio.sleep(0.1)
        async with self._contact():
            # The scheduler imports each task's function.
            for name in DISTRIBUTIONS:
                with suppress(PackageNotFoundError):
                    await self._client.run_on_scheduler(version, name)
                    break
            else:
                raise UsageError(f"Offworld is not installed where the scheduler {self._address} runs.")
            nothing = pickle.dumps(Batch(0, {}, 1, None))
            answers = await self._client.run(try_out, *self._call, nothing, on_error="return")
        for worker, answer in sorted(answers.items()):
            # A worker that has just died is no reason to keep the others from playing.
            if isinstance(answer, OSError):
                continue
            if isinstance(answer, Exception):
                raise _unfit(f"Worker {worker}", answer)
            if error := _read(worker, answer).error:
                raise error

    async def play(self, batch: Batch) -> Report:
        """If its worker dies, Dask gives the batch to another, which goes on from the journals."""
        async with self._contact():
            future = self._client.submit(relay, *self._call, pickle.dumps(batch), pure=False)
            try:
                return _read(*await future)
            except KilledWorker:
                raise Fault("Several workers died while playing the same episodes. Their logs may say why.") from None
            except (ImportError, AttributeError) as error:
                raise _unfit("A worker", error) from None
            finally:
                future.release()

    @asynccontextmanager
    async def _contact(self) -> AsyncIterator[None]:
        try:
            yield
        except OffworldError:
            raise
        # What Dask raises depends on how far it has got with noticing.
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".splitlines()[0][:200]
            raise Fault(f"Lost the scheduler at {self._address}. {cause}\nRun the same command to resume.") from None


@asynccontextmanager
async def connect(address: str, terms: Terms) -> AsyncIterator[Link]:
    # Dask logs a traceback for each failure that it then raises.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    client: Any = Client(address, asynchronous=True, timeout=WAIT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    try:
        await _reach(client, address)
        yield Link(client, address, terms)
    finally:
        await client.close()


async def _reach(client: Any, address: str) -> None:
    try:
        # Dask's own timeout leaves out the handshake, which a port of another kind never answers.
        async with asyncio.timeout(WAIT_SECONDS + 1):
            await client
    except Exception as error:
        cause = str(error.__cause__ or error).rpartition(": ")[2][:200] or "it does not answer as one"
        raise UsageError(
            f"Cannot reach a Dask scheduler at {address}: {cause}.\n"
            "Start `dask scheduler`, and give the address that it prints."
        ) from None


def _read(worker: str, answer: bytes | None) -> Report:
    if answer is None:
        raise Fault(f"The process that played on worker {worker} died. The worker's log may say why.")
    report: Report = pickle.loads(answer)
    if report.error:
        # Its kind decides the exit status.
        report.error.args = (f"Worker {worker}: {report.error}",)
    return report


def _unfit(worker: str, error: Exception) -> UsageError:
    return UsageError(
        f"{worker} cannot load Offworld: {type(error).__name__}: {error}.\n"
        f"Install Offworld {release()} there, and start the worker again."
    )
