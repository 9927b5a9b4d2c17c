"""Every request goes to a server that the test starts on loopback."""

import gzip
import os
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import psutil
import pytest

import firth
from firth.read import Site

PDF = b"""%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 44>>stream
BT /F 12 Tf 9 50 Td (A printed report) Tj ET
endstream endobj
trailer<</Root 1 0 R>>"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.log.append((self.path, time.monotonic(), self.headers["User-Agent"]))
        status, headers, body = self.server.pages.get(self.path, reply(status=404))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.pages = {}
        self.log = []

    @property
    def paths(self):
        return [path for path, _, _ in self.log]


def reply(body=b"", kind="text/plain", status=200, **headers):
    return status, {"Content-Type": kind, **headers}, body.encode() if isinstance(body, str) else body


def page(title, *links, head="", **headers):
    """A link is a path, or else markup."""
    menu = " ".join(link if link[0] == "<" else f'<a href="{link}"></a>' for link in links)
    body = f"<nav>{menu}</nav><main><p>This page is all about {title}, at some length.</p></main>"
    return reply(f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>", "text/html", **headers)


def moved(url):
    return reply(status=302, Location=url)


def refresh(url):
    return f'<meta http-equiv="refresh" content="0; url={url}">'


@pytest.fixture(scope="module")
def serve():
    servers = []

    def serve(context=None):
        server = Server()
        servers.append(server)
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        patch.setenv("no_proxy", "*")  # This also overrules the proxy settings of macOS and Windows.
        yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def crawled(server, **limits):
    """The documents and the reasons for skipping, by path."""
    site = Site(server.url, **{"delay": 0} | limits)
    documents = {document.id.removeprefix(server.url): document for document in site}
    return documents, {url.removeprefix(server.url): reason for url, reason in site.skipped}


@pytest.fixture(scope="module")
def tour(serve):
    """One crawl of a site with something of everything."""
    server = serve()
    other = serve()
    big = b"word " * 10_000
    server.pages = {
        "/robots.txt": moved("/rules.txt"),
        "/rules.txt": reply("User-agent: *\nDisallow: /\n\nUser-agent: firth\nDisallow: /private"),
        "/cats": page("cats", '<a href="/old">hounds</a>', '<a href="/cats#top">self</a>', "/"),
        "/old": moved("/older"),
        "/older": page("stub", head=refresh("/dogs")),
        "/dogs": page("dogs", '<a href="/cats"><img alt="furry"><p>c<b>ats</b></p>here</a>', "/deep", "/late"),
        "/late": moved("/old"),
        "/deep": page("depth", "/deeper"),
        "/reloads": page("news", head=refresh("/reloads")),
        "/menu": reply('<title>Menu</title><a href="/deep"></a>', "text/html"),
        "/query?b=1&a=2": page("queries"),
        "/russian": reply("<p>Привет, как дела у вас сегодня?</p>".encode("koi8-r"), "text/html; charset=koi8-r"),
        "/declared": reply('<meta charset="koi8-r"><p>Ёж спит</p><a href="/я?q=я"></a>'.encode("koi8-r"), "text/html"),
        "/marked": reply("<p>Crème brûlée</p>".encode("utf-16"), "text/html; charset=iso-8859-1"),
        "/mislabelled": reply("Tea\nCafé\n".encode("cp1252"), "text/plain; charset=utf-8"),
        "/notes.txt": reply("Café".encode("cp1252")),
        "/paper.pdf": reply(PDF, "application/pdf"),
        "/broken.pdf": reply("%PDF", "application/pdf"),
        "/packed": reply(gzip.compress(b"Unpacked"), Content_Encoding="gzip"),
        "/picture": reply("GIF89a", "image/gif"),
        "/empty": reply("", "text/html"),
        "/big": reply(big),
        "/announced": reply(big, Content_Length=str(len(big))),
        "/swells": reply(gzip.compress(big), Content_Encoding="gzip"),
        "/fails": reply(status=500),
        "/loop": moved("/loop"),
        "/to-private": moved("/open/../private/2"),
        "/to-file": moved("file:///no/such/file"),
        "/out": moved(other.url),
        "/out-by-refresh": page("stub", head=refresh(other.url)),
        "/noindex": page("hidden", "/via-noindex", head='<meta name="ROBOTS" content="NoIndex">'),
        "/noindex-header": page("hidden", X_Robots_Tag="noindex"),
        "/for-others": page("shown", X_Robots_Tag="otherbot: noindex"),
        "/preview": page("shown", head='<meta name="robots" content="max-image-preview:none">'),
        "/nofollow": page("end", "/unfollowed", head='<meta name="robots" content="nofollow">'),
    }
    listed = [path for path in server.pages if path not in ("/robots.txt", "/rules.txt", "/deep", "/late", "/older")]
    server.pages["/via-noindex"] = page("found")
    server.pages["/"] = page(
        "home",
        '<a href="/cats#a">our\n cats</a> <a href="cats">felines</a> <a href="/dogs">dogs</a>',
        '<a href="/unfollowed" rel="ugc nofollow">no</a> <a href="/deep" rel="nofollow">no</a>',
        *listed,
        *["/query?a=2&b=1", "/private/1", "/missing", "/logo.png", "mailto:a@b.invalid", "http://[", other.url],
    )
    return server, other, *crawled(server, max_depth=2, max_bytes=20_000)


def test_a_page_is_a_document(tour):
    server, _, documents, _ = tour
    assert documents["/cats"].fields == {
        "title": "cats",
        "text": "This page is all about cats, at some length.",
        "anchor": "our cats\n\nfelines\n\nfurry cats here",
    }
    links = [server.url + "/dogs", server.url + "/"]
    assert documents["/cats"].metadata == {"host": server.host, "depth": 1, "links": links}
    assert documents["/dogs"].fields["anchor"] == "dogs\n\nhounds"
    assert documents["/dogs"].metadata["links"] == [server.url + "/cats", server.url + "/deep"]
    assert "anchor" not in documents["/deep"].fields
    assert documents["/deep"].metadata["depth"] == 2
    assert {"/reloads", "/menu", "/query?a=2&b=1", "/via-noindex", "/for-others", "/preview"} < set(documents)


def test_formats_and_encodings(tour):
    texts = {path: document.fields["text"] for path, document in tour[2].items()}
    assert texts["/russian"] == "Привет, как дела у вас сегодня?"
    assert (texts["/declared"], texts["/marked"]) == ("Ёж спит", "Crème brûlée")
    assert texts["/mislabelled"] == "Tea\nCaf\ufffd"  # As a browser shows it.
    assert (texts["/notes.txt"], texts["/paper.pdf"], texts["/packed"]) == ("Café", "A printed report", "Unpacked")


def test_each_skip_has_its_reason(tour):
    _, other, _, skipped = tour
    assert skipped.pop("/broken.pdf").startswith("is damaged")
    assert skipped == {
        "/picture": "not HTML, plain text or PDF",
        "/empty": "holds no text",
        **dict.fromkeys(["/big", "/announced", "/swells"], "larger than --max-bytes 20000"),
        "/fails": "HTTP 500",
        "/missing": "HTTP 404",
        "/%D1%8F?q=%D1": "HTTP 404",  # A link's query is in the page's code page.
        "/loop": "too many redirects",
        **dict.fromkeys(["/private/1", "/to-private"], "forbidden by robots.txt"),
        "/to-file": "redirects to something that is not a web address",
        **dict.fromkeys(["/out", "/out-by-refresh"], "redirects to another host"),
        other.url + "/": "on another host",
        **dict.fromkeys(["/noindex", "/noindex-header"], "marked noindex"),
        "/deeper": "deeper than --max-depth 2",
    }


def test_only_what_is_allowed_is_requested_and_once(tour):
    server, other, _, _ = tour
    assert other.log == []
    assert not [path for path in server.paths if "/private" in path or path in ("/unfollowed", "/deeper", "/logo.png")]
    assert {path for path in server.paths if server.paths.count(path) > 1} == {"/loop", "/fails"}
    assert {agent for _, _, agent in server.log} == {f"firth/{firth.__version__}"}


def test_the_page_limit_is_exact_and_repeats_in_threads(serve, tmp_path):
    server = serve()
    server.pages = {f"/{n or ''}": page(f"number {n}", f"/{2 * n + 1}", f"/{2 * n + 2}") for n in range(30)}

    def build(name):
        firth.Corpus.build(tmp_path / name, Site(server.url, max_pages=5, delay=0), space=False)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(build, "ab")
    assert first == second
    assert sorted(server.paths) == sorted(["/robots.txt", "/", "/1", "/2", "/3", "/4"] * 2)


def test_pages_that_are_not_kept_cannot_keep_a_crawl_going(serve):
    server = serve()
    server.pages = {"/": page("home", *(f"/{n}" for n in range(200)))}
    _, skipped = crawled(server, max_pages=2)
    assert len(server.log) == 110
    assert "ended after 110 requests" in skipped["/199"]


def test_the_longer_of_the_delay_and_crawl_delay_holds(serve, caplog):
    slow = serve()
    usual = serve()
    slow.pages = {"/robots.txt": reply("User-agent: *\nCrawl-delay: 0.6"), "/": moved("/a"), "/a": page("a")}
    usual.pages = {"/robots.txt": reply("User-agent: *\nCrawl-delay: 0.01"), "/": page("b", slow.url)}
    first, second = Site([usual.url, slow.url], delay=0.3)
    assert first.metadata["links"] == [second.id] == [slow.url + "/a"]
    for server, least in (slow, 0.5), (usual, 0.2):
        assert min(after[1] - before[1] for before, after in pairwise(server.log)) > least
    assert "asks for 0.6 s" in caplog.text


def test_seeds_that_give_nothing_say_why(serve):
    other = serve()
    expected = {}

    def seed(reason, pages):
        server = serve()
        server.pages = {"/": page("home")} | pages
        expected[server.url + "/"] = reason
        return server

    unread = [
        seed("forbidden by robots.txt", {"/robots.txt": reply("User-agent: *\nDisallow: /")}),
        seed("its robots.txt: HTTP 503", {"/robots.txt": reply(status=503)}),
        seed("its robots.txt: too many redirects", {"/robots.txt": moved("/robots.txt")}),
        seed("too long to wait", {"/robots.txt": reply("User-agent: *\nCrawl-delay: 86400")}),
        seed(f"add {other.url}/ as a seed", {"/robots.txt": moved(other.url + "/robots.txt")}),
    ]
    seed(f"give {other.url}/new as a seed", {"/": moved(other.url + "/new")})
    site = Site(expected, delay=0)
    with pytest.raises(firth.InputError, match=r"No page could be crawled\. http.*: forbidden by robots\.txt\."):
        list(site)
    assert [(url, expected[url] in reason) for url, reason in site.skipped] == [(url, True) for url in expected]
    assert {path for server in unread for path in server.paths} == {"/robots.txt"}
    assert other.log == []


def test_https_needs_a_trusted_certificate(serve, write, monkeypatch):
    from ipaddress import ip_address

    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    def secure(label):
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name.from_rfc4514_string(f"CN={label}")
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2120, 1, 1))
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
        pem = serialization.Encoding.PEM
        certificate = builder.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(pem)
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(write(f"{label}.pem", certificate), write(f"{label}.key", secret))
        server = serve(context)
        server.pages = {"/robots.txt": reply(Content_Length="0"), "/": reply("Safe", Content_Length="4")}
        return f"https://{server.host}/", certificate

    trusted, certificate = secure("trusted")
    unknown, _ = secure("unknown")
    monkeypatch.setenv("SSL_CERT_FILE", str(write("roots.pem", certificate)))
    site = Site([trusted, unknown], delay=0)
    assert [document.id for document in site] == [trusted]
    assert site.skipped == [(unknown, "its robots.txt: the HTTPS certificate is not trusted")]


def test_the_command_builds_adds_and_replaces(serve, cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("scrapy.cfg", "[settings]\ndefault = absent")
    write("protego.py", "raise SystemExit")
    server = serve()
    store = tmp_path / "site.firth"
    server.pages = {"/": page("cats", "/a", "/b"), "/a": page("dogs"), "/b": page("mice")}

    def crawl(path, *options):
        outcome = cli("crawl", store, server.url + path, "--delay", 0, "--no-space", *options)
        assert outcome.status == 0, outcome.err
        return outcome.err

    assert f"Skipped 1 URL (the crawl ended at --max-pages 2): {server.url}/b" in crawl("/", "--max-pages", 2)
    server.pages["/a"] = page("wolves", "/b")
    assert "now has 3 documents" in crawl("/a")
    corpus = firth.Corpus.open(store)
    assert [row.documents for row in corpus.frequency(["cats", "dogs", "wolves"])] == [1, 0, 1]
    assert corpus.info(where="depth=0").documents == 2
    assert corpus.searcher(pagerank=1).search("*")[0].id == server.url + "/b"
    assert "--force" in cli("crawl", store, server.url, "--language", "de").err
    assert ": 1 document," in crawl("/", "--force", "--max-depth", 0)


def test_a_failed_crawl_leaves_no_store(serve, cli, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = cli("crawl", tmp_path / "s", f"http://127.0.0.1:{closed.getsockname()[1]}", "--delay", 0)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert "connection refused" in outcome.err
    assert not (tmp_path / "s").exists()


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_the_child_opens_no_port_and_ends_with_an_interrupt(serve, tmp_path):
    server = serve()
    command = [sys.executable, "-m", "firth", "crawl", tmp_path / "s", server.url, "--delay", "30"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}, stderr=subprocess.PIPE) as process:
        while not server.log and process.poll() is None:
            time.sleep(0.02)
        (child,) = psutil.Process(process.pid).children()
        listening = [connection for connection in child.net_connections() if connection.status == "LISTEN"]
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
        assert b"Traceback" not in process.stderr.read()
    assert (listening, child.is_running(), list(tmp_path.iterdir())) == ([], False, [])


@pytest.mark.parametrize(
    ("urls", "limits", "message"),
    [
        ("site.invalid", {}, "starts with http:// or https://"),
        ("file:///notes.txt", {}, "starts with http:// or https://"),
        ("http://", {}, "not a valid URL"),
        ("http://site.invalid:port", {}, "not a valid URL"),
        ("http://me:secret@site.invalid", {}, "does not log in"),
        ([], {}, "at least one URL"),
        ("http://site.invalid", {"max_pages": 0}, "max_pages"),
        ("http://site.invalid", {"delay": float("nan")}, "delay"),
    ],
)
def test_bad_settings_are_refused_before_any_request(urls, limits, message):
    with pytest.raises(firth.InputError, match=message):
        Site(urls, **limits)


def test_a_missing_extra_is_named(serve, monkeypatch):
    monkeypatch.setitem(sys.modules, "scrapy", None)
    with pytest.raises(firth.MissingExtraError, match=r"\.\[crawl\]"):
        list(Site(serve().url))


def test_scrapy_is_not_imported_with_the_package():
    subprocess.run([sys.executable, "-c", "import sys, firth.read; assert 'scrapy' not in sys.modules"], check=True)
