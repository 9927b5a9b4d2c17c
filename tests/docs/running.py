"""Running firth as the docs do: a command, a server, and a web site to crawl. Servers listen only on loopback."""

import io
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from firth.cli._main import run


class Printed(NamedTuple):
    """A command's exit status, and what it wrote to standard output and standard error."""

    status: int
    out: str
    err: str


def run_firth(arguments):
    """Run a command in this process and the current folder."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = run(arguments)
    return Printed(status, out.getvalue(), err.getvalue())


@contextmanager
def serving_store(store):
    """Run `firth serve` on a free port, and yield its URL, which has no final slash."""
    command = [sys.executable, "-m", "firth", "serve", store, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"FIRTH_TOKEN": ""}) as server:
        try:
            announcement = server.stderr.readline()
            yield re.search(r"http://127\.0\.0\.1:\d+", announcement)[0]
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=60)


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serving_folder(folder):
    """Serve a folder's files on a free port, and yield its URL, which has no final slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
