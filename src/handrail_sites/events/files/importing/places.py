"""Whether a written place is a city, a venue, or an address that gives both."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from handrail_sites.events.event import MAX_LOCATION
from handrail_sites.events.vocabulary import city_named, location_key, squeeze

# 台北市信義區 anywhere, but 新竹市 alone only at the start: 逛台北市場 names no city.
_CHINESE_ADDRESS = re.compile(
    r"^[\d\s]*(?:[台臺][灣湾])?\s*(\w\w[市縣县])|(\w\w[市縣县])\w{1,3}[區区鄉鎮市]"
)
_PARTS = re.compile(r"[,，()（）·\n]")
_POSTCODE = re.compile(r"\b\d{3,6}\b")
_CONTINENTS = ("Africa", "America", "Asia", "Australia", "Europe", "Pacific")
_LINK_OR_HOUSE = re.compile(r"://|\w\.\w{2,}/|^www\.|\d ?[號号]|\w\w[路街巷]")
_PLAIN_NAME = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+){0,2}")
_A_BUILDING = re.compile(
    r"\b(?:hall|room|library|cent(?:er|re)|building|campus|school|university|church|museum|hotel"
    r"|theat(?:er|re)|office|cafe|club|studio|floor|house|auditorium|zoom|teams|meet|tb[acd])\b"
    r"|[館室樓廳堂店場校院]|中心|大學",
    re.IGNORECASE,
)
_city_named = lru_cache(maxsize=1024)(city_named)


@lru_cache(maxsize=1024)
def is_city(text: str) -> bool:
    """A place of the site's vocabulary, or a city of the world that a time zone is named after."""
    return bool(city_named(text)) or squeeze(text) in _world_cities()


def may_be_city(text: str, *, exported: bool) -> bool:
    """For a `location` column beside a `venue`, which is meant to hold cities."""
    if len(text) > MAX_LOCATION or is_link_or_house(text):
        return False
    if text == location_key(text):  # as the export writes it
        return exported or not _A_BUILDING.search(text)
    shown_unchanged = text == text.title()
    return shown_unchanged and bool(_PLAIN_NAME.fullmatch(text)) and not _A_BUILDING.search(text)


def is_link_or_house(text: str) -> bool:
    return bool(_LINK_OR_HOUSE.search(text))


@lru_cache(maxsize=1024)
def city_in(address: str) -> str | None:
    """The key of the one known city that an address names, in Chinese or in English."""
    names = [start or within for start, within in _CHINESE_ADDRESS.findall(address)]
    parts = _PARTS.split(address)
    if len(parts) > 1:
        names += [_POSTCODE.sub("", part) for part in parts]
    cities = set(map(_city_named, names)) - {None}
    return cities.pop() if len(cities) == 1 else None


@cache
def _world_cities() -> set[str]:
    from babel import Locale

    zones: Mapping[Any, Any] = Locale("zh", script="Hant").time_zones
    english = {zone.rpartition("/")[2] for zone in zones if zone.split("/")[0] in _CONTINENTS}
    chinese = {names["city"] for names in zones.values() if "city" in names}
    return {squeeze(name) for name in english | chinese} - {"center"}
