"""The shop's sample products, and the journeys that the demo's console plays."""

from typing import Any

from handrail_sites.shop.products import Product
from handrail_sites.shop.site import ShopCall

SAMPLES = [
    Product(123, "Wireless Headphones", "無線耳機", "headphones", 1680, 20),
    Product(124, "Office Keyboard", "辦公室鍵盤", "keyboard", 1290, 35),
    Product(125, "Silent Mouse", "靜音滑鼠", "mouse", 590, 48),
    Product(126, "27-inch Monitor", "27 吋螢幕", "monitor", 6490, 8),
    Product(127, "LED Desk Lamp", "護眼檯燈", "lamp", 1150, 16),
    Product(128, "Bluetooth Speaker", "藍牙喇叭", "speaker", 2190, 12),
    Product(129, "HD Webcam", "網路攝影機", "webcam", 1450, 4),
    Product(130, "USB Microphone", "USB 麥克風", "microphone", 2480, 0),
    Product(131, "Power Bank", "行動電源", "battery", 890, 40),
    Product(132, "Fast Charger", "快速充電器", "charger", 690, 60),
    Product(133, "Commuter Backpack", "通勤後背包", "backpack", 1980, 14),
    Product(134, "Ceramic Mug", "陶瓷馬克杯", "mug", 320, 75),
    Product(135, "Dotted Notebook", "點陣筆記本", "notebook", 180, 120),
    Product(136, "Desk Clock", "桌上型時鐘", "clock", 760, 22),
]


def journeys(call: ShopCall) -> list[dict[str, Any]]:
    """Both need a customer who has signed in."""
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
