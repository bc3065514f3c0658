"""Money, times and the made-up delivery, as the person reads them."""

from datetime import datetime
from zoneinfo import ZoneInfo

from babel.dates import format_datetime

from handrail_sites.shop.site import ShopCall

ZONE = ZoneInfo("Asia/Taipei")


def money(amount: int) -> str:
    return f"NT${amount:,}"


def moment(call: ShopCall, seconds: float) -> str:
    pattern = "d MMM y, HH:mm" if call.language == "en" else "y年M月d日 HH:mm"
    locale = call.language.replace("-", "_")
    time = format_datetime(datetime.fromtimestamp(seconds, ZONE), pattern, locale=locale)
    return call.say("%(time)s (Taipei time)", time=time)


def address(call: ShopCall) -> str:
    return call.say("1 Demo Road, Taipei (not a real address)")


def payment(call: ShopCall) -> str:
    return call.say("Demo card ending 0000 (never charged)")
