"""What the shop offers to assistants, which have no page and no customer."""

from handrail import Remote, Summary
from handrail_sites.shop import display
from handrail_sites.shop.checkout import confirm_checkout, in_stock, prepare_checkout
from handrail_sites.shop.favorites import add_to_favorites, remove_from_favorites
from handrail_sites.shop.products import ProductChoice, known_product
from handrail_sites.shop.search import search_products
from handrail_sites.shop.site import HOME, ShopCall, site

NAME = "Demo shop"
ABOUT = (
    "A demo shop for desk accessories: find products, keep favourites and order. Prices are in "
    "New Taiwan dollars. Every order is simulated: nothing is charged or shipped."
)


def _ask_to_add(call: ShopCall, choice: ProductChoice) -> Summary:
    question = call.say("Add this to your favourites?")
    return Summary(question, _product_lines(call, choice), confirm=call.say("Add favourite"))


def _ask_to_remove(call: ShopCall, choice: ProductChoice) -> Summary:
    question = call.say("Remove this from your favourites?")
    return Summary(question, _product_lines(call, choice), confirm=call.say("Remove favourite"))


def _product_lines(call: ShopCall, choice: ProductChoice) -> dict[str, str]:
    product = known_product(call, choice.product_id)
    return {call.say("Product"): product.name, call.say("Price"): display.money(product.price)}


remote = Remote(site, name=NAME, instructions=ABOUT, sign_in=f"{HOME}/sign-in")
remote.add(
    search_products,
    description="Find products by name or price. With no input it lists them all. Prices are in "
    "New Taiwan dollars. If total is 0, unmatched has the words that found nothing and nearest has "
    "suggestions, which are not matches: ask the person before acting on one.",
)
remote.add(
    add_to_favorites,
    description="Add a product to the person's favourites. This buys and reserves nothing.",
    check=_ask_to_add,
    destructive=False,
)
remote.add(
    remove_from_favorites,
    description="Take a product off the person's favourites.",
    check=_ask_to_remove,
    destructive=True,
)
# confirm_checkout is not offered: the link leads to its summary, so no assistant has a previewId.
remote.add(
    prepare_checkout,
    description="Prepare an order for one product. The person signs in, sees the total with "
    "shipping, and places the order. Until then nothing is ordered or reserved. Orders here are "
    "simulated.",
    check=in_stock,
    then=lambda call: confirm_checkout.bind(preview_id=call.data["previewId"]),
)
