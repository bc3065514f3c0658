"""A ticket's QR code, for a page and for a mail. Always dark on white, which scanners expect."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

if TYPE_CHECKING:
    from segno import QRCode

# Scoring all eight masks is four fifths of the work. A scanner reads any, and a signed token
# has no pattern for one of them to break up better than another.
_MASK = 2
_PIXELS = 6  # for each module
_SHADES = bytes.maketrans(b"\0\1", b"\xff\0")


def as_svg(url: str) -> Markup:
    return Markup(_code(url).svg_inline(omitsize=True, light="#fff"))


def as_png(url: str) -> bytes:
    """By Pillow, since segno's own writer visits each pixel in Python."""
    from PIL import Image, ImageOps

    code = _code(url)
    side = len(code.matrix)
    modules = Image.frombytes("L", (side, side), b"".join(code.matrix).translate(_SHADES))
    framed = ImageOps.expand(modules, code.default_border_size, fill="white").convert("1")
    picture = io.BytesIO()
    ImageOps.scale(framed, _PIXELS, Image.Resampling.NEAREST).save(picture, "PNG")
    return picture.getvalue()


# A new ticket is drawn for its page, and soon afterwards for its mail. Each takes about 7 KB.
@lru_cache(maxsize=256)
def _code(url: str) -> "QRCode":
    import segno  # at first need, since most calls show no ticket

    return segno.make_qr(url, error="m", mask=_MASK)
