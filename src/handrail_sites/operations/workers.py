"""The processes that serve. Each finds its database and settings in the environment."""

import gc
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from ipaddress import ip_network

import uvicorn
from pydantic import field_validator
from starlette.applications import Starlette

from handrail import SetupError
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.events.settings import EventsSettings
from handrail_sites.operations.apps import build
from handrail_sites.operations.logs import log_config
from handrail_sites.operations.supervisor import supervise
from handrail_sites.shop.settings import ShopSettings

log = logging.getLogger("handrail")

# In seconds.
_GRACE = 10  # for requests under way at shutdown; longer than any of them waits for a lock
_KEEP_ALIVE = 75  # longer than a proxy's, or it would send requests down closing connections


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
    config = uvicorn.Config(
        partial(_start, demo=settings.demo),
        factory=True,
        host=host,
        port=port,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=_GRACE,
        timeout_keep_alive=_KEEP_ALIVE,
        log_config=log_config(),
        # Addresses hold private links, so requests are not logged.
        access_log=False,
        server_header=False,
        ws="none",
    )
    # uvicorn repeats the signal once it has shut down. Taken as Ctrl+C, that ends with status 0.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if workers == 1:
            _serve(config)
        else:
            supervise(partial(_serve, config), config.bind_socket(), workers)


def _serve(config: uvicorn.Config, sockets: list[socket.socket] | None = None) -> None:
    config.configure_logging()
    logging.captureWarnings(True)
    uvicorn.Server(config).run(sockets)


def _start(*, demo: bool) -> Starlette:
    try:
        app = build(Database(os.environ["HANDRAIL_DB"]), EventsSettings(demo=demo))
        # What start-up made lives for good, so the collector need not look through it again.
        gc.freeze()
        # A call frees what it makes, and the default would sweep after every few.
        gc.set_threshold(10_000)
        return app
    except SetupError as error:
        log.error("A worker could not start. %s", str(error))
    except Exception:
        log.exception("A worker could not start")
    sys.exit(1)
