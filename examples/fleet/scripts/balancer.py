#!/usr/bin/env python3
"""The operations of HAProxy, and of its relationship to a server. Each can be run twice."""

import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

home = Path(os.environ["folder"], "balancer")

# With no retries, a request that is sent to a server that is down fails.
CONFIGURATION = """\
global
  stats socket unix@admin level admin
  maxconn 200
defaults
  mode http
  retries 0
  timeout connect 10s
  timeout client 30s
  timeout server 30s
frontend front
  bind 127.0.0.1:{port}
  default_backend web
backend web
  balance roundrobin
"""


def tell(command: str) -> str | None:
    """Returns HAProxy's answer, or None if it is not running."""
    try:
        os.chdir(home)
        with socket.socket(socket.AF_UNIX) as admin:
            admin.connect("admin")
            admin.sendall(f"{command}\n".encode())
            return admin.makefile().read()
    except OSError:
        return None


def create() -> None:
    (home / "servers").mkdir(parents=True, exist_ok=True)


def start() -> None:
    if tell("show info") is not None:
        return
    servers = [f"  server {each.name} {each.read_text()}\n" for each in (home / "servers").iterdir()]
    (home / "haproxy.cfg").write_text(CONFIGURATION.format(port=os.environ["port"]) + "".join(servers))
    haproxy = shutil.which("haproxy") or "/usr/sbin/haproxy"
    subprocess.run([haproxy, "-D", "-f", "haproxy.cfg", "-p", "pid"], cwd=home, check=True)


def add_target() -> None:
    remove_target()
    server, address = os.environ["TARGET"], f"127.0.0.1:{os.environ['port']}"
    (home / "servers" / server).write_text(address)
    tell(f"add server web/{server} {address}; enable server web/{server}")


def remove_target() -> None:
    server = os.environ["TARGET"]
    (home / "servers" / server).unlink(missing_ok=True)
    tell(f"disable server web/{server}")
    # HAProxy keeps a server until its requests are answered.
    while "connections" in (tell(f"del server web/{server}") or ""):
        time.sleep(0.05)


def stop() -> None:
    if tell("show info") is not None:
        os.kill(int((home / "pid").read_text()), signal.SIGTERM)
    while tell("show info") is not None:
        time.sleep(0.05)


def delete() -> None:
    shutil.rmtree(home, ignore_errors=True)


operations = {each.__name__: each for each in (create, start, add_target, remove_target, stop, delete)}
operations[os.environ["TOSCA_OPERATION"].split(".")[-1]]()
