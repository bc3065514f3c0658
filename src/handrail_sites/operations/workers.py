"""The processes that serve. Each finds its database and settings in the environment."""

import asyncio
import faulthandler
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from ipaddress import ip_network
from typing import Any

import uvicorn
from pydantic import field_validator
from starlette.applications import Starlette

from handrail import SetupError
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.settings import EventsSettings
from handrail_sites.operations import supervisor
from handrail_sites.operations.apps import build
from handrail_sites.operations.connections import MOST_CONNECTIONS, Connections, Wait
from handrail_sites.operations.logs import log_config
from handrail_sites.operations.tuning import tune
from handrail_sites.shop.settings import ShopSettings

log = logging.getLogger("handrail")

_GRACE = 10  # seconds for requests under way at shutdown; longer than any of them waits for a lock


class ServerSettings(EventsSettings, ShopSettings):
    trusted_proxies: str = ""

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, listed: str) -> str:
        try:
            return ",".join(str(ip_network(each)) for each in listed.replace(",", " ").split())
        except ValueError:
            raise ValueError("list addresses or networks, such as 127.0.0.1,10.0.0.0/8") from None


def run(host: str, port: int, workers: int, settings: ServerSettings) -> None:
    """Serve until Ctrl+C or SIGTERM."""
    # It only binds, so connections are refused until a worker is ready for them.
    listener = uvicorn.Config("", host=host, port=port, log_config=None).bind_socket()
    mode = "demo" if settings.demo else "serve"
    replacement = [sys.executable, "-P", "-m", __name__, mode]
    _work(settings, listener, supervisor.fork_workers(workers, listener, replacement))


def _work(settings: ServerSettings, listener: socket.socket, line: socket.socket) -> None:
    # A process that a worker starts must not hold the port.
    listener.set_inheritable(False)
    line.set_inheritable(False)
    faulthandler.register(signal.SIGUSR1)
    # uvicorn repeats the signal once it has shut down. Taken as Ctrl+C, that ends with status 0.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        supervisor.stop_with_parent(line)
        connections = Connections(_room_for_connections())
        config = uvicorn.Config(
            partial(start, demo=settings.demo),
            http=connections.open,  # type: ignore[arg-type]
            **uvicorn_options(settings),
        )
        _BeatingServer(config, connections, line).run([listener])


def _room_for_connections() -> int:
    """Takes all the descriptors that the system allows, and leaves some for other uses."""
    import resource  # Windows has none

    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = 2 * MOST_CONNECTIONS if hard == resource.RLIM_INFINITY else hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return min(MOST_CONNECTIONS, allowed * 3 // 4)


def uvicorn_options(settings: ServerSettings) -> dict[str, Any]:
    return {
        "factory": True,
        "proxy_headers": bool(settings.trusted_proxies),
        "forwarded_allow_ips": settings.trusted_proxies,
        "timeout_graceful_shutdown": _GRACE,
        "timeout_keep_alive": Wait.NEXT_REQUEST.value,
        "log_config": log_config(),
        # Addresses hold private links, so requests are not logged.
        "access_log": False,
        "server_header": False,
        "ws": "none",
    }


class _BeatingServer(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, connections: Connections, line: socket.socket
    ) -> None:
        super().__init__(config)
        self._connections = connections
        self._line = line

    async def main_loop(self) -> None:
        self._every_second()
        await super().main_loop()

    def _every_second(self) -> None:
        """On the event loop, which waits for no database: an outage is not taken for a hang."""
        asyncio.get_running_loop().call_later(supervisor.ROUND, self._every_second)
        supervisor.beat(self._line)
        self._connections.sweep()


def start(*, demo: bool) -> Starlette:
    logging.captureWarnings(True)
    try:
        app = build(Database(os.environ["HANDRAIL_DB"]), EventsSettings(demo=demo))
        tune()
        return app
    except SetupError as error:
        log.error("A worker could not start. %s", str(error))
    except Exception:
        log.exception("A worker could not start")
    sys.exit(1)


if __name__ == "__main__":
    _work(
        ServerSettings(demo=sys.argv[1] == "demo"),
        listener=socket.socket(fileno=int(sys.argv[2])),
        line=socket.socket(fileno=int(sys.argv[3])),
    )
