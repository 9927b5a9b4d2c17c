"""An error as a status and its cause."""

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from firth._base._errors import StoreError, UnknownItemError
from firth._base._report import logger


def fault_of(error: Exception) -> tuple[int, str]:
    """Return the HTTP status for an error, and the cause to tell the client."""
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        name = next((str(part)[:50] for part in first["loc"] if part not in ("query", "path")), "")
        if first["type"] == "extra_forbidden":
            return 400, f"The parameter {name} is not supported."
        return 400, f"{name}: {first['msg']}."
    if isinstance(error, StoreError):
        logger.error("%s", error)  # It names folders, which are no business of the client's.
        return 503, "The store cannot be read. The server's log says why."
    status = 404 if isinstance(error, UnknownItemError) else 400
    return status, str(error)
