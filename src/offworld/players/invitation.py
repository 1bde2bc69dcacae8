"""All that an outside agent needs to take a seat, in the forms that its client reads."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offworld.core.files import replacing

FILE_NAMES = {"mcp_config": "mcp.json", "opencode_config": "opencode.json", "prompt_file": "prompt.txt"}
# `--allowedTools` only approves tools beforehand. `--tools ""` takes away the built-in ones, such as the shell.
CLAUDE_CODE_FLAGS = '--strict-mcp-config --tools "" --allowedTools mcp__offworld'

_INSTRUCTIONS = (
    "You play through the tools of the MCP server named offworld, and through nothing else. Read every page of "
    "`rules`, call `observe`, and play on by yourself, without asking or stopping, until a reply begins with "
    '"Match over". A reply that begins with "Waiting" means that others have yet to move: call `observe` again.'
)


def instructions(briefing: str, deadline: float | None) -> str:
    limit = f" Each move is due within {deadline:g} seconds, or else it is passed for you." if deadline else ""
    return f"{_INSTRUCTIONS}{limit}\n\n{briefing}"


@dataclass(frozen=True)
class Invitation:
    """For a person, `url` is the whole link to the seat's page."""

    seat: str
    player: str
    url: str
    token: str = field(repr=False)
    prompt: str
    human: bool = False

    def configs(self) -> dict[str, Any]:
        """Claude Code's and OpenCode's, by their placeholders in a `cmd:` player."""
        server = {"url": self.url, "headers": {"Authorization": f"Bearer {self.token}"}}
        return {
            "mcp_config": {"mcpServers": {"offworld": {"type": "http", **server}}},
            "opencode_config": {
                "mcp": {"offworld": {"type": "remote", "oauth": False, **server}},
                "permission": {"*": "deny", "offworld_*": "allow"},
            },
        }

    def write(self, folder: Path) -> dict[str, Path]:
        """Saves the files, for their owner alone, and gives each one's path by its placeholder in a `cmd:` player."""
        texts = {name: _json(config) for name, config in self.configs().items()} | {"prompt_file": self.prompt + "\n"}
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        files = {placeholder: folder / name for placeholder, name in FILE_NAMES.items()}
        for placeholder, path in files.items():
            write_private(path, texts[placeholder])
        return files


def write_private(path: Path, text: str) -> None:
    with replacing(path, private=True) as draft:
        draft.write_text(text, encoding="utf-8")


def _json(value: Any) -> str:
    return json.dumps(value, indent=2) + "\n"
