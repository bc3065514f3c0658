"""The journeys that the demo's console plays. Both need a customer who has signed in."""

from typing import Any

from handrail import Call


def journeys(call: Call) -> list[dict[str, Any]]:
    product = {"productId": "$product"}
    find = [
        {"say": call.say("Sign in as a buyer, then open the products."), "open": "/shop"},
        {
            "say": call.say("Search for headphones."),
            "tool": "search_products",
            "input": {"query": "headphones"},
            "keep": {"$product": "products.0.productId"},
        },
    ]
    keep = [
        {"say": call.say("Add them to favourites."), "tool": "add_to_favorites", "input": product},
        {"say": call.say("Again: nothing changes."), "tool": "add_to_favorites", "input": product},
        {"say": call.say("Remove them."), "tool": "remove_from_favorites", "input": product},
    ]
    buy = [
        {
            "say": call.say("Preview the order. Nothing is ordered yet."),
            "tool": "prepare_checkout",
            "input": {**product, "quantity": 1},
            "keep": {"$preview": "previewId"},
        },
        {
            "say": call.say("Open the summary, and wait for your decision."),
            "tool": "confirm_checkout",
            "input": {"previewId": "$preview"},
        },
        {
            "say": call.say("Ask again: the same order, and no second one."),
            "tool": "confirm_checkout",
            "input": {"previewId": "$preview"},
        },
    ]
    return [
        {"title": call.say("Buy headphones"), "steps": [*find, *buy]},
        {"title": call.say("Keep a favourite"), "steps": [*find, *keep]},
    ]
