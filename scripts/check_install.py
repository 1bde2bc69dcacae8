"""Installs Offworld outside the checkout, with no extras, and uses it: from a wheel, and from a git URL.

Usage: uv run python scripts/check_install.py

The wheel is built from the source distribution of the working tree. The git URL gives the last commit.
"""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[1]
STATIC = ROOT / "src/offworld/server/pages/static"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL_ENV"))}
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


def check_install(home: Path, requirement: str) -> None:
    home.mkdir()
    python, offworld = home / "env/bin/python", home / "env/bin/offworld"
    run(home, "uv", "venv", "--python", sys.executable, "env")
    run(home, "uv", "pip", "install", "--python", python, requirement)
    require("Next, seat a model" in run(home, offworld, "demo", "--out", "runs/demo"), "The demo did not end.")
    run(home, offworld.with_name("castle-benchmark"), "report", "runs/demo", "--html", "report.html")
    require("<svg" in (home / "report.html").read_text(encoding="utf-8"), "The report has no chart.")
    pages = check_pages(home, offworld)
    for extra, arguments in NEEDS.items():
        said = run(home, python, *arguments, fails=True)
        require(f'pip install ".[{extra}]"' in said, f"Without the {extra} extra, it says:\n{said}")
    print(f"{home.name}: the demo, the report, {pages} addresses and the messages for {', '.join(NEEDS)} work")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(ROOT, "uv", "build", "--out-dir", scratch)
        check_source_distribution(next(scratch.glob("*.tar.gz")))
        check_install(scratch / "wheel", str(next(scratch.glob("*.whl"))))
        check_install(scratch / "git", f"git+{ROOT.as_uri()}@{run(ROOT, 'git', 'rev-parse', 'HEAD').strip()}")


if __name__ == "__main__":
    main()
