"""Hands out guest links, and seats whoever comes with one at their next episode."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from offworld.analysis.wording import counted
from offworld.core.errors import Refusal, UsageError, unknown
from offworld.core.keys import VARIABLE
from offworld.core.streams import PUBLIC
from offworld.planning.layout import table_id
from offworld.server.guest_links import GuestLink, Step, next_step, player_of, read_links, write_link
from offworld.server.host import TableHost
from offworld.server.lobby import Lobby
from offworld.server.tokens import derived_token, new_token, token_hash

_REVOKED = "The operator revoked the guest's link."
_PUBLIC = (
    "These seeds are public, so a guest who installs Offworld can look them up. "
    f"For private ones, set {VARIABLE} for the server before you make a link."
)


class Reception:
    def __init__(self, host: TableHost, lobby: Lobby) -> None:
        self._host = host
        self._lobby = lobby
        self._links = read_links(host.folder)

    def check_name(self, name: str) -> None:
        player_of(name)
        if name in self._links:
            raise UsageError(f"There is a guest named {name} already. Choose another name, or renew that guest's link.")

    def add(self, link: GuestLink) -> str:
        """Gives the address, which cannot be had again."""
        self.check_name(link.name)
        return self._issue(link)

    def renew(self, name: str) -> str:
        """Gives a new address for the same episodes. The last one stops working, as do the seats that it gave."""
        link = self._named(name)
        self._end_practice(link)
        for step in self._with_tokens(link):
            self._host.tickets.revoke_table(step.journal.name)
        return self._issue(link)

    async def revoke(self, name: str) -> None:
        link = self._named(name)
        self._keep(replace(link, token_hash=None))
        self._end_practice(link)
        for step in self._with_tokens(link):
            await self._lobby.close_table(step.journal.name, _REVOKED)

    def find(self, token: str) -> GuestLink | None:
        wanted = token_hash(token)
        return next((link for link in self._links.values() if link.token_hash == wanted), None)

    async def seat(self, step: Step, token: str) -> str:
        """Gives the seat's token. It follows from the link's, so that every browser of the guest gets the same."""
        (guest,) = await self._lobby.seats_of(step.header)
        if not self.find(token):
            raise Refusal("The link was ended while its table opened.")
        return self._host.invite(guest, token=derived_token(token, step.journal.name)).token

    def describe(self, name: str) -> dict[str, Any]:
        """`table` is that of the episode which is begun and not finished, and `standing` says it all in words."""
        link = self._named(name)
        steps = link.steps(self._host.folder)
        states, step = Counter(each.state for each in steps), next_step(steps)
        standing = [f"has finished {states['finished']} of {counted(len(steps), 'episode')}."]
        if states["closed"]:
            standing.append(f"Closed with no score: {states['closed']}.")
        if begun := step if step and step.state == "begun" else None:
            how = "Playing" if begun.journal.name in self._host.live else "Left unfinished"
            standing.append(f"{how}: {begun.header.conditions.world}, seed {begun.header.seed}.")
        if not link.token_hash:
            standing.append("The link is revoked.")
        return {
            "name": name,
            "player": player_of(name),
            "revoked": not link.token_hash,
            "episodes": len(steps),
            "finished": states["finished"],
            "closed": states["closed"],
            "table": table_id(begun.journal) if begun else None,
            "standing": " ".join(standing),
            "warning": _PUBLIC if steps[0].header.conditions.key == PUBLIC else None,
        }

    def describe_all(self) -> list[dict[str, Any]]:
        return list(map(self.describe, self._links))

    def unfinished(self) -> list[str]:
        """The journals that guests have begun. They have no tokens once a link is revoked or replaced."""
        steps = (step for link in self._links.values() for step in link.steps(self._host.folder))
        return [step.journal.name for step in steps if step.state == "begun"]

    def _named(self, name: str) -> GuestLink:
        if name not in self._links:
            raise unknown("guest", name, self._links) if self._links else UsageError("This folder has no guests.")
        return self._links[name]

    def _with_tokens(self, link: GuestLink) -> list[Step]:
        return [step for step in link.steps(self._host.folder) if self._host.has_tokens(step.journal.name)]

    def _end_practice(self, link: GuestLink) -> None:
        """It was opened from the link's page, or from one of its seats."""
        self._host.practice.close("guest", link.name)
        for step in link.steps(self._host.folder):
            self._host.practice.close(step.journal.name)

    def _issue(self, link: GuestLink) -> str:
        token = new_token()
        self._keep(replace(link, token_hash=token_hash(token)))
        return f"{self._host.site}/guest#{token}"

    def _keep(self, link: GuestLink) -> None:
        write_link(self._host.folder, link)
        self._links[link.name] = link
