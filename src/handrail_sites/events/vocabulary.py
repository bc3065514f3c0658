"""The keys of places, prices and levels, and their names in both languages."""

import re
from functools import cache
from typing import NamedTuple

from handrail_sites.text import fold


class Names(NamedTuple):
    en: str
    zh: str
    others: tuple[str, ...] = ()

    def in_language(self, language: str) -> str:
        return self.zh if language.startswith("zh") else self.en


def _place(en: str, zh: str, *others: str) -> Names:
    return Names(en, zh, (*others, f"{en} City", f"{en} County", f"{zh}市", f"{zh}縣"))


# Hsinchu and Chiayi are each a city and the county around it: one place to someone going there.
LOCATIONS = {
    "taipei": _place("Taipei", "台北", "北市"),
    "new-taipei": _place("New Taipei", "新北", "Xinbei"),
    "keelung": _place("Keelung", "基隆", "Jilong"),
    "taoyuan": _place("Taoyuan", "桃園"),
    "hsinchu": _place("Hsinchu", "新竹", "Xinzhu", "竹市", "竹縣"),
    "miaoli": _place("Miaoli", "苗栗"),
    "taichung": _place("Taichung", "台中", "Taizhong"),
    "changhua": _place("Changhua", "彰化", "Zhanghua"),
    "nantou": _place("Nantou", "南投"),
    "yunlin": _place("Yunlin", "雲林"),
    "chiayi": _place("Chiayi", "嘉義", "Jiayi"),
    "tainan": _place("Tainan", "台南"),
    "kaohsiung": _place("Kaohsiung", "高雄", "Gaoxiong"),
    "pingtung": _place("Pingtung", "屏東", "Pingdong"),
    "yilan": _place("Yilan", "宜蘭", "Ilan"),
    "hualien": _place("Hualien", "花蓮", "Hualian"),
    "taitung": _place("Taitung", "台東", "Taidong"),
    "penghu": _place("Penghu", "澎湖"),
    "kinmen": _place("Kinmen", "金門", "Jinmen"),
    "lienchiang": _place("Lienchiang", "連江", "Matsu", "馬祖"),
    "online": Names("Online", "線上", ("在線", "遠端", "線上活動", "remote", "virtual")),
}
PRICES = {"free": Names("Free", "免費"), "paid": Names("Paid", "付費", ("收費",))}
LEVELS = {
    "beginner": Names("Beginner", "入門", ("初階", "初級", "新手", "beginners")),
    "intermediate": Names("Intermediate", "中階", ("中級",)),
    "advanced": Names("Advanced", "進階", ("高階", "高級")),
}

_SEPARATORS = re.compile(r"[\s,._()/-]+")
# These two read squeezed names: "Taipei, Taiwan", and "台北市信義區" with or without its postcode.
_COUNTRY = re.compile(r"^(?:台湾|taiwan)|(?:台湾|taiwan)$")
_ADDRESS = re.compile(r"\d*(\w\w[市县])")


def location_key(name: str) -> str:
    """The key of a known place named in either language; any other place is its own key."""
    address = _ADDRESS.match(_COUNTRY.sub("", squeeze(name)))
    # An unknown place keeps its own characters, because its key is also the name that is shown.
    return city_named(address[1] if address else name) or " ".join(name.lower().split())


def city_named(name: str) -> str | None:
    """The key of a known place, if the name says no more than that."""
    return _location_keys().get(_COUNTRY.sub("", squeeze(name)))


def location_name(key: str, language: str) -> str:
    return LOCATIONS[key].in_language(language) if key in LOCATIONS else key.title()


def squeeze(name: str) -> str:
    """A name as it is compared: "New Taipei", "new-taipei" and "NewTaipei" are one."""
    return _SEPARATORS.sub("", fold(name))


@cache
def _location_keys() -> dict[str, str]:
    return {
        squeeze(name): key
        for key, names in LOCATIONS.items()
        for name in (names.en, names.zh, names.en + names.zh, names.zh + names.en, *names.others)
    }
