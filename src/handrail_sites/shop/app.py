"""The shop, wired: its addresses, its views, and what its templates may name."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import Connection
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from handrail import Refusal, Settings
from handrail.hosts.starlette import Host
from handrail.ledgers.sqlalchemy import Database
from handrail_sites.shop import accounts, checkout, demo, display, orders, pages, previews, products
from handrail_sites.shop.favorites import add_to_favorites, remove_from_favorites
from handrail_sites.shop.remote import ABOUT, NAME
from handrail_sites.shop.search import search_products
from handrail_sites.shop.settings import ShopSettings
from handrail_sites.shop.site import HOME, ShopCall, site, templates
from handrail_sites.shop.tables import MIGRATIONS
from handrail_sites.theme import assistants, template_globals

# For this long, a caller is told that a preview expired, and not that it never existed.
_REMEMBERED = timedelta(days=1)


def set_up(database: Database) -> None:
    """Create or upgrade the shop's tables, and stock it on first start."""
    database.migrate(MIGRATIONS)
    with database.transaction() as db:
        products.add_missing(db, demo.SAMPLES)


def host_for(database: Database, settings: Settings) -> Host:
    """`settings` are those that the sites share. The shop's own come from the environment."""
    templates.environment.globals.update(
        template_globals(templates),
        absolute=assistants.absolute,
        actions=site.actions,
        passkeys=accounts.passkeys,
        display=display,
        journeys=demo.journeys,
        MOST=checkout.MOST,
        SHIPPING=products.SHIPPING,
    )
    search_products.view(pages.show_products)
    add_to_favorites.view(pages.show_favorites)
    remove_from_favorites.view(pages.show_favorites)
    checkout.prepare_checkout.view(pages.show_preview)

    own = ShopSettings(**settings.model_dump(include=set(ShopSettings.model_fields)))
    return Host(site, database, templates=templates, settings=own, base=HOME)


def routes(host: Host, settings: Settings) -> list[Route]:
    return [
        *host.routes,
        host.page("", pages.products_page),
        host.page("/checkout", pages.checkout_page),
        host.page("/orders", pages.orders_page),
        host.page("/sign-in", pages.sign_in_page),
        *assistants.llms_txt(settings, NAME, ABOUT, [("Products", HOME)], base=HOME),
        host.page("/{rest:path}", _no_page),
    ]


def problems(db: Connection) -> Iterator[str]:
    """Broken invariants. A database without a shop has none."""
    if MIGRATIONS.current(db):
        yield from orders.problems(db)


def clean_up(db: Connection, now: datetime) -> int:
    """Remove expired previews, and say how many. A database without a shop has none."""
    return previews.remove_expired(db, now - _REMEMBERED) if MIGRATIONS.current(db) else 0


def _no_page(call: ShopCall, request: Request) -> Response:
    if not request.path_params["rest"]:
        return RedirectResponse(HOME, 302)
    raise Refusal("NOT_FOUND", "PAGE_NOT_FOUND", "The shop has no page at this address.")
