"""Checking a whole store."""

import numpy as np

from firth._api._commit import Commit
from firth._base._report import stage
from firth.corpus._check import check_index
from firth.space._model import Model
from firth.store._pack import damaged
from firth.store._snapshot import Snapshot


def check_store(snapshot: Snapshot) -> None:
    with stage("Checking", len(snapshot.packs)) as advance:
        for pack in snapshot.packs.values():
            pack.check()
            advance(1)
        state = Commit.of(snapshot)
        check_index(state.index)
        for pack in state.spaces.values():
            if not _is_sound(Model.unpacked(pack.arrays, pack.details)):
                raise damaged(pack.path, "holds a space whose arrays do not agree")


def _is_sound(model: Model) -> bool:
    rows = model.rows
    per_row = [rows.keys, rows.frequencies, model.lengths, model.key_order]
    return (
        all(len(array) == len(rows) for array in per_row)
        and (rows.vectors is None or (len(rows.vectors) == len(rows) and np.isfinite(rows.vectors[:]).all()))
        and all(
            cells.height == len(rows)
            and cells.offsets[-1] == len(cells.columns) == len(cells.values)
            and (np.diff(cells.offsets[:]) >= 0).all()
            and cells.columns[:].max(initial=0) < cells.width
            for cells in rows.cells
        )
    )
