"""A proxy before the real OpenSearch. It adds TLS, which the plain distribution lacks, and faults on demand."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import urllib3


class Call(NamedTuple):
    method: str
    path: str
    body: bytes
    authorization: str


class Gateway(ThreadingHTTPServer):
    """Set `answer` to a function from a call to a status and a body, or to None to drop the connection."""

    def __init__(self, target, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self._target, self._pool = target, urllib3.PoolManager()
        self.answer = self.forward
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forward(self, call):
        headers = {"Content-Type": "application/json"}
        response = self._pool.request(call.method, self._target + call.path, body=call.body or None, headers=headers)
        return response.status, response.data

    def fail(self, when=lambda call: True):
        """Drop these calls unanswered."""
        self.answer = lambda call: None if when(call) else self.forward(call)

    def mend(self):
        self.answer = self.forward


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if answer := self.server.answer(Call(self.command, self.path, body, self.headers.get("Authorization", ""))):
            self.send_response(answer[0])
            self.send_header("Content-Length", len(answer[1]))
            self.end_headers()
            self.wfile.write(answer[1])

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass
