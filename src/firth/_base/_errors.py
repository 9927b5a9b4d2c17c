"""The errors that a user can cause and mend. Each message names the cause and, where there is one, the fix."""

import importlib
from types import ModuleType


class FirthError(Exception):
    """The base of every error that firth raises on purpose."""


class InputError(FirthError, ValueError):
    """A file, text, query or setting cannot be used as it stands."""


class UnfinishedError(InputError):
    """The job can be run again with other resources, so the stages that it has finished are kept."""


class StoreError(FirthError):
    """A store is missing, damaged, too new, in use or cannot be written."""


class UnknownItemError(FirthError, LookupError):
    """An item has no vector. `item` is what was asked for, and `reason` says why."""

    def __init__(self, message: str, item: str = "", reason: str = "") -> None:
        super().__init__(message)
        self.item = item
        self.reason = reason


class MissingExtraError(FirthError, ImportError):
    """The work needs an optional library."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'{purpose} needs the {extra} extra. In firth\'s folder, run: pip install ".[{extra}]"'
        ) from error
