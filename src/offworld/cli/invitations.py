"""Hands the user each outside seat's files."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from offworld.players.invitation import Invitation

Files = dict[str, Path]


def save(invitations: Sequence[Invitation]) -> list[Files]:
    """Each seat gets a private folder of its own, which leads neither to the run nor to a rival's token."""
    return [{} if each.human else each.write(Path(mkdtemp(prefix=f"offworld-{each.seat}-"))) for each in invitations]


def directions(invitation: Invitation, files: Files) -> str:
    if invitation.human:
        return f"Seat {invitation.seat} ({invitation.player}) waits for a person at\n  {invitation.url}"
    claude_code, opencode, prompt = (
        shlex.quote(str(files[name])) for name in ("mcp_config", "opencode_config", "prompt_file")
    )
    return (
        f"Seat {invitation.seat} ({invitation.player}) waits at {invitation.url}\n"
        f'  Claude Code:  claude -p "$(cat {prompt})" --mcp-config {claude_code} --strict-mcp-config'
        " --allowedTools mcp__offworld\n"
        f'  OpenCode:     OPENCODE_CONFIG={opencode} opencode run "$(cat {prompt})"\n'
        f"  Any client:   the URL and the Authorization header are in {claude_code}"
    )
