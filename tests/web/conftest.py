import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from datetime import date

import httpx
import pytest

import firth

MARKUP = '<img src=x onerror="alert(1)"> <script>alert(2)</script>'


@contextmanager
def serving(store, *arguments, token=""):
    command = [sys.executable, "-m", "firth", "serve", store, "--port", "0", *arguments]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | {"FIRTH_TOKEN": token}
    ) as server:
        try:
            url = re.search(r"http://\S+(?=/)", server.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                client.url = url
                yield client
        finally:
            server.send_signal(signal.SIGINT)
            log = server.communicate(timeout=20)[1]
    assert "Traceback" not in log, log


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture(scope="session")
def served(records, space, tmp_path_factory):
    """A store with two spaces, and some documents that would trouble a page."""
    odd = [
        {"id": "markup", "title": MARKUP, "text": f"The cat {MARKUP} naps.\x01", "topic": '=1+1 "<b>', "year": 1999},
        {"id": "hedgehog", "text": "🦔🦔 ёж 🦔 спит", "seen": date(2001, 2, 3), "tags": ["a", "b"]},
        {"id": "rtl", "title": "שלום", "text": "הכלב הגדול רץ בגינה"},
    ]
    path = tmp_path_factory.mktemp("served") / "topics.firth"
    corpus = firth.Corpus.build(path, records + odd, space=space.recipe)
    corpus.build_space("early", firth.Recipe(steps=[firth.weight.PPMI()], where="year<1930"))
    return path


@pytest.fixture(scope="session")
def client(served):
    with serving(served) as client:
        yield client
