"""The tool names that each provider takes, and aliases for the rest. Needs no provider's SDK."""

import hashlib
import re
from collections.abc import Iterable
from itertools import count

# WebMCP allows 128 letters, digits, underscores, hyphens and dots, in any order.
# Anthropic and Google have raised their length from 64 to 128.
_RULES = {
    "Anthropic": re.compile(r"[A-Za-z0-9_-]{1,128}"),
    "Google": re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}"),
    "OpenAI": re.compile(r"[A-Za-z0-9_-]{1,64}"),
}
_LONGEST = 64
_DIGEST_LENGTH = 6


def refused_by(name: str) -> list[str]:
    """The providers that refuse a request with a tool of this name."""
    return [provider for provider, rule in _RULES.items() if not rule.fullmatch(name)]


class Aliases:
    """Pairs each of the page's names with one that every provider takes, for good.

    One rule serves all, since a compatible server may pass the request on to any of them.
    """

    def __init__(self) -> None:
        self._sent: dict[str, str] = {}
        self._meant: dict[str, str] = {}

    def learn(self, names: Iterable[str]) -> None:
        # A name that needs no alias has the first claim on itself.
        for name in sorted(set(names) - set(self._sent), key=lambda n: (len(refused_by(n)), n)):
            alias = self._free_name(name)
            self._sent[name] = alias
            self._meant[alias] = name

    def for_provider(self, name: str) -> str:
        return self._sent[name]

    def for_page(self, name: str) -> str:
        """A name that the model made up stays as it is."""
        return self._meant.get(name, name)

    def _free_name(self, name: str) -> str:
        if not refused_by(name) and name not in self._meant:
            return name
        stem = re.sub(r"[^A-Za-z0-9_-]", "_", name)
        if not re.match(r"[A-Za-z_]", stem):
            stem = f"_{stem}"
        stem = stem[: _LONGEST - _DIGEST_LENGTH - 1]
        # The digest leaves `cart_add` free for a tool that the page may register later.
        aliases = (f"{stem}_{_digest(name, salt)}" for salt in count())
        return next(alias for alias in aliases if alias not in self._meant)


def _digest(name: str, salt: int) -> str:
    return hashlib.sha256(f"{salt} {name!a}".encode()).hexdigest()[:_DIGEST_LENGTH]
