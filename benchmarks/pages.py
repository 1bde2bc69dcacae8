"""How quickly the served pages open: an 80-turn replay, scrubbing it, and the lists of a large run.

Usage: uv run python -m benchmarks.pages [EPISODES]
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

OFFWORLD = [sys.executable, "-m", "offworld"]

# Each step waits for the frame after the one that draws it, so the time includes layout and painting.
SCRUB = """async () => {
  const slider = document.querySelector("input[type=range]"), times = [];
  for (let turn = 0; turn <= 80; turn++) {
    const start = performance.now();
    slider.value = turn;
    slider.dispatchEvent(new Event("input"));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    times.push(performance.now() - start);
  }
  return times.sort((one, other) => one - other);
}"""


def seconds_to_show(page: Page, url: str, selector: str) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_selector(selector, state="attached")
    return time.perf_counter() - start


def measure(page: Page, link: str, replay: str, episodes: int) -> None:
    site = link.partition("/sign-in")[0]
    page.goto(link)
    print(
        f"80-turn replay: {seconds_to_show(page, f'{site}/runs/one/episodes/{replay}', '.things g'):.2f} s (target 1)"
    )
    times = page.evaluate(SCRUB)
    print(f"  a step of the slider: median {times[len(times) // 2]:.0f} ms, longest {times[-1]:.0f} ms")
    print(f"run list with {episodes:,} episodes: {seconds_to_show(page, site, 'table'):.2f} s")
    first, again = (seconds_to_show(page, f"{site}/runs/many", "table") for _ in range(2))
    print(f"  that run's episodes: {first:.2f} s, then {again:.2f} s")


def main() -> None:
    episodes = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run = [*OFFWORLD, "run", "castle", "--player", "steward"]
        for flags in (["--out", "one"], ["--out", "many", "--turns", "2", "--seeds", f"1-{episodes}", "--no-skill"]):
            subprocess.run([*run, *flags], cwd=folder, check=True, capture_output=True)
        with subprocess.Popen([*OFFWORLD, "serve", "--out", folder], stderr=subprocess.PIPE, text=True) as server:
            try:
                link = next(found[0] for line in server.stderr if (found := re.search(r"http\S+sign-in\S+", line)))
                with sync_playwright() as playwright:
                    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                    page = browser.new_page(viewport={"width": 1440, "height": 900})
                    measure(page, link, next(folder.glob("one/episodes/*.jsonl")).stem, episodes)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
