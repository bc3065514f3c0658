"""The keys of places, prices and levels, and their names in both languages."""

from typing import NamedTuple

from handrail.sites.events.search.folding import fold


class Names(NamedTuple):
    en: str
    zh: str
    others: tuple[str, ...] = ()

    def in_language(self, language: str) -> str:
        return self.zh if language.startswith("zh") else self.en


LOCATIONS = {
    "taipei": Names("Taipei", "台北"),
    "new-taipei": Names("New Taipei", "新北"),
    "taoyuan": Names("Taoyuan", "桃園"),
    "hsinchu": Names("Hsinchu", "新竹"),
    "taichung": Names("Taichung", "台中"),
    "tainan": Names("Tainan", "台南"),
    "kaohsiung": Names("Kaohsiung", "高雄"),
    "hualien": Names("Hualien", "花蓮"),
    "online": Names("Online", "線上", ("在線", "remote")),
}
PRICES = {"free": Names("Free", "免費"), "paid": Names("Paid", "付費", ("收費",))}
LEVELS = {
    "beginner": Names("Beginner", "入門", ("初階", "初級", "新手")),
    "intermediate": Names("Intermediate", "中階", ("中級",)),
    "advanced": Names("Advanced", "進階", ("高階", "高級")),
}


def location_key(name: str) -> str:
    """The key of a known place named in either language; any other place is its own key."""
    folded = fold(name).strip()
    for key, names in LOCATIONS.items():
        if folded in map(fold, (key, names.en, names.zh, *names.others)):
            return key
    return " ".join(name.lower().split())


def location_name(key: str, language: str) -> str:
    return LOCATIONS[key].in_language(language) if key in LOCATIONS else key.title()
