"""The addresses in what an organiser wrote: finding them, and which may become links."""

import re
from collections.abc import Iterator

_ALLOWED = re.compile(r"(?:https?://|mailto:|tel:)|[^:]*(?:[/?#]|$)", re.IGNORECASE)
_IN_A_URL = r"[A-Za-z0-9._~:/?#@!$&'()*+,;=%-]"
# Chinese puts no space after an address. So other scripts belong to one only where they begin a
# part of it, as in /wiki/臺北, and its punctuation never does.
_URL = re.compile(
    rf"(?:https?://|(?<![A-Za-z0-9@./-])www\.)(?=\w)"
    rf"(?:{_IN_A_URL}|(?<=[/=#_+(-])[^\W\x00-\x7f]\w*|[À-ÖØ-öø-ɏ])+",
    re.IGNORECASE,
)
_MAIL = r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,63}"
_ADDRESS = re.compile(rf"(?P<url>{_URL.pattern})|{_MAIL}", re.IGNORECASE)


def is_allowed(href: str) -> bool:
    """The web, mail, a telephone, or a place on this site."""
    return _ALLOWED.match(href) is not None


def url_at(text: str, start: int, end: int) -> str:
    """The web address that begins just there, if one does."""
    found = _URL.match(text, start, end)
    return _without_punctuation(found[0]) if found else ""


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """All of the text, in pieces, each with the address that it is, or else with ""."""
    done = 0
    for found in _ADDRESS.finditer(text):
        if found["url"]:
            words = _without_punctuation(found[0])
            href = f"https://{words}" if words[0] in "wW" else words
        else:
            words, href = found[0], f"mailto:{found[0]}"
        yield text[done : found.start()], ""
        yield words, href
        done = found.start() + len(words)
    yield text[done:], ""


def _without_punctuation(url: str) -> str:
    """That of the sentence round it. A bracket stays if the address opened it."""
    end, unopened = len(url), url.count(")") - url.count("(")
    while url[end - 1] in ".,:;!?'*~" or (url[end - 1] == ")" and unopened > 0):
        unopened -= url[end - 1] == ")"
        end -= 1
    return url[:end]
