"""The shop's pages, and the regions that its actions redraw."""

from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from handrail import Refusal, Shown, Update
from handrail_sites.shop import orders, previews, products
from handrail_sites.shop.accounts import account_of
from handrail_sites.shop.checkout import PreviewReady, Purchase, confirm_checkout, prepare_checkout
from handrail_sites.shop.favorites import Favorite, favorites_of
from handrail_sites.shop.products import Product, ProductChoice
from handrail_sites.shop.search import FoundProducts, ProductSearch, search_products
from handrail_sites.shop.site import HOME, ShopCall, site, templates
from handrail_sites.theme import assistants


def products_page(call: ShopCall, request: Request) -> Response:
    query = request.query_params
    asked = {name: query[name] for name in ("query", "maxPrice") if query.get(name)}
    try:
        shown = call.read(search_products, asked)
        results: dict[str, object] = {"found": shown.output, "shown": shown.page}
    except Refusal as refusal:
        field = (refusal.data or {}).get("field")
        results = {
            "found": None,
            "shown": [],
            "error": call.explain(refusal),
            "refused_field": field,
        }
    tools = [site.actions[name] for name in site.catalog]
    context = {**_customer(call), **_checkout(call), **results, "asked": asked}
    page = templates.render(call, "products.html", tools=tools, **context)
    return HTMLResponse(page, 200 if results["found"] else 400)


def checkout_page(call: ShopCall, request: Request) -> Response:
    tools = [prepare_checkout, confirm_checkout]
    context = {**_customer(call), **_checkout(call)}
    return HTMLResponse(templates.render(call, "checkout.html", tools=tools, **context))


def orders_page(call: ShopCall, request: Request) -> Response:
    by_id = {product.id: product for product in products.everything(call.db)}
    placed = [(order, by_id[order.product_id]) for order in orders.of_person(call.db, call.person)]
    return HTMLResponse(templates.render(call, "orders.html", placed=placed, **_customer(call)))


def sign_in_page(call: ShopCall, request: Request) -> Response:
    """It leads back to an assistant's link, and to no other address that it is given."""
    wanted = request.query_params.get("next", "")
    link = wanted if assistants.is_link(wanted, HOME) else None
    return HTMLResponse(templates.render(call, "sign_in.html", link=link, **_customer(call)))


def show_products(
    call: ShopCall, wanted: ProductSearch, shown: Shown[FoundProducts, list[Product]]
) -> Update:
    limit = None if wanted.max_price is None else str(wanted.max_price).removesuffix(".0")
    params = {"query": wanted.query or None, "maxPrice": limit}
    asked = {name: value for name, value in params.items() if value}
    context = {**_customer(call), "found": shown.output, "shown": shown.page, "asked": asked}
    return Update(_regions(call, ["search", "products"], context), params)


def show_favorites(call: ShopCall, choice: ProductChoice, state: Favorite) -> Update:
    context = _customer(call)
    product = products.get(call.db, state.product_id)
    heart = templates.render(call, "_heart.html", product=product, **context)
    return Update({**_regions(call, ["favorites"], context), f"heart:{state.product_id}": heart})


def show_preview(call: ShopCall, purchase: Purchase, previewed: PreviewReady) -> Update:
    return Update(_regions(call, ["checkout"], {**_customer(call), **_checkout(call)}))


def _regions(call: ShopCall, names: list[str], context: dict[str, Any]) -> dict[str, str]:
    return {name: templates.render(call, f"_{name}.html", **context) for name in names}


def _customer(call: ShopCall) -> dict[str, Any]:
    return {"account": account_of(call), "favorites": favorites_of(call)}


def _checkout(call: ShopCall) -> dict[str, Any]:
    """The latest preview while it holds, with its order if it has one."""
    preview = previews.latest(call.db, call.person)
    order = preview and orders.of_preview(call.db, preview.id)
    # An order placed at the last moment still gets its time on the page.
    is_recent = order and call.now.timestamp() < order.placed_at + 600
    if preview is None or (preview.has_expired(call.now) and not is_recent):
        return {"preview": None}
    return {"preview": preview, "order": order, "item": products.get(call.db, preview.product_id)}
