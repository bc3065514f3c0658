"""A log that says what failed and where, and never quotes a visitor.

An exception's message may hold a name, an address or a token, so only its type and place are kept.
"""

import logging
import re
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from handrail.ledgers.outages import describe

_ADDRESS = re.compile(r"[^\s<>'\"(),]{1,64}@[^\s<>'\"(),]+")


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        heading = f"{moment} {record.levelname} {record.name}[{record.process}]"
        message = _ADDRESS.sub("[address]", _message(record))
        error = record.exc_info[1] if record.exc_info else None
        return "\n".join([f"{heading} {message}", *_causes(error)])


def _message(record: logging.LogRecord) -> str:
    library = record.name.partition(".")[0]
    if library not in ("handrail", "uvicorn"):
        # Other libraries put their data straight into the text.
        return f"reported at {record.pathname}:{record.lineno}"
    text = describe(record.msg) if isinstance(record.msg, BaseException) else str(record.msg)
    if record.args and isinstance(record.args, tuple):
        # If this raised, logging would print the record as it is.
        with suppress(TypeError, ValueError):
            text %= tuple(_argument(each, ours=library == "handrail") for each in record.args)
    return text.partition("\n")[0]


def _argument(value: object, *, ours: bool) -> object:
    if isinstance(value, BaseException):
        return describe(value)
    return value if ours or isinstance(value, int | float) else "…"


def _causes(error: BaseException | None) -> Iterator[str]:
    seen: set[int] = set()
    while error is not None and id(error) not in seen:
        yield f"  {'caused by ' if seen else ''}{describe(error)}"
        seen.add(id(error))
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            yield f"    at {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
        if isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        else:
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def log_config() -> dict[str, Any]:
    """For `logging.config.dictConfig`. Everything goes to standard error."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"discreet": {"()": DiscreetFormatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"handrail": {"level": "INFO"}},
    }
