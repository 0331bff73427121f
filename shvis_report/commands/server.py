"""HTTP for the preview, on loopback only, and the watcher that keeps it fresh."""

import json
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from pydantic import ValidationError

from shvis_report.commands.preview import NewNote, Preview
from shvis_report.delivery.classification import Classification
from shvis_report.errors import OutputError, ShvisError

LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 1_000_000
_POLL_SECONDS = 0.5
# Not from `mimetypes`, which on Windows asks the registry and can call a script plain text.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "csv": "text/csv"}


class PreviewServer(ThreadingHTTPServer):
    def __init__(self, preview: Preview, port: int) -> None:
        self.preview = preview
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch)
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise OutputError(f"Port {port} cannot be used: {error.strerror}. Try another --port.") from error
        self.hosts = {f"{name}:{self.server_port}" for name in (LOOPBACK, "localhost")}
        self.url = f"http://{LOOPBACK}:{self.server_port}/"
        self._watcher.start()

    def server_close(self) -> None:
        self._closed.set()
        if self._watcher.is_alive():
            self._watcher.join()
        super().server_close()

    def _watch(self) -> None:
        """By looking, since a watch is lost when its folder is replaced, and sees nothing on a share."""
        while not self._closed.wait(_POLL_SECONDS):
            self.preview.refresh()


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer
    timeout = 10

    def do_GET(self) -> None:
        preview = self.server.preview
        path = unquote(urlsplit(self.path).path).removeprefix("/")
        path += "index.html" if path.endswith("/") or not path else ""
        # Another site can point its own name at 127.0.0.1, but cannot forge this header.
        if self.headers["Host"] not in self.server.hosts:
            self._answer(HTTPStatus.FORBIDDEN, f"Open {self.server.url} instead.")
        elif path == "_state":
            state = json.dumps({"build": preview.build, "problem": preview.problem})
            self._answer(HTTPStatus.OK, state, "application/json")
        elif (text := preview.files.get(path)) is not None:
            self._answer(
                HTTPStatus.OK,
                text,
                _TYPES.get(path.rpartition(".")[2], "text/plain"),
                path.startswith("assets/"),
            )
        else:
            self._answer(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        host, length = self.headers["Host"], self.headers.get("Content-Length", "")
        if host not in self.server.hosts or self.headers["Origin"] != f"http://{host}":
            self._answer(HTTPStatus.FORBIDDEN, "Changes are accepted only from the preview's own pages.")
        elif (
            self.path not in ("/_apply", "/_note") or not length.isdecimal() or int(length) > _LARGEST_REQUEST
        ):
            self._answer(HTTPStatus.BAD_REQUEST, "That is not a change that the preview accepts.")
        else:
            self._change(self.rfile.read(int(length)))

    def _change(self, body: bytes) -> None:
        try:
            if self.path == "/_note":
                self.server.preview.note(NewNote.model_validate_json(body))
            else:
                self.server.preview.apply(Classification.model_validate_json(body))
        except ValidationError as error:
            self._answer(HTTPStatus.BAD_REQUEST, f"Not saved: {error.errors()[0]['msg']}.")
        except ShvisError as error:
            self._answer(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
        else:
            self._answer(HTTPStatus.OK, "Saved.")

    def _answer(self, status: HTTPStatus, text: str, kind: str = "text/plain", lasting: bool = False) -> None:
        body = text.encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Cache-Control": "max-age=86400" if lasting else "no-store",
            "X-Content-Type-Options": "nosniff",
            "X-Frame-Options": "DENY",
            # Without this, any open site could load a resident's views.js as a script.
            "Cross-Origin-Resource-Policy": "same-origin",
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Pages poll all the time, so a request log would bury everything else."""
