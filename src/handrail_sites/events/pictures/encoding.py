"""An uploaded picture, drawn anew: upright, no larger than is needed, and with no metadata."""

from io import BytesIO
from typing import Literal, NamedTuple

from PIL import Image, ImageOps

from handrail import Refusal

MAX_PIXELS = 25_000_000

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
# The longest side, of the picture and of its small copy.
_SIDES = {"cover": (1600, 720), "logo": (512, 192)}
_NO_PICTURE = "This is not a whole JPEG, PNG, WebP, GIF or AVIF picture. Choose another file."
_TOO_MANY_PIXELS = "The picture has more than 25 megapixels. Save a smaller copy and choose that."


class Picture(NamedTuple):
    media_type: str
    width: int
    height: int
    small: bytes
    content: bytes


def encode(content: bytes, kind: Literal["cover", "logo"]) -> Picture:
    """A logo is a PNG, to keep its transparency. A cover is a JPEG, which link previews take."""
    side, small_side = _SIDES[kind]
    image = _decoded(content, side)
    if kind == "cover":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    small = image.copy()
    small.thumbnail((small_side, small_side), Image.Resampling.LANCZOS)
    format = "jpeg" if kind == "cover" else "png"
    return Picture(f"image/{format}", *image.size, _saved(small, format), _saved(image, format))


def _decoded(content: bytes, side: int) -> Image.Image:
    try:
        # Opening reads only the header.
        image: Image.Image = Image.open(BytesIO(content), formats=_FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if image.mode == "I;16":  # converting would clip it to white
            image = image.point(lambda value: value / 256)
        if image.mode not in ("RGB", "RGBA") or "transparency" in image.info:
            image = image.convert("RGBA")
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
        image = ImageOps.exif_transpose(image).convert("RGBA")
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _refusal("TOO_LARGE", _TOO_MANY_PIXELS) from None
    # Each of Pillow's decoders has errors of its own for a damaged file.
    except Exception as error:
        raise _refusal("INVALID_FIELD", _NO_PICTURE) from error
    image.info.clear()
    return image


def _saved(image: Image.Image, format: str) -> bytes:
    file = BytesIO()
    image.save(file, format, quality=85, optimize=True)
    return file.getvalue()


def _refusal(reason: str, message: str) -> Refusal:
    return Refusal("INVALID_INPUT", reason, message, data={"field": "file"})
