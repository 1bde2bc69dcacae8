"""Signs the operator in to the pages."""

import hmac
import secrets

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response


def sign_in_key(operator_token: str) -> str:
    """It opens the pages while this server runs. Being printed, it is not the token itself, and does not reveal it."""
    return hmac.digest(operator_token.encode(), b"pages", "sha256")[:24].hex()


class Session:
    def __init__(self, operator_token: str, port: int) -> None:
        self._key = sign_in_key(operator_token)
        # A browser shares a host's cookies between its ports.
        self._cookie = f"offworld-{port}"

    def holds(self, request: Request) -> bool:
        return self._is_key(request.cookies.get(self._cookie, ""))

    def begin(self, request: Request, secure: bool) -> Response | None:
        """None unless the request has the key. The redirect takes it out of the address bar."""
        if not self._is_key(request.query_params.get("key", "")):
            return None
        response = RedirectResponse("/", 303)
        response.set_cookie(self._cookie, self._key, httponly=True, samesite="lax", secure=secure)
        return response

    def _is_key(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._key.encode())
