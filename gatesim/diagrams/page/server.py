"""Serving one page to this computer's browser, and telling it when there is news."""

import json
import os
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Condition, Thread
from typing import Any

_LOOPBACK = "127.0.0.1"
_QUIET_SECONDS = 15  # The news is then sent again, which is how a closed tab is noticed.


class PageServer(ThreadingTCPServer):
    """`/` is the page. `/news` is a stream of events, each with the page's edition and a report."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # There, it would take a port that is in use.

    def __init__(self, port: int, page: bytes) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.port = self.server_address[1]
        self.url = f"http://{_LOOPBACK}:{self.port}/"
        self.changed = Condition()
        self.publish({}, page)

    def publish(self, report: Mapping[str, object], page: bytes | None = None) -> None:
        """Tell every open tab. With no new page, the last one stays."""
        with self.changed:
            if page is not None:
                self.edition = f"{zlib.crc32(page):08x}"
                self.page = page.replace(
                    b"<body", b'<body data-edition="%s"' % self.edition.encode(), 1
                )
            self.news = json.dumps({**report, "edition": self.edition})
            self.changed.notify_all()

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
        # Another site can point its own name at the loopback address, but it cannot send ours.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (_LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path == "/":
            self._start("text/html; charset=utf-8")
            self.wfile.write(self.server.page)
        elif self.path == "/news":
            self._start("text/event-stream")
            news = ""
            while news := self.server.next_news(news):
                self.wfile.write(f"retry: 500\ndata: {news}\n\n".encode())
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _start(self, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass
