"""Installs Offworld outside the checkout, with no extras, and uses it: from a wheel, and from a git URL.

`offworld` is installed alone, and `offworld-slim` beside each of the trainers.

Usage: uv run python scripts/check_install.py

The wheels hold the working tree, the full one by way of its source distribution. The git URL gives the last commit.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))
from tests.support.providers import Provider  # noqa: E402

STATIC = ROOT / "src/offworld/server/pages/static"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
# For each trainer, its requirement and whether it leaves room for the `openai` that Offworld needs.
TRAINERS = {"verifiers": ("verifiers==0.4.*", False), "openenv": ("openenv==0.10.*", True)}
# For each extra, arguments to Python that need it.
NEEDS = {
    "cluster": ["-m", "offworld", "run", "castle", "--player", "steward", "--scheduler", "127.0.0.1:8786"],
    "rl": ["-c", "import offworld.adapters.pettingzoo"],
    "inspect": ["-c", "import offworld.adapters.inspect"],
}


def run(folder: Path, *command: str | Path, fails: bool = False) -> str:
    ran = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    require(bool(ran.returncode) == fails, f"{command} exited with {ran.returncode}:\n{ran.stderr}")
    return ran.stdout + ran.stderr


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(complaint)


def check_source_distribution(archive: Path) -> None:
    with tarfile.open(archive) as tar:
        packed = {member.name.partition("/")[2] for member in tar if member.isfile()}
    tracked = set(run(ROOT, "git", "ls-files").splitlines())
    require(packed - tracked == {"PKG-INFO"}, f"The sdist holds what git does not track: {packed - tracked}")
    require(not tracked - packed, f"The sdist lacks {tracked - packed}")
    print(f"sdist: {len(packed)} files, {archive.stat().st_size / 1e6:.1f} MB")


def check_pages(home: Path, offworld: Path) -> int:
    """Follows the links of the served pages, and gives the number of addresses that answered."""
    command = [offworld, "serve", "--out", "runs"]
    with subprocess.Popen(command, cwd=home, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"(http://127\.0\.0\.1:\d+)/sign-in\S+", line) for line in server.stderr)
            sign_in = next(filter(None, found), None)
            require(sign_in, "`offworld serve` gave no address.")
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            browser.open(sign_in[0]).close()
            for path in filter(Path.is_file, STATIC.rglob("*")):
                with browser.open(f"{sign_in[1]}/static/{path.relative_to(STATIC).as_posix()}") as response:
                    require(response.read() == path.read_bytes(), f"{path.name} is not served as it is here.")
            seen, waiting = set(), ["/", "/play", "/tables", "/leaderboard", "/runs/demo/report"]
            while waiting:
                if (path := waiting.pop()) not in seen:
                    seen.add(path)
                    with browser.open(sign_in[1] + path) as response:
                        waiting += re.findall(r'(?:href|src)="(/[^/"#?][^"#?]*)"', response.read().decode())
        finally:
            server.terminate()
    require(any("/episodes/" in path for path in seen), "No page links to an episode.")
    return len(seen)


def install(home: Path, *requirements: str) -> tuple[Path, Path]:
    """Gives the new environment's Python and its `offworld`."""
    home.mkdir()
    python = home / "env/bin/python"
    run(home, "uv", "venv", "--python", sys.executable, "env")
    run(home, "uv", "pip", "install", "--python", python, *requirements)
    run(home, "uv", "pip", "check", "--python", python)
    return python, python.with_name("offworld")


def check_model(home: Path, offworld: Path, wire: str, refusal: str | None = None) -> None:
    """A model on loopback plays an episode, or else is refused with these words."""
    with Provider(wire) as provider:
        ENVIRONMENT.update(provider.environment)
        (home / "model.toml").write_text(f'[[runs]]\nworld = "castle"\nseeds = "1"\nturns = 3\n{provider.toml(wire)}')
        said = run(home, offworld, "run", "model.toml", "--out", wire, fails=bool(refusal))
    if refusal:
        require(refusal in said and not provider.requests, f"For a {wire} model, it says:\n{said}")
    else:
        require(len(provider.requests) == 3 and not provider.rejections, f"The {wire} model did not play:\n{said}")


def check_slim(home: Path, requirement: str, trainer: str) -> None:
    pinned, has_openai = TRAINERS[trainer]
    python, offworld = install(home, requirement, pinned)
    players = "--player", "steward", "--player", "idle"
    run(home, offworld, "run", "castle", *players, "--seeds", "1-12", "--turns", "30", "--out", "a")
    verdict = json.loads(run(home, offworld, "compare", "a", "--json"))["verdict"]
    library = f"import {trainer}, offworld; print(offworld.compare(offworld.load('a')).verdict)"
    require(verdict in run(home, python, "-c", library).splitlines(), f"The library's verdict is not {verdict!r}.")
    run(home, offworld, "replay", "a")
    run(home, offworld, "report", "a", "--html", "report.html")
    check_model(home, offworld, "anthropic")
    check_model(home, offworld, "chat", None if has_openai else 'pip install "./slim[openai]"')
    for command in (["serve"], ["run", "castle", "--player", "mcp"]):
        said = run(home, offworld, *command, "--out", "served", fails=True)
        require('pip install "./slim[mcp]"' in said, f"Beside another mcp, {command[0]} says:\n{said}")
    beside = re.findall(rf"^(?:{trainer}|mcp|openai)==\S+", run(home, "uv", "pip", "freeze", "--python", python), re.M)
    print(f"{home.name}: beside {', '.join(beside)}, runs work, and the verdict is {verdict!r}")


def check_install(home: Path, requirement: str) -> None:
    python, offworld = install(home, requirement)
    check_model(home, offworld, "chat")
    require("Next, seat a model" in run(home, offworld, "demo", "--out", "runs/demo"), "The demo did not end.")
    run(home, offworld.with_name("castle-benchmark"), "report", "runs/demo", "--html", "report.html")
    require("<svg" in (home / "report.html").read_text(encoding="utf-8"), "The report has no chart.")
    pages = check_pages(home, offworld)
    for extra, arguments in NEEDS.items():
        said = run(home, python, *arguments, fails=True)
        require(f'pip install ".[{extra}]"' in said, f"Without the {extra} extra, it says:\n{said}")
    print(f"{home.name}: a model, the demo, the report, {pages} addresses and the messages for {', '.join(NEEDS)} work")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(ROOT, "uv", "build", "--out-dir", scratch)
        check_source_distribution(next(scratch.glob("*.tar.gz")))
        run(ROOT, "uv", "build", "slim", "--wheel", "--out-dir", scratch)
        url = f"git+{ROOT.as_uri()}@{run(ROOT, 'git', 'rev-parse', 'HEAD').strip()}"
        wheels = [str(next(scratch.glob(f"{name}-*.whl"))) for name in ("offworld", "offworld_slim")]
        for source, (full, slim) in {"wheel": wheels, "git": (url, f"{url}#subdirectory=slim")}.items():
            for trainer in TRAINERS:
                check_slim(scratch / f"{source}-{trainer}", slim, trainer)
            check_install(scratch / source, full)


if __name__ == "__main__":
    main()
