"""One spelling for each URL, and what counts as one host."""

from urllib.parse import urljoin, urlsplit, urlunsplit

from w3lib.url import canonicalize_url, safe_url_string

_USUAL_PORTS = {"http": 80, "https": 443}
_LONGEST_URL = 2083


def web_address(url: str | bytes, base: str = "") -> str | None:
    """Return the URL to ask for, or None if it is not a valid one for HTTP. The other functions take only these."""
    try:
        parts = urlsplit(urljoin(base, safe_url_string(url)))
        name = parts.hostname
        port = parts.port
    except ValueError:
        return None
    if parts.scheme not in _USUAL_PORTS or not name or len(url) > _LONGEST_URL:
        return None
    # Built again from its parts, so that the host that is checked is the one that is contacted.
    host = f"[{name}]" if ":" in name else name
    if port not in (None, _USUAL_PORTS[parts.scheme]):
        host += f":{port}"
    # Dots are resolved here, or `/open/../private` would pass robots.txt.
    path = urlsplit(urljoin("http://host", "/." + (parts.path or "/"))).path
    return urlunsplit((parts.scheme, host, path, parts.query, ""))


def page_id(url: str) -> str:
    """Return a URL with its query sorted and its escapes made uniform. A server may mind that, so it is not fetched."""
    return canonicalize_url(url)


def host_of(url: str) -> str:
    """Return the host's name and any unusual port. So a site may move to HTTPS, but not to a sub-domain."""
    return urlsplit(url).netloc
