"""The processes that serve. Each finds its database and settings in the environment."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from ipaddress import ip_network

import uvicorn
from pydantic import field_validator
from starlette.applications import Starlette

from handrail import SetupError
from handrail.ledgers.sqlalchemy import Database
from handrail.operations.logs import log_config
from handrail.sites.apps import build
from handrail.sites.events.settings import EventsSettings

log = logging.getLogger("handrail")

# In seconds.
_GRACE = 10  # for requests under way at shutdown; longer than any of them waits for a lock
_SILENCE = 30  # after which a worker counts as hung and is replaced
_KEEP_ALIVE = 75  # longer than a proxy's, or it would send requests down closing connections
_PAUSE = 2  # before another try at starting a worker


class ServerSettings(EventsSettings):
    trusted_proxies: str = ""

    @field_validator("trusted_proxies")
    @classmethod
    def _networks(cls, listed: str) -> str:
        try:
            return ",".join(str(ip_network(each)) for each in listed.replace(",", " ").split())
        except ValueError:
            raise ValueError("list addresses or networks, such as 127.0.0.1,10.0.0.0/8") from None


def run(app: str, host: str, port: int, workers: int, settings: ServerSettings) -> None:
    """Serve until told to stop. `app` is "serve" or "demo"."""
    # uvicorn repeats the signal once it has shut down. Taken as Ctrl+C, that ends with status 0.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    uvicorn.run(
        f"{__name__}:{app}",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=_GRACE,
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_worker_healthcheck=_SILENCE,
        log_config=log_config(),
        # Addresses hold private links, so requests are not logged.
        access_log=False,
        server_header=False,
        ws="none",
    )


def serve() -> Starlette:
    return _start(demo=False)


def demo() -> Starlette:
    return _start(demo=True)


def _start(*, demo: bool) -> Starlette:
    logging.captureWarnings(True)
    parent = multiprocessing.parent_process()
    if parent is not None:
        threading.Thread(target=_stop_after, args=(parent,), daemon=True).start()
    try:
        app = build(Database(os.environ["HANDRAIL_DB"]), EventsSettings(demo=demo))
        # What start-up made lives for good, so the collector need not look through it again.
        gc.freeze()
        return app
    except SetupError as error:
        log.error("A worker could not start. %s", str(error))
    except Exception:
        log.exception("A worker could not start")
    # The parent starts another at once, and the database may need a while to come back.
    time.sleep(0 if parent is None else _PAUSE)
    sys.exit(1)


def _stop_after(parent: multiprocessing.process.BaseProcess) -> None:
    """A worker that outlived a killed parent would hold the port against the next start."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
