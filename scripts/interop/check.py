"""Seats OpenCode, the TypeScript SDK and the conformance suite. `run` installs them and starts this."""

import json
import os
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

from scripted_model import ScriptedModel

TOOLS, SCRATCH = map(Path, sys.argv[1:])
OFFWORLD = [sys.executable, "-m", "offworld"]
OPENCODE = min(TOOLS.glob("node_modules/opencode-linux-*/bin/opencode"), key=lambda path: len(str(path)))
TURNS = 20
TIMEOUT_SECONDS = 600


def offworld(*words: object) -> Any:
    return json.loads(subprocess.check_output([*OFFWORLD, *map(str, words), "--json"]))


@contextmanager
def started(*words: Any, **options: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(words, stdin=subprocess.DEVNULL, text=True, cwd=SCRATCH, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def require(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def set_up_opencode(model_port: int) -> None:
    """The user's own settings, which name the model. The seat comes from the generated config alone."""
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"http://127.0.0.1:{model_port}/v1"},
        "models": {"m": {"tool_call": True}},
    }
    settings = {"autoupdate": False, "share": "disabled", "snapshot": False, "lsp": False, "formatter": False}
    settings |= {
        "enabled_providers": ["test"],
        "model": "test/m",
        "small_model": "test/m",
        "provider": {"test": provider},
    }
    folder = Path.home() / ".config" / "opencode"
    folder.mkdir(parents=True)
    (folder / "opencode.json").write_text(json.dumps(settings))
    unwanted = "AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS"
    os.environ.update({f"OPENCODE_DISABLE_{name}": "1" for name in unwanted}, OPENCODE_PURE="1")


def check_conformance(folder: Path) -> None:
    (seat,) = offworld("open", "castle", "--out", folder)["seats"]
    with started("node", TOOLS / "conformance.mjs", seat["mcp_config"]) as suite:
        require(suite.wait(TIMEOUT_SECONDS) == 0, "the conformance scenarios pass")


def check_shared_match(folder: Path) -> None:
    table = offworld(
        "open", "castle", "--seats", "mcp:opencode,mcp:typescript,steward", "--turns", TURNS, "--out", folder
    )
    first, second = table["seats"]
    prompt = Path(first["prompt_file"]).read_text()
    environment = os.environ | {"OPENCODE_CONFIG": first["opencode_config"]}
    with (
        started(OPENCODE, "run", "--format", "json", prompt, env=environment, stdout=subprocess.PIPE) as opencode,
        started("node", TOOLS / "sdk_agent.mjs", second["mcp_config"]) as typescript,
    ):
        events = opencode.communicate(timeout=TIMEOUT_SECONDS)[0]
        require(opencode.returncode == 0 and "Match over" in events, "OpenCode plays to the end")
        require(events.count('"output":"Waiting') >= 3, "OpenCode waits through a slow rival's turn")
        require(typescript.wait(TIMEOUT_SECONDS) == 0, "the TypeScript SDK plays to the end")
    check_rows(folder / "episodes" / table["journal"])


def check_command_player(folder: Path) -> None:
    player = f"cmd:env OPENCODE_CONFIG={{opencode_config}} {shlex.quote(str(OPENCODE))} run {{prompt}}"
    words = "run", "castle", "--player", player, "--turns", str(TURNS), "--out", folder
    with started(*OFFWORLD, *words, stdout=subprocess.DEVNULL) as run:
        require(run.wait(TIMEOUT_SECONDS) == 0, "`run` starts OpenCode as a cmd: player")
    check_rows(folder)


def check_rows(path: Path) -> None:
    for row in offworld("report", path)["episodes"]:
        if row["tool_calls"] is not None:
            clean = row["status"] == "finished" and not any(row["axes"]["protocol"].values())
            require(
                clean, f"{row['player'][:20]} is scored, with {row['tool_calls']} calls in {TURNS} turns and no failure"
            )
    require(subprocess.run([*OFFWORLD, "replay", path]).returncode == 0, "the journal replays")


def main() -> None:
    model = ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    set_up_opencode(model.server_port)
    folder = SCRATCH / "served"
    with started(*OFFWORLD, "serve", "--out", folder) as server:
        while server.poll() is None and not (folder / "server" / "address.json").exists():
            time.sleep(0.1)
        check_conformance(folder)
        check_shared_match(folder)
    check_command_player(SCRATCH / "run")


if __name__ == "__main__":
    main()
