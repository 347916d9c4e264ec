"""The app in a browser. Each visitor gets a process of their own, which keeps nothing on disk."""

import asyncio
import ipaddress
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakSet

from aiohttp import web
from textual_serve.server import Server

from iml_tutor.core.errors import TutorError
from iml_tutor.core.option_texts import command_line

MEGABYTES_A_VISITOR = 400
SIZES = {"width": range(20, 301), "height": range(10, 121)}  # a screen's memory grows with these
FULL = "Every seat is taken. Try again when somebody has left."


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _fitted(side: str, size: object) -> int:
    allowed = SIZES[side]
    return min(max(int(str(size)[:6]), allowed[0]), allowed[-1]) if str(size).isdecimal() else 80


class Classroom(Server):  # type: ignore[misc]
    def __init__(
        self, host: str, port: int, seats: int, course: Path | None, say: Callable[[str], None]
    ) -> None:
        # -P keeps a stray module in the teacher's folder from being imported.
        words = [
            sys.executable,
            "-P",
            "-m",
            "iml_tutor.cli.visit",
            *([str(course)] if course else []),
        ]
        super().__init__(command_line(words), host, port, templates_path=Path(__file__).parent)
        self.seats, self.taken, self.say = seats, 0, say
        self._sockets: WeakSet[web.WebSocketResponse] = WeakSet()

    def open(self) -> None:
        asyncio.set_event_loop(asyncio.new_event_loop())
        try:
            self.serve()
        except OSError as error:
            raise TutorError(
                f"{self.host}, port {self.port}, cannot be opened ({error.strerror}). "
                "Choose another --port or --host."
            ) from error

    def initialize_logging(self) -> None:
        """No line for each request."""

    async def on_startup(self, app: web.Application) -> None:
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        reach = (
            "Only this computer can reach it. For a room, add --host 0.0.0.0."
            if is_loopback(self.host)
            else "Anyone who can reach this computer over the network can use it. "
            "There is no password and no encryption."
        )
        self.say(
            f"The tutor is at http://{f'[{host}]' if ':' in host else host}:{self.port}\n{reach}\n"
            f"It seats {self.seats}, who may need up to "
            f"{self.seats * MEGABYTES_A_VISITOR / 1000:.1f} GB of memory. Ctrl-C stops it."
        )

    def _refuse_strangers(self, request: web.Request) -> None:
        """Any page in the teacher's browser could otherwise knock, also under a rebound name."""
        origin = urlsplit(request.headers.get("Origin", f"//{request.host}")).netloc
        is_foreign_name = is_loopback(self.host) and not is_loopback(request.url.host or "")
        if origin != request.host or is_foreign_name:
            raise web.HTTPForbidden
        if self.taken >= self.seats:
            raise web.HTTPServiceUnavailable(text=FULL)

    async def handle_index(self, request: web.Request) -> web.Response:
        self._refuse_strangers(request)
        page = (self.templates_path / "visitor.html").read_text(encoding="utf-8")
        return web.Response(text=page, content_type="text/html")

    async def handle_websocket(self, request: web.Request) -> Any:
        self._refuse_strangers(request)
        size = {side: _fitted(side, request.query.get(side)) for side in SIZES}
        self.taken += 1
        try:
            return await super().handle_websocket(
                request.clone(rel_url=request.rel_url.with_query(size))
            )
        finally:
            self.taken -= 1

    async def _process_messages(self, websocket: web.WebSocketResponse, app_service: Any) -> None:
        resize, send = app_service.set_terminal_size, app_service.send_bytes
        # The app would take an empty packet for the end of its input, and never let go of its seat.
        app_service.send_bytes = lambda data: send(data) if data else asyncio.sleep(0)
        app_service.set_terminal_size = lambda *size: resize(*map(_fitted, SIZES, size))
        self._sockets.add(websocket)
        await super()._process_messages(websocket, app_service)

    async def on_shutdown(self, app: web.Application) -> None:
        await asyncio.gather(*(each.close() for each in self._sockets))
