"""Serving the page on the loopback interface."""

import socket
import zlib

import uvicorn

from coder.errors import UserError
from coder.project import Study
from coder.web.app import create_app
from coder.web.guards import HOST, Access


def _listen(folder: Study, port: int | None) -> socket.socket:
    # A study keeps its port, because a browser keeps unsaved changes by port.
    usual = 20_000 + zlib.crc32(bytes(folder.path.resolve())) % 10_000
    try:
        return socket.create_server((HOST, usual if port is None else port))
    except OSError as error:
        if port is not None:
            raise UserError(
                f"Port {port} cannot be used ({error.strerror}). Choose another, or leave it out."
            ) from None
        return socket.create_server((HOST, 0))


class PageServer:
    """It accepts connections from the moment that it is made, and answers them once it runs."""

    def __init__(self, folder: Study, *, coder: str | None = None, port: int | None = None) -> None:
        main = folder.read().value.coder
        coder = main if coder is None or coder.casefold() == main.casefold() else coder
        folder.coding(coder)
        self.socket = _listen(folder, port)
        # Connections inherit this. Without it, each answer waits 40 ms between its headers and its body.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        access = Access(self.socket.getsockname()[1])
        self.address = access.address(coder)
        # No access log: it would print the token.
        config = uvicorn.Config(
            create_app(folder, access),
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        self._server.run([self.socket])

    def stop(self) -> None:
        self._server.should_exit = True
