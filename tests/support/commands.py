"""The `handrail` command in this process, which spares a second of imports."""

import contextlib
import io
import os
import sys
from typing import NamedTuple
from unittest import mock

from handrail_sites.cli import main


class Done(NamedTuple):
    status: int
    output: str
    errors: str

    @property
    def failure(self):
        """The message of a command that must have failed."""
        assert self.status != 0, self.output
        return self.errors


class _Stream(io.TextIOWrapper):
    """Like a real standard stream, it takes bytes as well as text."""

    def __init__(self):
        super().__init__(io.BytesIO(), encoding="utf-8", write_through=True)

    def getvalue(self):
        return self.buffer.getvalue().decode()


def run(*arguments, **environment):
    """Keywords are its environment. An exception that would be a traceback fails the test."""
    output, errors, status = _Stream(), _Stream(), 0
    with (
        mock.patch.object(sys, "argv", ["handrail", *map(str, arguments)]),
        mock.patch.dict(os.environ, environment),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(errors),
    ):
        try:
            main()
        except SystemExit as exit:
            status = exit.code or 0
    if isinstance(status, str):
        return Done(1, output.getvalue(), errors.getvalue() + status)
    return Done(status, output.getvalue(), errors.getvalue())
