"""What the shop adds to the library's settings."""

from handrail import Settings
from handrail_sites.shop.provider import Behaviour


class ShopSettings(Settings):
    shop_payments: Behaviour = "quick"
