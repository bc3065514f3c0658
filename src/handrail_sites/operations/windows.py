"""Serving on Windows, which cannot fork. uvicorn starts the workers, and replaces one that ends.

It finds a worker's parts by their names, so each worker has its own from its import of this.
"""

import asyncio
from functools import partial

import uvicorn
from starlette.applications import Starlette

from handrail_sites.operations.connections import Connections
from handrail_sites.operations.workers import ServerSettings, start, uvicorn_options

# Several workers wait by `select`, which takes 512 sockets there.
connections = Connections(most=480)


def run(host: str, port: int, workers: int, settings: ServerSettings) -> None:
    """Serve until Ctrl+C."""
    uvicorn.run(
        f"{__name__}:demo" if settings.demo else f"{__name__}:site",
        host=host,
        port=port,
        workers=workers,
        http=f"{__name__}:connections.open",
        **uvicorn_options(settings),
    )


def _start(*, demo: bool) -> Starlette:
    _sweep_every_second()
    return start(demo=demo)


def _sweep_every_second() -> None:
    asyncio.get_running_loop().call_later(1, _sweep_every_second)
    connections.sweep()


demo = partial(_start, demo=True)
site = partial(_start, demo=False)
