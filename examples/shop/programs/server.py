"""Answers with its name, and then with the answers of the servers in the folder "links"."""

import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, build_opener


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        answer = f"{sys.argv[2]}\n".encode()
        for link in sorted(Path("links").iterdir()):
            answer += build_opener(ProxyHandler({})).open(link.read_text().strip()).read()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(answer)


server = ThreadingHTTPServer((sys.argv[1], 0), Handler)
Path("port").write_text(str(server.server_port))
server.serve_forever()
