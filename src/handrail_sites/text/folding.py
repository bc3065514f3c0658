"""Make the ways in which people type one word compare equal."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

# Accents, variation selectors, and invisible characters that come along with pasted text.
_IGNORED = re.compile(
    "[\u0300-\u036f\ufe00-\ufe0f\U000e0100-\U000e01ef\xad\u200b-\u200f\u2060\ufeff]"
)
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
# Unicode does not take these letters apart, nor does OpenCC join these variants.
_VARIANTS = str.maketrans(
    dict(zip("øØłŁđĐı’妳", "oOlLdDi'你", strict=True))
    | {"æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
)
_MOST_REMEMBERED = 20_000


def fold(text: str) -> str:
    """Drop case, width, accents and the difference between traditional and simplified."""
    return fold_keeping_case(text).casefold()


def fold_keeping_case(text: str) -> str:
    """As `fold`, for those who need to see that "WebMCP" has two parts."""
    if text.isascii():
        return text
    # Composing last puts half-width kana back together with their marks.
    return unicodedata.normalize("NFC", text.translate(_folded))


class _Folded(dict[int, str]):
    """Characters fold one at a time, so that a part of a text folds as it does in the whole."""

    def __missing__(self, code: int) -> str:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        folded = self[code] = _fold_character(chr(code))
        return folded


_folded = _Folded()


def _fold_character(character: str) -> str:
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", character)).translate(_VARIANTS)
    return _HAN.sub(_simplified, unicodedata.normalize("NFC", bare))


def _simplified(character: re.Match[str]) -> str:
    # Twice, because some simplified characters are also traditional ones: 麼, 么, 幺.
    simplify = _simplifier()
    return simplify(simplify(character[0]))


@cache
def _simplifier() -> Callable[[str], str]:
    # Loaded at first need. Towards simplified takes 7 MB; the other way would take 30.
    from opencc import OpenCC

    return OpenCC("tw2s").convert
