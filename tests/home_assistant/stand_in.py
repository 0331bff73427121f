"""A stand-in for Home Assistant on loopback, for the failures that a real one cannot be told to have."""

import json
import ssl
import threading
from contextlib import contextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from tests.home_assistant.histories import parsed


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.rows, self.unsaved, self.requests = [], [], []
        self.clock = None
        self.instead = lambda path: None  # or a status, headers and a body

    def handle_error(self, *_):
        """Clients hang up on purpose."""

    def record(self, *lines, saved=True):
        rows = [(sensor, state, datetime.fromisoformat(f"{time}Z")) for sensor, state, time in parsed(lines)]
        (self.rows if saved else self.unsaved).extend(rows)

    def answer(self, path):
        url = urlsplit(path)
        query, last = parse_qs(url.query), unquote(url.path.rpartition("/")[2])
        if last == "config":
            return {"time_zone": "UTC", "location_name": "Home"}
        if "history" in url.path:
            period = datetime.fromisoformat(last), datetime.fromisoformat(query["end_time"][0])
            return [
                found
                for each in query["filter_entity_id"][0].split(",")
                if (found := self.history(each, *period))
            ]
        latest = {row[0]: state(*row) for row in sorted(self.rows + self.unsaved, key=lambda row: row[2])}
        return list(latest.values()) if last == "states" else latest.get(last)

    def history(self, sensor, start, end):
        own = sorted((row for row in self.rows if row[0] == sensor), key=lambda row: row[2])
        earlier = [state(sensor, value, start) for _, value, time in own if time < start]
        return earlier[-1:] + [state(*row) for row in own if start < row[2] < end]


def state(sensor, value, time):
    return {"entity_id": sensor, "state": value, "last_changed": time.isoformat()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        found = self.server.answer(self.path)
        status, headers, body = self.server.instead(self.path) or (
            404 if found is None else 200,
            {},
            json.dumps(found),
        )
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def date_time_string(self, timestamp=None):
        return super().date_time_string(self.server.clock and self.server.clock.timestamp())

    def log_message(self, *_):
        pass


@contextmanager
def stand_in(certificate=None):
    with StandIn() as server:
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
