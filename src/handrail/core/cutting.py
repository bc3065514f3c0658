"""Shortening text without breaking a URL or an ID, since half of one names something else."""

import re

from pydantic.alias_generators import to_snake

# A field is told by the last word of its name, as in eventId, image_url or links.
_REFERENCE_FIELD = re.compile(
    r"(^|[\W_])(id|identifier|uuid|guid|sku|slug|key|token|cursor|ref|reference"
    r"|url|uri|href|src|link|permalink|path|email)s?$"
)
_PROSE_FIELD = re.compile(r"(^|[\W_])(title|name|summary|description|text|body|note|message)s?$")
# A run of ASCII. After a slash it goes on in any script, up to a space or Chinese punctuation.
_WORD = re.compile(r"[!-~]*/[^\s，。、；！？「」『』（）…]*|[!-~]+")
# What no ordinary word has: a digit, a slash, or parts joined by punctuation.
_CODED = re.compile(r"[\d/_]|\w[-.:@=+#?&%~]+\w")


def names_a_reference(field: str) -> bool:
    return _REFERENCE_FIELD.search(to_snake(field)) is not None


def must_stay_whole(field: str, text: str) -> bool:
    """Whether the text is one URL or ID, by the name of its field or by its own shape."""
    if names_a_reference(field):
        return True
    if _PROSE_FIELD.search(to_snake(field)):
        return False
    return bool(_WORD.fullmatch(text) and _CODED.search(text))


def cut(text: str, length: int) -> str:
    """At most `length` characters, ending in "…". A URL or ID in the way goes altogether."""
    if len(text) <= length:
        return text
    end = length - 1
    for word in _WORD.finditer(text):
        if word.start() >= end:
            break
        # Even a whole URL would look cut with the mark straight after it.
        if word.end() >= end and _CODED.search(word[0]):
            return text[: word.start()] + "…"
    return text[:end] + "…"
