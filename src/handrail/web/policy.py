"""The headers that a host sends with every page, and the language that it answers in."""

from collections.abc import Mapping
from functools import lru_cache

from handrail.core.settings import Settings
from handrail.core.translations import SOURCE_LANGUAGE, Translations


def is_https(scheme: str, headers: Mapping[str, str], settings: Settings) -> bool:
    """Behind a proxy, only the browser or the settings may know."""
    origin = settings.base_url or headers.get("origin", "")
    return scheme == "https" or origin.startswith("https:")


def webmcp_headers(settings: Settings) -> dict[str, str]:
    """The headers without which Chrome keeps WebMCP off."""
    headers = {"origin-agent-cluster": "?1", "permissions-policy": "tools=(self)"}
    if settings.origin_trial:
        headers["origin-trial"] = settings.origin_trial
    return headers


def negotiate_language(translations: Translations, accept_language: str) -> str:
    return _negotiate(translations, accept_language[:200])


@lru_cache(maxsize=256)
def _negotiate(translations: Translations, accept_language: str) -> str:
    wishes = []
    for wish in accept_language.replace(" ", "").split(","):
        tag, _, quality = wish.partition(";q=")
        try:
            wishes.append((float(quality or 1), translations.match(tag)))
        except ValueError:
            continue
    known = [(quality, language) for quality, language in wishes if language and quality > 0]
    return max(known, key=lambda wish: wish[0])[1] if known else SOURCE_LANGUAGE
