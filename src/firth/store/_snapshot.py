"""Reading a store: the manifest, and all the packs that it names, opened at once."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from firth._base._errors import StoreError
from firth._runtime._scratch import WORK
from firth.store._pack import Pack, damaged

FORMAT = 1
MANIFEST = "firth.json"
PACK_NAME = re.compile(r"[a-z]+-(\d{6,})\.pack")


@dataclass(frozen=True)
class Snapshot:
    """One commit. It stays readable whatever is committed later."""

    manifest: bytes
    content: dict[str, Any]
    packs: dict[str, Pack]


def checksum_of(manifest: dict[str, Any]) -> str:
    return xxh3_64_hexdigest(json.dumps(manifest, sort_keys=True).encode())


def read_manifest(folder: Path) -> bytes:
    try:
        return (folder / MANIFEST).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        if (folder / WORK).is_dir():
            raise StoreError(f"{folder} is not yet built. If its build was stopped, run it again to go on.") from None
        problem = f"{folder} is not a firth store" if folder.exists() else f"There is no store at {folder}"
        raise StoreError(f"{problem}. Make one with: firth build STORE INPUT") from None
    except OSError as error:
        raise StoreError(f"Cannot read the store {folder}: {error.strerror}.") from error


def parse_manifest(folder: Path, text: bytes) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads(text)
        is_newer = manifest["format"] > FORMAT
    except (ValueError, TypeError, KeyError):
        raise damaged(folder / MANIFEST, "cannot be read") from None
    if is_newer:
        raise StoreError(
            f"{folder} has store format {manifest['format']}, and this firth reads up to format {FORMAT}. "
            "Upgrade firth."
        )
    if manifest.pop("checksum", None) != checksum_of(manifest):
        raise damaged(folder / MANIFEST, "has been altered")
    if not all(map(PACK_NAME.fullmatch, manifest["packs"])):
        raise damaged(folder / MANIFEST, "names a file that is no part of a store")
    return manifest


def open_snapshot(folder: Path, last: Snapshot | None = None) -> Snapshot:
    """The latest commit, sharing with `last` whatever has not changed."""
    text = read_manifest(folder)
    if last and last.manifest == text:
        return last
    while True:
        manifest = parse_manifest(folder, text)
        try:
            packs = {}
            for name, seal in manifest["packs"].items():
                known = last.packs.get(name) if last else None
                packs[name] = known if known and known.seal == seal else Pack(folder / name, seal)
            return Snapshot(text, manifest["content"], packs)
        except FileNotFoundError as error:
            # A writer may have committed, and cleared up, since the manifest was read.
            if text == (text := read_manifest(folder)):
                raise damaged(Path(error.filename), "is missing") from None
        except OSError as error:
            raise StoreError(f"Cannot read the store {folder}: {error.strerror}.") from error
