"""Checking a whole store."""

import numpy as np

from firth._api._commit import Commit
from firth._base._report import stage
from firth.corpus._check import check_index
from firth.space._model import Model
from firth.store._pack import damaged
from firth.store._snapshot import Snapshot


def check_store(snapshot: Snapshot) -> None:
    """Raise `StoreError` if a checksum is wrong, or the arrays of the index or of a space disagree."""
    with stage("Checking", len(snapshot.packs)) as advance:
        for pack in snapshot.packs.values():
            pack.check()
            advance(1)
        commit = Commit.of(snapshot)
        check_index(commit.index)
        for pack in commit.spaces.values():
            if not _is_sound(Model.unpacked(pack.arrays, pack.details)):
                raise damaged(pack.path, "holds a space whose arrays do not agree")


def _is_sound(model: Model) -> bool:
    """Return whether the model's arrays agree, so that no kernel could read outside one."""
    rows = model.rows
    if any(len(array) != len(rows) for array in (rows.keys, rows.frequencies, model.lengths, model.key_order)):
        return False
    if rows.vectors is not None and not (len(rows.vectors) == len(rows) and np.isfinite(rows.vectors[:]).all()):
        return False
    return all(
        cells.height == len(rows)
        and cells.offsets[-1] == len(cells.columns) == len(cells.values)
        and (np.diff(cells.offsets[:]) >= 0).all()
        and cells.columns[:].max(initial=0) < cells.width
        for cells in rows.cells
    )
