"""The server under load, while documents are being added. No request is repeated, so none comes from the cache."""

import random
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import islice
from urllib.parse import urlencode

import numpy as np
from common import DATA, main, table

import firth

CLIENTS = 16
SECONDS = 60
ALONE = 300
ROUTES = ("similar", "search")


def timed(connection, route, words):
    asked = {"item": words.pop()} if route == "similar" else {"query": " ".join(random.sample(words, 3))}
    start = time.perf_counter()
    connection.request("GET", f"/api/{route}?{urlencode(asked)}")
    response = connection.getresponse()
    response.read()
    return route, time.perf_counter() - start, response.status


def adding(store, until):
    """Ten articles each second."""
    corpus = firth.Corpus.open(store)
    commits = 0
    articles = iter(firth.read.Files(sorted((DATA / "corpora" / "wiki" / "part1").glob("*.xz"))))
    while (now := time.time()) < until:
        corpus.add(texts=[document.fields["text"] for document in islice(articles, 10)])
        commits += 1
        time.sleep(max(0, now + 1 - time.time()))
    return commits


def load(work):
    store = work / "served.firth"
    words = firth.Corpus.build(store, DATA / "corpora" / "wiki").space().items[100:20_000]
    random.seed(0)
    random.shuffle(words)
    command = [sys.executable, "-m", "firth", "serve", store, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://([^/]+)", server.stderr.readline())[1]
            connection = HTTPConnection(address)
            alone = [timed(connection, route, words) for route in ROUTES * ALONE][ALONE:]
            until = time.time() + SECONDS

            def client(_):
                own = HTTPConnection(address)
                return [timed(own, random.choice(ROUTES), words) for _ in iter(lambda: time.time() < until, False)]

            with ProcessPoolExecutor(1) as writer, ThreadPoolExecutor(CLIENTS) as clients:
                commits = writer.submit(adding, store, until)
                busy = [request for own in clients.map(client, range(CLIENTS)) for request in own]
        finally:
            server.terminate()
    rows = []
    for route in ROUTES:
        one, many = ([1000 * seconds for name, seconds, _ in own if name == route] for own in (alone, busy))
        errors = sum(name == route and status != 200 for name, _, status in busy)
        slow = np.percentile(many, 95)
        rows.append([route, np.median(one), np.median(many), slow, slow / np.median(one), len(many), errors])
    header = ["route", "alone, ms", "median, ms", "95th percentile, ms", "times alone", "requests", "errors"]
    table(f"{CLIENTS} clients, during {commits.result()} commits", header, rows)


if __name__ == "__main__":
    main([load])
