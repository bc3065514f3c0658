"""What one client can hold of a worker, over real sockets, with seconds that the test counts."""

import asyncio
import contextlib
import socket
import threading

import pytest
import uvicorn

from handrail_sites.operations.connections import (
    LEAST_BODY_RATE,
    MOST_HEAD_BYTES,
    MOST_HEADERS,
    MOST_PIPELINED,
    Connections,
    Wait,
)
from support.sites import eventually

MOST = 8
LARGE = 30_000_000  # more than the kernel's buffers take


def get(path="/"):
    return f"GET {path} HTTP/1.1\r\nhost: site\r\n\r\n".encode()


def post(size, path="/"):
    return f"POST {path} HTTP/1.1\r\nhost: site\r\ncontent-length: {size}\r\n\r\n".encode()


class Worker:
    def __init__(self):
        self.connections = Connections(MOST)
        self.released = asyncio.Event()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.clients = contextlib.ExitStack()
        config = uvicorn.Config(
            self.app, http=self.connections.open, interface="asgi3", lifespan="off", log_config=None
        )
        self.server = uvicorn.Server(config)
        self.loop = config.get_loop_factory()()

    async def app(self, scope, receive, send):
        if scope["path"] == "/held":
            await self.released.wait()
        while scope["path"] != "/early" and (await receive()).get("more_body"):
            pass
        body = bytes(LARGE) if scope["path"] == "/large" else b"ok"
        headers = [(b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    def connect(self, sending=b""):
        client = socket.create_connection(self.listener.getsockname(), timeout=5)
        self.clients.enter_context(client).sendall(sending)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.let_pass(0)
        return client

    def let_pass(self, seconds):
        """Once the worker has dealt with what was sent. Gives how many connections it then has."""

        async def settle():
            for _ in range(20):
                await asyncio.sleep(0)

        async def count():
            await settle()
            for _ in range(seconds):
                self.connections.sweep()
            await settle()
            return len(self.server.server_state.connections)

        return asyncio.run_coroutine_threadsafe(count(), self.loop).result(30)

    def release(self):
        self.loop.call_soon_threadsafe(self.released.set)


@pytest.fixture
def worker(caplog):
    worker = Worker()
    serving = worker.server.serve([worker.listener])
    thread = threading.Thread(target=worker.loop.run_until_complete, args=[serving], daemon=True)
    thread.start()
    eventually(lambda: worker.server.started)
    with worker.clients:
        yield worker
    worker.release()
    worker.server.should_exit = True
    thread.join()
    worker.loop.close()
    assert not caplog.get_records("call")


def status(client):
    """Of the next answer, or None if the connection has ended."""
    answer = b""
    with contextlib.suppress(ConnectionError):
        while not answer.endswith(b"ok") and (more := client.recv(1)):
            answer += more
    return int(answer.split()[1]) if answer else None


def head_of(size):
    return get()[:-2] + b"x: ".ljust(size - len(get()) - 2, b"a") + b"\r\n\r\n"


@pytest.mark.parametrize(
    "sent",
    [
        head_of(MOST_HEAD_BYTES + 1),
        get()[:-2] + b"x: " + b"a" * 5_000_000,
        b"GET /" + b"a" * MOST_HEAD_BYTES,
        get()[:-2] + b"a: b\r\n" * MOST_HEADERS + b"\r\n",
        get()[:-2] + b"a: b\r\n" * 2 * MOST_HEADERS,
    ],
    ids=["a byte over", "endless header", "endless address", "many headers", "endless headers"],
)
def test_too_large_a_head_is_refused_before_its_end(worker, sent):
    assert status(worker.connect(sent)) == 431
    assert worker.let_pass(Wait.LEAVING.value + 1) == 0


def test_each_request_of_a_connection_has_the_whole_limit_and_its_body_is_not_counted(worker):
    client = worker.connect()
    for request in (head_of(MOST_HEAD_BYTES), post(1_000_000) + bytes(1_000_000)) * 2:
        client.sendall(request)
        assert status(client) == 200


def test_trailers_are_bounded_as_headers_are(worker):
    client = worker.connect(b"POST / HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n0\r\nx: ")
    client.sendall(b"a" * MOST_HEAD_BYTES)
    assert status(client) is None


def test_a_silent_connection_is_closed_and_dripping_a_head_gains_no_time(worker):
    silent, dripping = worker.connect(), worker.connect(get())
    assert status(dripping) == 200
    for byte in get()[: Wait.HEAD.value]:
        dripping.sendall(bytes([byte]))
        assert worker.let_pass(1) == 2
    worker.let_pass(1)
    assert (status(silent), status(dripping)) == (None, 408)


def test_a_slow_upload_arrives_and_a_dripping_one_is_dropped(worker):
    seconds = 3 * Wait.BODY.value
    slow, dripping = worker.connect(post(seconds * LEAST_BODY_RATE)), worker.connect(post(1000))
    for _ in range(seconds):
        slow.sendall(bytes(LEAST_BODY_RATE))
        with contextlib.suppress(ConnectionError):
            dripping.sendall(b"a")
        worker.let_pass(1)
    assert (status(slow), status(dripping)) == (200, None)


def test_time_that_the_server_takes_is_not_held_against_a_client(worker):
    waiting = worker.connect(get("/held"))
    unread = worker.connect(post(100_001, "/held") + bytes(100_000))
    assert worker.let_pass(1000) == 2
    worker.release()
    unread.sendall(b"a")
    assert status(waiting) == status(unread) == 200


def test_a_connection_that_was_answered_before_its_body_came_is_not_kept_for_good(worker):
    client = worker.connect(post(1, "/early"))
    assert status(client) == 200
    client.sendall(b"a")
    assert worker.let_pass(Wait.NEXT_REQUEST.value) == 1
    assert worker.let_pass(1) == 0


def test_a_client_that_never_reads_is_dropped_and_a_slow_reader_is_not(worker):
    worker.connect(get("/large") * 3)
    slow = worker.connect(get("/large")).makefile("rb")
    with slow:
        for _ in range(3):
            worker.let_pass(Wait.READING.value // 2)
            assert len(slow.read(LARGE // 5)) == LARGE // 5
        assert worker.let_pass(1) == 1


def test_a_long_pipeline_is_answered_in_part_and_then_closed(worker):
    client = worker.connect(get() * 500)
    assert list(iter(lambda: status(client), None)) == [200] * (MOST_PIPELINED + 1)


def test_at_the_limit_the_longest_idle_give_way_and_work_under_way_does_not(worker):
    waiting, uploading = worker.connect(get("/held")), worker.connect(post(1))
    silent = [worker.connect() for _ in range(3 * MOST)]
    assert worker.let_pass(0) == MOST
    assert status(worker.connect(get())) == 200
    assert status(silent[0]) is None
    worker.release()
    uploading.sendall(b"a")
    silent[-1].sendall(get())
    assert status(waiting) == status(uploading) == status(silent[-1]) == 200


def test_with_every_connection_at_work_a_newcomer_is_refused_until_some_stall(worker):
    for _ in range(MOST):
        worker.connect(post(1))
    assert status(worker.connect()) == 503
    worker.let_pass(2)
    assert status(worker.connect(get())) == 200
