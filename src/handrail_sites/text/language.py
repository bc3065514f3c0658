"""The lists of words in `language.toml`, and English words without their endings."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from Stemmer import Stemmer

# Shorter stems are other words: "going" is not about Go.
_SHORTEST_STEM = 3
# The stemmer leaves LLMs and GPUs as they are.
_PLURAL_INITIALS = re.compile(r"[^aeiouy]{2,}[^aeiosy]s|[^aeiouy]pus")


def listed(text: str) -> list[str]:
    """The words and phrases between commas."""
    return [" ".join(name.split()) for name in text.split(",") if name.strip()]


_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LANGUAGE = {name: frozenset(listed(text)) for name, text in _LISTS.items()}


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """What "tests" and "testing" share. `word` is folded, and any but English stays as it is."""
    if not (word.isascii() and word.isalpha()):
        return word
    for whole in (word, word.removesuffix("s"), word.removesuffix("es")):
        if whole in LANGUAGE["whole"]:
            return whole
    if _PLURAL_INITIALS.fullmatch(word):
        return word[:-1]
    # A stemmer may not be shared between threads, and one without a cache costs little.
    stemmed: str = Stemmer("english", 0).stemWord(word)
    return stemmed if len(stemmed) >= _SHORTEST_STEM else word
