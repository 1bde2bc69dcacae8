"""All that an outside agent needs to take a seat, in the forms that its client reads."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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
        configs = self.configs()
        files = {
            "mcp_config": ("mcp.json", _json(configs["mcp_config"])),
            "opencode_config": ("opencode.json", _json(configs["opencode_config"])),
            "prompt_file": ("prompt.txt", self.prompt + "\n"),
        }
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name, text in files.values():
            write_private(folder / name, text)
        return {placeholder: folder / name for placeholder, (name, _) in files.items()}


def write_private(path: Path, text: str) -> None:
    """Replaces the file in one step, with one that only its owner can ever read."""
    draft = path.with_name(f".{path.name}")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600, exist_ok=False)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def _json(value: Any) -> str:
    return json.dumps(value, indent=2) + "\n"
