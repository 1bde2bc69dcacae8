"""Where a folder's server listens, as `DIR/server/address.json` tells the operator's commands."""

from pathlib import Path

import msgspec

from offworld.planning.layout import SERVER
from offworld.players.invitation import write_private


class Address(msgspec.Struct, frozen=True):
    """`operator_token` is None once the server has stopped. The port stays, so that configs work after a restart."""

    url: str
    port: int
    operator_token: str | None


def read_address(folder: Path) -> Address | None:
    try:
        return msgspec.json.decode((folder / SERVER / "address.json").read_bytes(), type=Address)
    except (OSError, msgspec.DecodeError):
        return None


def write_address(folder: Path, address: Address) -> None:
    write_private(folder / SERVER / "address.json", msgspec.json.encode(address).decode())
