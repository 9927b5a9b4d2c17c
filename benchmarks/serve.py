"""The server under load, while documents are being added. No request is repeated, so none comes from the cache."""

import random
import re
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from common import DATA, FIRTH, main, table

import firth

CLIENTS = 16
LOAD_SECONDS = 60
LONE_REQUESTS = 300
ARTICLES_PER_SECOND = 10
ROUTES = ("similar", "search")


class TimedRequest(NamedTuple):
    """A request that was answered, with its HTTP status."""

    route: str
    seconds: float
    status: int


def request(connection, route, words) -> TimedRequest:
    """Time a new question. A word whose neighbours are asked for is taken out of `words`."""
    parameters = {"item": words.pop()} if route == "similar" else {"query": " ".join(random.sample(words, 3))}
    start = time.perf_counter()
    connection.request("GET", f"/api/{route}?{urlencode(parameters)}")
    response = connection.getresponse()
    response.read()
    return TimedRequest(route, time.perf_counter() - start, response.status)


def keep_asking(address, words, until):
    """Send one request after another until a given time, and return them."""
    connection = HTTPConnection(address)
    requests = []
    while time.time() < until:
        requests.append(request(connection, random.choice(ROUTES), words))
    return requests


def keep_adding(store, until):
    """Commit some articles each second until a given time, and return the number of commits."""
    corpus = firth.Corpus.open(store)
    articles = iter(firth.read.Files(sorted((DATA / "corpora" / "wiki" / "part1").glob("*.xz"))))
    commits = 0
    while time.time() < until:
        next_commit = time.time() + 1
        corpus.add(texts=[document.fields["text"] for document in islice(articles, ARTICLES_PER_SECOND)])
        commits += 1
        time.sleep(max(0, next_commit - time.time()))
    return commits


@contextmanager
def serving(store):
    """Serve a store from another process, and give its host and port."""
    with subprocess.Popen([*FIRTH, "serve", store, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://([^/]+)", server.stderr.readline())[1]
        finally:
            server.terminate()


def route_row(route, alone, loaded):
    """Return a route's row of the table, from the requests of a lone client and those under load."""
    alone_ms = np.median([1000 * sent.seconds for sent in alone if sent.route == route])
    loaded_ms = [1000 * sent.seconds for sent in loaded if sent.route == route]
    slow_ms = np.percentile(loaded_ms, 95)
    errors = sum(sent.route == route and sent.status != 200 for sent in loaded)
    return [route, alone_ms, np.median(loaded_ms), slow_ms, slow_ms / alone_ms, len(loaded_ms), errors]


def load(work):
    """Time the requests of one client, and then those of many while another process commits."""
    store = work / "served.firth"
    words = firth.Corpus.build(store, DATA / "corpora" / "wiki").space().items[100:20_000]
    random.seed(0)
    random.shuffle(words)
    with serving(store) as address:
        connection = HTTPConnection(address)
        alone = [request(connection, route, words) for route in ROUTES * LONE_REQUESTS]
        del alone[:LONE_REQUESTS]  # The first half only warms the server up.
        until = time.time() + LOAD_SECONDS
        with ProcessPoolExecutor(1) as writer, ThreadPoolExecutor(CLIENTS) as threads:
            commits = writer.submit(keep_adding, store, until)
            clients = [threads.submit(keep_asking, address, words, until) for _ in range(CLIENTS)]
            loaded = [sent for client in clients for sent in client.result()]
    header = ["route", "alone, ms", "median, ms", "95th percentile, ms", "times alone", "requests", "errors"]
    rows = [route_row(route, alone, loaded) for route in ROUTES]
    table(f"{CLIENTS} clients, during {commits.result()} commits", header, rows)


if __name__ == "__main__":
    main([load])
