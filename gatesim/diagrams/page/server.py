"""Serving one page to this computer's browser, and telling it when there is news."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Condition, Thread
from typing import Any
from urllib.parse import parse_qs

from gatesim.diagrams.page.sheets import View
from gatesim.model.errors import CircuitError

_LOOPBACK = "127.0.0.1"
_QUIET_SECONDS = 15  # The news is then sent again, which is how a closed tab is noticed.


Pages = Callable[[View], str]


class PageServer(ThreadingTCPServer):
    """`/?style=gates&box=fa1` is the page, with one view of the diagram.

    `/news` is a stream of events, each with a report and the edition of the newest page.
    """

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # There, it would take a port that is in use.

    def __init__(self, port: int, pages: Pages) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.url = f"http://{_LOOPBACK}:{self.server_address[1]}/"
        self.changed = Condition()
        self.last_view = View()
        self.publish({}, pages)

    def publish(self, report: Mapping[str, object], pages: Pages | None = None) -> None:
        """Tell every open tab. With no new pages, the last ones stay."""
        with self.changed:
            if pages:
                self.pages, self.edition = pages, os.urandom(8).hex()
            self.news = json.dumps({**report, "edition": self.edition})
            self.changed.notify_all()

    def page(self, view: View) -> bytes:
        with self.changed:
            pages, edition, self.last_view = self.pages, self.edition, view
        return pages(view).replace("<body", f'<body data-edition="{edition}"', 1).encode()

    def next_news(self, last: str) -> str:
        with self.changed:
            self.changed.wait_for(lambda: self.news != last, _QUIET_SECONDS)
            return self.news

    @contextmanager
    def running(self) -> Iterator[None]:
        Thread(target=self.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()
            self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab that leaves is no error.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: PageServer

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        # Another site can point its own name at the loopback address, but it cannot send ours.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (_LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif path == "/":
            self._send_page(parse_qs(query))
        elif path == "/news":
            self._start("text/event-stream")
            news = ""
            while news := self.server.next_news(news):
                self.wfile.write(f"retry: 500\ndata: {news}\n\n".encode())
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send_page(self, query: Mapping[str, list[str]]) -> None:
        try:
            page = self.server.page(View(query.get("style", [""])[0], tuple(query.get("box", ()))))
        except CircuitError as error:
            self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain=str(error))
        else:
            self._start("text/html; charset=utf-8")
            self.wfile.write(page)

    def _start(self, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass
