"""Who may reach the page: only a browser on this machine that has the address from the launch."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 4_000_000
MAX_UPLOAD_BYTES = 1_000_000_000
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


def _new_token() -> str:
    return secrets.token_urlsafe(24)


@dataclass
class Access:
    """A token is the first part of the path. A cookie would also go to every other server on this machine."""

    port: int
    coders: dict[str, str] = field(default_factory=dict)
    """Each coder's token."""
    documents: str = field(default_factory=_new_token)
    """Documents have a token that opens nothing else, since a link in one could give its address away."""

    def address(self, coder: str) -> str:
        return f"http://{HOST}:{self.port}/{self.coders.setdefault(coder, _new_token())}/"

    def coder_of(self, token: str) -> str | None:
        return next((coder for coder, own in list(self.coders.items()) if _equal(token, own)), None)


def _equal(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(), token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        token, _, rest = scope["path"][1:].partition("/")
        coder = self.access.coder_of(token)
        admitted = _equal(token, self.access.documents) if rest.startswith("files/") else coder is not None
        if refusal := self._refusal(Headers(scope=scope), admitted, upload=rest == "api/upload"):
            await refusal(scope, receive, send_guarded)
        else:
            await self.app({**scope, "root_path": f"/{token}", "state": {"coder": coder}}, receive, send_guarded)

    def _refusal(self, headers: Headers, admitted: bool, *, upload: bool) -> JSONResponse | None:
        host = headers.get("host")
        if host not in (f"{HOST}:{self.access.port}", f"localhost:{self.access.port}"):
            return JSONResponse({"error": f"This page answers only at {HOST}."}, 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return JSONResponse({"error": "Other sites cannot use this page."}, 403)
        if not admitted:
            return JSONResponse({"error": "Open the whole address that `repcoder code` printed last."}, 403)
        limit = MAX_UPLOAD_BYTES if upload else MAX_REQUEST_BYTES
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > limit:
            return JSONResponse({"error": f"The page takes up to {limit // 10**6:,} MB at a time."}, 413)
        return None
