"""Tells the user how to take an outside seat."""

import shlex

from offworld.players.invitation import CLAUDE_CODE_FLAGS, Invitation
from offworld.server.seat_files import Files


def directions(invitation: Invitation, files: Files) -> str:
    if invitation.human:
        return f"Seat {invitation.seat} ({invitation.player}) waits for a person at\n  {invitation.url}"
    claude_code, opencode, prompt = (
        shlex.quote(str(files[name])) for name in ("mcp_config", "opencode_config", "prompt_file")
    )
    return (
        f"Seat {invitation.seat} ({invitation.player}) waits at {invitation.url}\n"
        f'  Claude Code:  claude -p "$(cat {prompt})" --mcp-config {claude_code} {CLAUDE_CODE_FLAGS}\n'
        f'  OpenCode:     OPENCODE_CONFIG={opencode} opencode run "$(cat {prompt})"\n'
        f"  Any client:   the URL and the Authorization header are in {claude_code}"
    )
