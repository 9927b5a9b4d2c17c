import asyncio
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import firth
from firth.web._queues import MOST_WAITING, Queue

TOKEN = "a-secret-of-some-length"


@pytest.mark.parametrize(
    ("route", "command"),
    [
        ("info?where=year<1910", "info STORE --where year<1910"),
        ("spaces", "spaces STORE"),
        ("models", "models STORE"),
        ("frequency?word=cat&word=zzz", "frequency STORE cat zzz"),
        ("concordance?query=viol*&k=3&width=9", "concordance STORE viol* -k 3 --width 9"),
        ("concordance?query=cat&context=furry&k=3", "concordance STORE cat --context furry -k 3"),
        ("collocations?word=cat", "collocations STORE cat"),
        ("similar?item=violin&k=10", "similar STORE violin -k 10"),
        ("similar?item=cat&space=early&measure=lin", "similar STORE cat --space early --measure lin"),
        ("similarity?a=cat&b=dog", "similarity STORE cat dog"),
        ("analogy?a=cat&b=furry&c=van", "analogy STORE cat furry van"),
        ("explain?a=cat&b=dog", "explain STORE cat dog"),
        ("dimensions?k=2", "dimensions STORE -k 2"),
        ("search?query=cat&sort=year&start=2&show=topic", "search STORE cat --sort year --start 2 --show topic"),
        ("search?query=cat&facet=topic", "search STORE cat --facet topic"),
        ("search?like=d1&explain=true&rank=tfidf", "search STORE --like d1 --explain --rank tfidf"),
        ("words/senses?word=today", "words senses STORE today"),
        ("words/shift?word=cat&by=year", "words shift STORE --word cat --by year"),
        ("relations/patterns?pair=anna:cat", "relations patterns STORE anna:cat"),
        ("relations/similarity?a=anna:cat&b=chen:dog", "relations similarity STORE anna:cat chen:dog"),
        ("relations/explain?a=anna:cat&b=chen:dog", "relations explain STORE anna:cat chen:dog"),
        ("relations/search?query=X feeds the Y", "relations search STORE 'X feeds the Y'"),
        ("relations/paraphrases?pattern=X feeds the Y", "relations paraphrases STORE 'X feeds the Y'"),
        ("phrases/similarity?a=furry cat&b=rusty van", "phrases similarity STORE 'furry cat' 'rusty van'"),
        ("phrases/explain?a=furry cat&b=rusty van", "phrases explain STORE 'furry cat' 'rusty van'"),
        ("phrases/similar?phrase=furry cat", "phrases similar STORE 'furry cat'"),
        ("phrases/derive?phrase=Anna feeds the cat", "phrases derive STORE 'Anna feeds the cat'"),
        ("phrases/compositionality?phrase=furry cat", "phrases compositionality STORE 'furry cat'"),
        ("phrases/plausibility?sentence=Anna feeds the cat", "phrases plausibility STORE 'Anna feeds the cat'"),
    ],
)
def test_a_route_gives_what_its_command_does(client, cli, served, route, command):
    for format_ in ("json", "csv"):
        printed = cli(*(served if word == "STORE" else word for word in shlex.split(command)), "--format", format_)
        assert printed.status == 0, printed.err
        assert client.get(f"/api/{route}{'&' if '?' in route else '?'}format={format_}").text == printed.out


@pytest.mark.parametrize(
    ("route", "status", "cause"),
    [
        ("/api/similar?item=violinn", 404, "Close spellings: violin"),
        ("/api/similar?item=cat&k=1001", 400, "k: "),
        ("/api/similar?item=cat&k=1&k=2", 400, "k only once"),
        ("/api/similar?item=cat&among=words.txt", 400, "no parameter 'among'"),
        ("/api/similar?item=%FF", 400, "UTF-8"),
        ("/api/search?query=" + "a" * 1001, 400, "1000 characters"),
        ("/api/search?query=" + "a*+" * 9, 400, "up to 8"),
        ("/api/search?query=cat&rank=lsi:900", 400, "rank: "),
        ("/api/search?query=cat&where=colour=red", 400, "colour"),
        ("/api/document?id=../firth.json", 404, "No document"),
        ("/api/frequency?" + "word=a&" * 3000, 414, "bytes"),
        ("/page/%2e%2e/_guard.py", 404, "Not Found"),
        ("/replication/firth.json", 404, "no such pack"),
    ],
)
def test_bad_input_gets_its_cause(client, route, status, cause):
    answer = client.get(route)
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True)


