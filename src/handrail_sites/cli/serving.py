"""`handrail demo` and `handrail serve`."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import typer

from handrail import SetupError
from handrail_sites.cli.data import DEMO_DB, SITE_DB, Db, open_database
from handrail_sites.cli.errors import CommandError

_CAN_FORK = hasattr(os, "fork")

commands = typer.Typer()

Address = Annotated[str, typer.Option("--host", help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
Workers = Annotated[int, typer.Option(min=1, max=64, help="How many processes serve.")]


@commands.command()
def demo(
    db: Db = DEMO_DB, host: Address = "127.0.0.1", port: Port = 8000, workers: Workers = 1
) -> None:
    """Events and the shop, with sample data and an agent console."""
    _run(db, host, port, workers, demo=True)


@commands.command()
def serve(
    db: Db = SITE_DB, host: Address = "127.0.0.1", port: Port = 8000, workers: Workers = 1
) -> None:
    """Events alone, for real use."""
    _run(db, host, port, workers, demo=False)


def _run(db: str, host: str, port: int, workers: int, *, demo: bool) -> None:
    from handrail_sites.operations.workers import ServerSettings

    if _CAN_FORK:
        from handrail_sites.operations.workers import run
    else:
        from handrail_sites.operations.windows import run

    settings = ServerSettings(demo=demo)
    name = f"[{host}]" if ":" in host else host
    if host in ("127.0.0.1", "0.0.0.0", "::", "::1"):
        name = "localhost"  # where passkeys work, as they do not on 127.0.0.1
    address = f"http://{name}:{port}"
    os.environ["HANDRAIL_BASE_URL"] = settings.base_url or address
    os.environ["HANDRAIL_DB"] = db
    _check_port(host, port)
    _set_up_apart(db, settings.demo)
    print(f"Handrail is serving at {address}  (Ctrl+C stops it)", flush=True)
    run(host, port, workers, settings)


def _set_up_apart(db: str, demo: bool) -> None:
    """In a process of its own, or the workers would inherit all that an upgrade loads."""
    import multiprocessing

    # A fork would inherit, held for good, any lock of SQLite's that another thread has.
    is_alone = threading.active_count() == 1
    context: Any = multiprocessing.get_context("fork" if _CAN_FORK and is_alone else "spawn")
    failures, report = context.Pipe(duplex=False)
    process = context.Process(target=_set_up, args=(db, demo, report.send))
    process.start()
    report.close()
    try:
        failure = failures.recv()
    except EOFError:
        failure = "The database could not be set up."
    process.join()
    if failure:
        raise CommandError(failure)


def _set_up(db: str, demo: bool, report: Callable[[str], None]) -> None:
    from handrail_sites.operations.apps import set_up

    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            with open_database(db, create=True) as database:
                set_up(database, demo=demo)
        except (CommandError, SetupError, OSError) as error:
            report(str(error))
        else:
            report("")


def _check_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise CommandError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port."
        ) from None
