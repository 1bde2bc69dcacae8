"""The operator's side of the routes in `operator.py`."""

import json
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from offworld.core.errors import Refusal, UsageError
from offworld.server.address import read_address


def ask_server(folder: Path, path: str, body: object = None) -> Any:
    """Posts `body`, or else gets. It connects directly, so that no proxy sees the operator's token."""
    absent = UsageError(f"No server is serving {folder}. Start one with: offworld serve --out {folder}")
    address = read_address(folder)
    if address is None or address.operator_token is None:
        raise absent
    connection = HTTPConnection(urlsplit(address.url).netloc, timeout=120)
    headers = {"Authorization": f"Bearer {address.operator_token}", "Content-Type": "application/json"}
    try:
        connection.request("POST" if body else "GET", path, json.dumps(body, default=str) if body else None, headers)
        response = connection.getresponse()
        answer = json.load(response)
    except (OSError, HTTPException, ValueError):
        raise absent from None
    finally:
        connection.close()
    if response.status in (401, 404):
        raise absent
    if response.status != 200:
        raise (UsageError if response.status == 400 else Refusal)(answer["error"])
    return answer
