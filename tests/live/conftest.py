import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
        request = SimpleNamespace(
            path=url.path, query=dict(parse_qsl(url.query)), headers=self.headers, body=body
        )
        self.server.requests.append(request)
        answer = self.server.routes.get(url.path, (404, {}, ""))
        answer = answer(request) if callable(answer) else answer
        status, headers, content = answer if isinstance(answer, tuple) else (200, {}, answer)
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Start a server on loopback. A route is an answer, (status, headers, answer), or a function for one."""
    servers = []
    monkeypatch.setenv("no_proxy", "*")
    for name in ("TOKENS", "BLUESKY_HANDLE", "BLUESKY_PASSWORD"):
        monkeypatch.delenv(f"TIDINGS_{name}", raising=False)

    def start(routes):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.routes, server.requests, server.host = routes, [], f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        monkeypatch.setenv("TIDINGS_BLUESKY_SERVER", servers[0].url)  # so that no test can reach the real one
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
