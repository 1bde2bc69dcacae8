"""An episode's findings, for its page's script."""

import asyncio
from pathlib import Path
from typing import Any

from msgspec.structs import asdict
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from offworld.analysis.results.explanation import Explanation, explain_journal
from offworld.core.errors import OffworldError
from offworld.reports.terminal import explanation as words
from offworld.runner.workers import Workers
from offworld.server.pages.catalog import Catalog
from offworld.server.pages.responses import json_response

_KEPT = 256


class Explanations:
    """One is made at a time, in a process of its own. In a thread it would slow the seats of live tables."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._made: dict[tuple[Path, int, str | None], Explanation] = {}
        self._busy = asyncio.Lock()

    async def show(self, request: Request) -> Response:
        try:
            run, name = request.path_params["run"], request.path_params["episode"]
            path = await run_in_threadpool(self._catalog.journal, run, name)
            return json_response(_worded(await self._explanation(path, request.query_params.get("seat") or None)))
        except OffworldError as error:
            return json_response({"error": str(error)}, 404)

    async def _explanation(self, path: Path, seat: str | None) -> Explanation:
        key = path, (await run_in_threadpool(path.stat)).st_mtime_ns, seat
        if key not in self._made:
            async with self._busy:
                if key not in self._made:
                    self._made[key] = await _in_a_process(path, seat)
                if len(self._made) > _KEPT:
                    del self._made[next(iter(self._made))]
        return self._made[key]


async def _in_a_process(path: Path, seat: str | None) -> Explanation:
    workers = Workers(1)
    try:
        return await workers.call(explain_journal, path, seat)
    finally:
        workers.halt()
        await asyncio.to_thread(workers.close)


def _worded(found: Explanation) -> dict[str, Any]:
    """The keys of `explain --json`, and the terminal's words for them."""
    return asdict(found) | {
        "words": {
            "moments": words.moments_sentence(found),
            "costs": list(map(words.cost_text, found.moments)),
            "better": list(map(words.better_label, found.moments)),
            "probes": words.probes_sentence(found),
            "rules": words.rules_sentence(found),
            "missed": list(map(words.rule_text, found.missed_rules)),
        }
    }
