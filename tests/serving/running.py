import threading
import time
from contextlib import contextmanager

from shvis_report.commands.preview import Preview
from shvis_report.commands.server import PreviewServer


@contextmanager
def serving(*logs):
    with PreviewServer(Preview(logs, None), 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
