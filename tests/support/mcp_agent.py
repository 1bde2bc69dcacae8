"""An agent for `cmd:` players: python mcp_agent.py CONDUCT NOTES [WORD ...]

It adds a line to the file NOTES with what it was started with, and leaves a child that only a signal ends.
While a file NOTES.mended exists, it plays whatever its conduct.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from caller import Caller

conduct, notes, *words = sys.argv[1:]
seat = Caller(os.environ["OFFWORLD_URL"], os.environ["OFFWORLD_TOKEN"])
child = subprocess.Popen(["sleep", "300"])
found = {
    "words": words,
    "files": {word: Path(word).read_text() for word in words if word.endswith((".json", ".txt"))},
    "environment": dict(os.environ),
    "folder": str(Path.cwd()),
    "listing": [path.name for path in Path.cwd().iterdir()],
    "processes": [os.getpid(), child.pid],
}
with Path(notes).open("a") as file:
    file.write(json.dumps(found) + "\n")
print("my token is", seat.token, flush=True)

match "play" if Path(f"{notes}.mended").exists() else conduct:
    case "play":
        seat.play_on()
        seat.call("claim_usage", input_tokens=1200, output_tokens=34)
    case "leave":
        seat.play_on(until=2)
    case "crash":
        seat.play_on(until=2)
        sys.exit(3)
    case "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        seat.play_on(until=2)
        time.sleep(300)
    case "linger":
        seat.play_on()
        Path(f"{notes}.over").touch()
        time.sleep(300)
    case "sleep":
        time.sleep(300)
