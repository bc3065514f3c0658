"""English words without their endings."""

import re
from functools import lru_cache

from Stemmer import Stemmer

from handrail_sites.text.language import LANGUAGE

# Shorter stems are other words: "going" is not about Go.
_SHORTEST_STEM = 3
# The stemmer leaves LLMs and GPUs as they are.
_PLURAL_INITIALS = re.compile(r"[^aeiouy]{2,}[^aeiosy]s|[^aeiouy]pus")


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
