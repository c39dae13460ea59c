"""What the store and the web server share."""

import json
import signal
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

settings: dict[str, Any] = json.loads(Path("settings.json").read_text(encoding="utf-8"))


class Handler(BaseHTTPRequestHandler):
    def answer(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())


def serve(handler: type[Handler]) -> None:
    """Serves until SIGTERM. The file "port" exists while the port is taken."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    port = Path("port")
    try:
        with ThreadingHTTPServer((sys.argv[1], int(sys.argv[2])), handler) as server:
            port.write_text(str(server.server_port))
            server.serve_forever()
    finally:
        port.unlink(missing_ok=True)
