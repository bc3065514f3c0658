"""Whether an event is free, and its fee as written."""

import re
from functools import cache, lru_cache

from handrail_sites.events import event, vocabulary
from handrail_sites.events.files.importing.problems import N_, Unreadable, two_values
from handrail_sites.events.files.importing.text import clean_text, folded, without_exponent

_NEGATIVE = re.compile(r"^\D*[-−]\D{0,3}\d|^\([^()]*\)$")
_WORDS = {
    "free": "gratis, gratuit, gratuite, gratuito, gratuita, libre, kostenlos, kostenfrei, frei, "
    "no charge, no cost, no fee, none, complimentary, 無, 無料, 免票, 免, 不收費, 免收費, "
    "無需費用, 自由入場, 自由參加",
    "paid": "ticketed, 售票, 購票, 需購票, 需付費, 自費",
}
# These change nothing about a price, unlike "for members".
_BESIDE = (
    "of charge, admission, entry, entrance, event, to attend, and open to, open to, the public, "
    "everyone, for all, to all, all, for, is, but, with, registration, rsvp, booking, required, "
    "eintritt, entrée, entrada, 入場, 參加, 參觀, 活動, 報名費, 報名, 門票, 費用, 索票, 開放, "
    "完全, 全程, 事先, 預約, 需, 須, 請"
)


def read_cost(price: str | None, fee: str | None) -> dict[str, str]:
    """Either cell alone may hold a word or an amount. Beside a price, the fee is any text."""
    field, written = ("price", price) if price else ("fee", fee)
    try:
        cost = dict(_cost(written)) if written else {}
        if price and fee is not None:
            field = "fee"
            fee = clean_text(fee, limit=event.MAX_FEE)
            if fee and cost.get("fee") not in (None, "", fee):
                raise two_values(field, price, fee)
            cost["fee"] = fee or cost.get("fee", "")
    except Unreadable as fault:
        fault.field = field
        raise
    return cost


@lru_cache(maxsize=1024)
def _cost(text: str) -> dict[str, str]:
    text = without_exponent(clean_text(text, limit=event.MAX_FEE))
    words = folded(text)
    price = _price_named(words)
    if price == "paid":
        return {"price": "paid"}
    digits = {int(digit) for digit in re.findall(r"\d", words)}
    if price == "free" or digits == {0}:
        return {"price": "free", "fee": ""}
    # "Free for the first 20" has a number, but that is no amount.
    starts_free = _prices().get(re.split(r"[\W\d]", words)[0]) == "free"
    if not digits or starts_free or _NEGATIVE.search(words):
        raise Unreadable(
            N_('"%(value)s" is not a price. Write free, paid, or an amount such as NT$300.'),
            value=text,
        )
    # The fee is shown as written and never added up, so "1.200" need not be settled.
    return {"price": "paid", "fee": text}


def _price_named(words: str) -> str | None:
    bare = " ".join(re.findall(r"\w+", words))
    return _prices().get(bare) or _prices().get(" ".join(_beside().sub("", bare).split()))


@cache
def _prices() -> dict[str, str]:
    return {
        folded(word): price
        for price, names in vocabulary.PRICES.items()
        for word in (names.en, names.zh, *names.others, *_WORDS[price].split(", "))
    }


@cache
def _beside() -> re.Pattern[str]:
    words = map(folded, _BESIDE.split(", "))
    return re.compile("|".join(rf"\b{word}\b" if word.isascii() else word for word in words))
