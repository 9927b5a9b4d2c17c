"""A copy of a store that is brought up to date by fetching the packs it lacks."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from firth._base._errors import InputError, StoreError
from firth._base._output import StrPath
from firth._base._report import stage
from firth.store._pack import Pack
from firth.store._snapshot import MANIFEST, open_snapshot, parse_manifest
from firth.store._transaction import creating

# In the manifest's content. Any commit of the copy's own drops it.
_MARK = "replica"
_ATTEMPTS = 5
_TIMEOUT_SECONDS = 30


class _MovedOnError(StoreError):
    """The server no longer has the commit that was being fetched."""


@dataclass(frozen=True)
class _SourceCommit:
    """A commit of the store that is being copied. `chunks` gives a pack's bytes by its name."""

    manifest: dict[str, Any]
    chunks: Callable[[str], Iterator[bytes]]


def replicate(source: StrPath, folder: Path, token: str | None) -> None:
    """Make `folder` a copy of the latest commit of `source`, a folder or a URL, following it if it moves on."""
    commit = _latest(source, token)
    with creating(folder, force=True) as change:
        copy = open_snapshot(folder) if (folder / MANIFEST).exists() else None
        if copy and not copy.content.get(_MARK):
            raise StoreError(f"{folder} is no copy, or has changes of its own, which would be lost. Name a new folder.")
        held: dict[str, Pack] = dict(copy.packs) if copy else {}
        for _ in range(_ATTEMPTS):
            seals = commit.manifest["packs"]
            if any(name in held and held[name].seal != seal for name, seal in seals.items()):
                raise StoreError(f"{folder} is a copy of another store, or of one since deleted. Name a new folder.")
            lacking = {name: seal for name, seal in seals.items() if name not in held}
            with suppress(_MovedOnError), stage("Fetching", sum(seal["size"] for seal in lacking.values())) as advance:
                for name, seal in lacking.items():
                    held[name] = change.receive(name, seal, commit.chunks(name))
                    advance(seal["size"])
                change.last_pack = max(change.last_pack, commit.manifest["last_pack"])
                change.commit(commit.manifest["content"] | {_MARK: True}, [held[name] for name in seals])
                return
            commit = _latest(source, token)
    raise StoreError(f"{source} changes faster than it can be copied. The copy is unchanged.")


def _latest(source: StrPath, token: str | None) -> _SourceCommit:
    if not (isinstance(source, str) and re.match(r"(?i)https?://", source)):
        if re.fullmatch(r"[\w.-]+:\d+/?", str(source)) and not Path(source).exists():
            raise InputError(f"For a server, give its whole URL: http://{source}")
        folder = Path(source).expanduser()
        snapshot = open_snapshot(folder)
        return _SourceCommit(parse_manifest(folder, snapshot.manifest), lambda name: snapshot.packs[name].chunks())
    root = source.rstrip("/") + "/replication"
    try:
        manifest = parse_manifest(Path("the source"), b"".join(_fetched(root, token)))
    except StoreError as error:
        raise StoreError(f"{source} did not give a store. Is it the address of firth serve? {error}") from None
    return _SourceCommit(manifest, lambda name: _fetched(f"{root}/{manifest['packs'][name]['checksum']}", token))


def _fetched(url: str, token: str | None) -> Iterator[bytes]:
    try:
        request = Request(url)
        if token:
            request.add_unredirected_header("Authorization", f"Bearer {token}")
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            while chunk := response.read(1 << 20):
                yield chunk
    except HTTPError as error:
        if error.code == 404:
            raise _MovedOnError("It answered 404.") from None
        advice = " Set FIRTH_TOKEN to the server's token." if error.code == 401 else ""
        raise InputError(f"{url} answered {error.code} {error.reason}.{advice}") from None
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"Cannot fetch {url}: {getattr(error, 'reason', error)}.") from None
