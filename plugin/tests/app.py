"""A server that answers as the app's endpoint does, so that a test can choose each answer."""

import contextlib
import hashlib
import hmac
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from urllib.parse import parse_qsl, urlsplit

from plugin.client import VERSION

ALLOWED = {"state": "allowed", "verb": "look", "code": None, "reason": "", "runs_in": "host", "claim": False}
WAITING = {**ALLOWED, "state": "waiting", "verb": "ship", "claim": True}
APPROVED = {**WAITING, "state": "approved"}
REFUSED = {**WAITING, "state": "denied", "code": "refused", "reason": "The founder said no."}


def failure(status, message):
    return status, {"error": {"code": "failure", "message": message}}


class App:
    def __init__(self):
        self.badge = "badge-1"
        self.requests = []
        self.sockets = []
        self.chunked = False
        self.heard = []
        # Changes the proof that the app would give.
        self.spoil_proof = lambda proof: proof
        self.polled = threading.Event()
        self.founder = Queue()
        # By the last word of the path. A value is a body, (status, body), raw bytes, or a function for one.
        self.answers = {"calls": ALLOWED, "hello": {"version": VERSION}, "tools": {"tools": []}}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.app = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def bodies(self, route):
        return [body for name, body in self.requests if name == route]

    def routes(self):
        return [name for name, _ in self.requests if name not in ("hello", "tools", "activity", "poll")]

    def activity(self):
        return [item for body in self.bodies("activity") for item in body["items"]]

    def drop_connections(self):
        for connection in self.sockets:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
        self.drop_connections()

    def prove(self, path, peer):
        key = hashlib.sha256(self.badge.encode()).hexdigest().encode()
        query = dict(parse_qsl(urlsplit(path).query))
        if query["holder"] != hmac.new(key, b"holder", "sha256").hexdigest():
            return failure(401, "This badge is not known.")
        proof = hmac.new(key, f"proof {query['nonce']} {peer}".encode(), "sha256").hexdigest()
        return self.spoil_proof({"proof": proof, "peer": peer})

    def answer(self, route, body):
        self.requests.append((route, body))
        if route == "poll":
            self.polled.set()
            try:
                return self.founder.get(timeout=0.02)
            except Empty:
                return WAITING
        answer = self.answers.get(route, {})
        return answer(body) if callable(answer) else answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def setup(self):
        super().setup()
        self.server.app.sockets.append(self.connection)

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def respond(self):
        app = self.server.app
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])) or "null")
        route = "poll" if "?wait=" in self.path else self.path.rpartition("/")[2]
        app.heard.append(f"{self.path} {self.headers} {body}")
        if self.path.startswith("/v1/proof?"):
            answer = app.prove(self.path, "{}:{}".format(*self.client_address))
        elif self.headers["Authorization"] == f"Bearer {app.badge}":
            answer = app.answer("withdraw" if self.command == "DELETE" else route, body)
        else:
            answer = failure(401, "This badge is not known.")
        if isinstance(answer, bytes):
            self.wfile.write(answer)
            return
        status, answer = answer if isinstance(answer, tuple) else (200, answer)
        payload = json.dumps(answer, ensure_ascii=False).encode()
        framing = b"Content-Length: %d" % len(payload)
        if app.chunked:
            framing = b"Transfer-Encoding: chunked"
            payload = b"".join(b"%x\r\n%b\r\n" % (len(p), p) for p in (payload[:5], payload[5:], b""))
        self.wfile.write(b"HTTP/1.1 %d X\r\n%b\r\n\r\n%b" % (status, framing, payload))

    do_GET = do_POST = do_DELETE = respond
