"""Limits on what a client can hold: memory, time and a descriptor. uvicorn has none of its own.

No request reads a clock or sets a timer for them. `Connections.sweep` counts the seconds instead,
so time in which the worker itself stood still is held against nobody.
"""

import asyncio
from enum import Enum
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MOST_CONNECTIONS = 4096
MOST_HEAD_BYTES = 32 * 1024  # the request line and the headers together
MOST_HEADERS = 100
MOST_PIPELINED = 16
LEAST_BODY_RATE = 500  # bytes a second


class Wait(Enum):
    """What the server awaits from a client, and for how many seconds."""

    HEAD = 10
    BODY = 30  # behind the least rate
    READING = 60  # with no progress
    NEXT_REQUEST = 75  # longer than a proxy's, or it would send requests down closing connections
    LEAVING = 2  # after a refusal, which an abrupt close could wipe out unread


_STALLED = 2  # seconds, after which a transfer gives way as an idle connection does


class Connections:
    """One worker's. Give uvicorn `open` as its `http`, and call `sweep` every second."""

    def __init__(self, most: int = MOST_CONNECTIONS) -> None:
        self._most = most
        self._open: dict[Connection, None] = {}  # oldest first

    def open(self, **arguments: Any) -> "Connection":
        return Connection(self, **arguments)

    def admit(self, newcomer: "Connection") -> bool:
        if len(self._open) >= self._most:
            self._make_room()
        if len(self._open) >= self._most:
            return False
        self._open[newcomer] = None
        return True

    def forget(self, connection: "Connection") -> None:
        self._open.pop(connection, None)

    def sweep(self) -> None:
        for connection in list(self._open):
            connection.count_second()

    def _make_room(self) -> None:
        """For many at once, so that a flood does not cost a search for each of its connections."""
        spare = [each for each in self._open if each.can_give_way()]
        spare.sort(key=lambda each: each.waited, reverse=True)
        for connection in spare[: self._most // 16 + 1]:
            self.forget(connection)
            connection.transport.abort()


class Connection(HttpToolsProtocol):
    def __init__(self, among: Connections, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._among = among
        self.waited = 0.0  # seconds
        self._awaited = Wait.HEAD
        # What may arrive before the next piece of a body, so it bounds trailers too.
        self._room = MOST_HEAD_BYTES
        self._unsent = 0
        self._answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if not self._among.admit(self):
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE)
            transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._among.forget(self)
        if self._answering:
            # uvicorn tells only the last request of a pipeline.
            self._answering.disconnected = True
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and self._awaited is not Wait.LEAVING and not self.transport.is_closing():
            if self._awaited is Wait.NEXT_REQUEST:
                self._awaited, self.waited = Wait.HEAD, 0
            piece, data = data[: self._room], data[self._room :]
            self._room -= len(piece)
            super().data_received(piece)
            if len(self.pipeline) > MOST_PIPELINED:
                self._cut_pipeline()
            elif not self._room or len(self.headers or ()) > MOST_HEADERS:
                self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)

    def on_headers_complete(self) -> None:
        if self._awaited is Wait.LEAVING:
            return
        if len(self.headers) > MOST_HEADERS:
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)
            return
        super().on_headers_complete()
        self._awaited, self.waited, self._room = Wait.BODY, 0, MOST_HEAD_BYTES
        self._answering = self._answering or self.cycle

    def on_body(self, body: bytes) -> None:
        if self._awaited is Wait.BODY:
            self._room = MOST_HEAD_BYTES
            self.waited = max(0, self.waited - len(body) / LEAST_BODY_RATE)
            super().on_body(body)

    def on_message_complete(self) -> None:
        if self._awaited is Wait.BODY:
            self._awaited, self.waited, self._room = Wait.NEXT_REQUEST, 0, MOST_HEAD_BYTES
            super().on_message_complete()

    def on_response_complete(self) -> None:
        self._answering = self.pipeline[-1][0] if self.pipeline else None
        self.waited = 0
        super().on_response_complete()

    def count_second(self) -> None:
        wait, unsent = self._wait(), self.transport.get_write_buffer_size()
        if wait is None or unsent != self._unsent:
            self.waited, self._unsent = 0, unsent
            return
        self.waited += 1
        if self.waited <= wait.value:
            return
        if wait is Wait.HEAD and self._room < MOST_HEAD_BYTES:
            self._refuse(HTTPStatus.REQUEST_TIMEOUT)
        else:
            self.transport.abort()

    def can_give_way(self) -> bool:
        wait = self._wait()
        if wait in (Wait.BODY, Wait.READING):
            return self.waited >= _STALLED
        return wait is not None

    def _wait(self) -> Wait | None:
        """None while it is the server's turn."""
        if self.transport.get_write_buffer_size():
            return Wait.READING
        if self._answering is None:
            return self._awaited
        is_held_back = self.flow.read_paused or self._answering.waiting_for_100_continue
        return Wait.BODY if self._answering.more_body and not is_held_back else None

    def _cut_pipeline(self) -> None:
        """The last answer closes the connection, which tells a client to send the rest again."""
        while len(self.pipeline) > MOST_PIPELINED:
            self.pipeline.popleft()
        self.cycle = self.pipeline[0][0]
        self.cycle.keep_alive = False
        self._awaited = Wait.LEAVING

    def _refuse(self, status: HTTPStatus) -> None:
        if self._awaited is Wait.LEAVING:
            return
        is_mid_request = self._answering or self._awaited is Wait.BODY
        self._awaited, self.waited, self.headers = Wait.LEAVING, 0, []
        if is_mid_request:
            self.transport.abort()
            return
        self.transport.write(
            f"HTTP/1.1 {status.value} {status.phrase}\r\n"
            "content-type: text/plain\r\n"
            f"content-length: {len(status.phrase)}\r\n"
            f"connection: close\r\n\r\n{status.phrase}".encode()
        )
        self.transport.write_eof()
