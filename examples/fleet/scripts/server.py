#!/usr/bin/env python3
"""The operations of a web server. Each can be run twice."""

import http.client
import http.server
import os
import shutil
import signal
import socket
import sys
import time
from pathlib import Path

name = f"web{os.environ['TOSCA_INSTANCE']}"
home = Path(os.environ["folder"], name)


class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        release = os.environ["release"]
        self.send_response(200 if release.isdigit() else 500)
        self.end_headers()
        self.wfile.write(f"release {release} from {name}\n".encode())


def port() -> int:
    return int((home / "port").read_text())


def is_listening() -> bool:
    try:
        socket.create_connection(("127.0.0.1", port())).close()
    except (OSError, ValueError):
        return False
    return True


def create() -> None:
    home.mkdir(parents=True, exist_ok=True)


def start() -> None:
    if not is_listening():
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Page)
        pid = os.fork()
        if pid == 0:
            os.setsid()
            log = os.open(home / "log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
            os.dup2(log, 1)
            os.dup2(log, 2)
            server.serve_forever()
        (home / "pid").write_text(f"{pid}\n")
        (home / "port").write_text(f"{server.server_port}\n")
    Path(os.environ["TOSCA_OUTPUTS"]).write_text(f"port={port()}\n")


def check() -> None:
    if not is_listening():
        sys.exit("nothing listens")
    connection = http.client.HTTPConnection("127.0.0.1", port(), timeout=10)
    connection.request("GET", "/")
    status = connection.getresponse().status
    if status != 200:
        sys.exit(f"it answers {status}")


def stop() -> None:
    if is_listening():
        os.kill(int((home / "pid").read_text()), signal.SIGTERM)
    while is_listening():
        time.sleep(0.05)
    (home / "port").unlink(missing_ok=True)


def delete() -> None:
    shutil.rmtree(home, ignore_errors=True)


operations = {each.__name__: each for each in (create, start, check, stop, delete)}
operations[os.environ["TOSCA_OPERATION"].split(".")[-1]]()