def test_completions_are_the_commonest_first(client, served):
    space = firth.Corpus.open(served).space()
    fitting = [(-n, item) for item, n in zip(space, space.frequencies, strict=True) if item.startswith("vio")]
    assert [row["item"] for row in client.get("/api/complete?prefix=Vio").json()] == [w for _, w in sorted(fitting)]


def test_a_spreadsheet_gets_no_formula(client):
    assert "\"'=1+1" in client.get("/api/search?query=naps&facet=topic&format=csv").text


def test_only_local_pages_and_programs_are_answered(client):
    assert client.get("/api/info", headers={"Host": "localhost.example.org"}).status_code == 403
    assert client.get("/api/info", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert client.post("/api/info").status_code == client.delete("/api/document?id=d1").status_code == 405
    for answer in (client.get("/", headers={"Host": "localhost:9"}), client.get("/nothing")):
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]


def test_other_addresses_need_a_token(serve, served, cli, monkeypatch):
    monkeypatch.delenv("FIRTH_TOKEN", raising=False)
    assert "FIRTH_TOKEN" in cli("serve", served, "--host", "0.0.0.0").err
    monkeypatch.setenv("FIRTH_TOKEN", "short")
    assert "16 or more" in cli("serve", served).err
    guarded = serve(served, token=TOKEN)
    assert {guarded.get(route).status_code for route in ("/", "/api/info", "/replication", "/openapi.json")} == {401}
    assert guarded.get("/api/info", auth=("me", TOKEN + "x")).status_code == 401
    assert guarded.get("/api/info", auth=("me", TOKEN)).status_code == 200
    assert guarded.get("/api/info", headers={"Authorization": f"Bearer {TOKEN}", "Host": "a.lan"}).status_code == 200


def test_a_port_in_use_is_named(client, served, cli):
    assert "Try another --port" in cli("serve", served, "--port", client.base_url.port).err


def test_each_commit_is_seen_whole_and_at_once(build, serve, records, space):
    corpus = build(records, space=space.recipe)
    client = serve(corpus.store.folder)

    def totals(_):
        answer = client.get("/api/search?query=owl&k=100")
        return int(answer.headers["Firth-Total"]), len(answer.json())

    with ThreadPoolExecutor(4) as pool:
        seen = pool.map(totals, range(200))
        for added in range(0, 12, 2):
            assert totals(None) == (added, added)
            corpus.add(texts=["owl hoots", "owl naps"])
    assert all(total == rows and total % 2 == 0 for total, rows in seen)
    for item in ("cat", "dog"):
        assert "out of date" in client.get(f"/api/similar?item={item}").headers["Firth-Notes"]


def test_a_quick_route_passes_a_slow_one_but_a_full_queue_refuses():
    queue = Queue(1)
    order = []
    queue._usual_seconds.update(slow=1, quick=0.001)

    async def ask(route):
        async with queue.turn(route):
            await asyncio.sleep(0.001)
            order.append(route)

    async def crowd():
        return await asyncio.gather(*map(ask, ["slow"] * MOST_WAITING + ["quick"] * 2), return_exceptions=True)

    with ThreadPoolExecutor(1) as pool:  # The browser's driver may hold this thread's loop.
        assert pool.submit(asyncio.run, crowd()).result()[-1].status_code == 429
    assert (order.index("quick") < 3, len(order)) == (True, MOST_WAITING + 1)


def test_schemathesis_finds_no_server_error(client, tmp_path):
    options = "--checks not_a_server_error,response_schema_conformance --max-examples 20 --seed 1 --workers 2"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{client.url}/openapi.json", *options.split()]
    phases = ["--phases", "fuzzing", "--request-timeout", "120", "--suppress-health-check", "all"]
    outcome = subprocess.run(command + phases, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert outcome.returncode == 0, outcome.stdout[-4000:]
