"""An open store: the way from a `Corpus` to its commits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from firth._api._commit import Commit
from firth._base._memo import Memo
from firth._base._report import note
from firth.contexts._corpus_source import OUT_OF_DATE
from firth.corpus._index import Index
from firth.space._space import Space
from firth.store._snapshot import Snapshot, open_snapshot

if TYPE_CHECKING:
    from firth.store._transaction import Transaction


class Store:
    """A store's folder, which follows each new commit. Every `Corpus` has one, as `corpus.store`."""

    def __init__(self, folder: Path, snapshot: Snapshot) -> None:
        self.folder = folder.absolute()
        # One attribute, so that another thread never sees a snapshot beside the wrong commit.
        self._last = snapshot, Commit.of(snapshot)

    @staticmethod
    def open(folder: Path) -> "Store":
        """Open the store in this folder, or raise `StoreError`."""
        return Store(folder, open_snapshot(folder))

    def snapshot(self) -> Snapshot:
        """Return the manifest and packs of the latest commit."""
        return self._latest()[0]

    def commit(self) -> Commit:
        """Return the latest commit. It is the same object until the store changes."""
        return self._latest()[1]

    def index(self) -> Index:
        """Return the latest commit's index."""
        return self.commit().index

    def space(self, name: str) -> Space:
        """Open the named space. It goes on quoting from the latest commit, and says when it is out of date."""
        return self.commit().space(name, self.index)

    @contextmanager
    def changing(self) -> Iterator[tuple[Commit, "Transaction"]]:
        """Lock the store, and give its latest commit and a transaction to write the next one with."""
        from firth.store._transaction import changing

        self.commit()  # A folder that is no longer a store must not be given a lock.
        with changing(self.folder) as change:
            yield self.commit(), change

    def _latest(self) -> tuple[Snapshot, Commit]:
        last = self._last
        snapshot = open_snapshot(self.folder, last[0])
        if snapshot is not last[0]:
            last = self._last = snapshot, Commit.of(snapshot)
        return last


class PinnedStore(Store):
    """A store that stays at one commit, so that a request to the server sees the same one throughout."""

    def __init__(self, folder: Path, snapshot: Snapshot) -> None:
        super().__init__(folder, snapshot)
        self._spaces = Memo()

    def space(self, name: str) -> Space:
        """Open the named space once for all askers, and tell each of them if it is out of date."""
        commit = self.commit()
        if commit.status(name) == "out of date":
            note(OUT_OF_DATE)
        return self._spaces.get(name, lambda: commit.space(name))

    def _latest(self) -> tuple[Snapshot, Commit]:
        return self._last
