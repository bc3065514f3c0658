"""Make the ways in which people type one word compare equal."""

import unicodedata


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("臺", "台")
