"""The shop as the demo mounts it."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from handrail import Call, Refusal, Settings
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.shop import invariants, pages
from handrail_sites.shop.samples import SAMPLES
from handrail_sites.shop.site import HOME, site, templates
from handrail_sites.shop.store import previews, products
from handrail_sites.shop.tables import MIGRATIONS

# For this long, a caller is told that a preview expired, and not that it never existed.
_REMEMBERED = timedelta(days=1)


def set_up(database: Database) -> None:
    """Create or upgrade the shop's tables, and stock it on first start."""
    database.migrate(MIGRATIONS)
    with database.transaction() as db:
        products.add_missing(db, SAMPLES)


def routes(database: Database, settings: Settings) -> list[Route]:
    host = Host(site, database, templates=templates, settings=settings, base=HOME)
    return [
        *host.routes,
        host.page("", pages.products_page),
        host.page("/checkout", pages.checkout_page),
        host.page("/orders", pages.orders_page),
        host.page("/{rest:path}", _no_page),
    ]


def problems(db: Connection) -> Iterator[str]:
    """Broken invariants. A database without a shop has none."""
    if MIGRATIONS.current(db):
        yield from invariants.problems(db)


def clean_up(db: Connection, now: datetime) -> int:
    """Remove stale previews, and say how many. A database without a shop has none."""
    return previews.remove_expired(db, now - _REMEMBERED) if MIGRATIONS.current(db) else 0


def _no_page(call: Call, request: Request) -> Response:
    if not request.path_params["rest"]:
        return RedirectResponse(HOME, 302)
    raise Refusal("NOT_FOUND", "PAGE_NOT_FOUND", "The shop has no page at this address.")
