"""The site's colour as a stylesheet, in shades that keep text readable in light and dark."""

import colorsys
import re

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

Rgb = tuple[int, ...]

DEFAULT = "#0b6b5d"

# Cards and pages, as theme.css has them.
_LIGHT_GROUNDS = ("#ffffff", "#f7f6f2")
_DARK_GROUNDS = ("#1b2127", "#12161a")
_WHITE, _INK = _LIGHT_GROUNDS[0], _DARK_GROUNDS[1]
_CONTRAST = 4.8  # a little over the 4.5 that WCAG asks of small text
_BRIGHT = 6  # contrast with dark text
_TINT = 0.12
_STEPS = 100

_STYLESHEET = """\
:root {{
  --accent: {light}; --accent-soft: {light_soft}; --fill: {fill}; --on-fill: {on_fill};
  --handrail-accent: var(--accent);
}}
@supports (color: light-dark(#000, #fff)) {{
  :root {{
    --accent: light-dark({light}, {dark}); --accent-soft: light-dark({light_soft}, {dark_soft});
    --fill: light-dark({fill}, {dark}); --on-fill: light-dark({on_fill}, {ink});
  }}
}}
"""
_HEADERS = {"cache-control": "public, max-age=86400", "x-content-type-options": "nosniff"}


def is_colour(text: str) -> bool:
    return re.fullmatch(r"#[0-9a-f]{6}", text) is not None


def path(colour: str) -> str:
    """The address says all, so its answer needs no database, and a change shows at once."""
    return f"/colours/{colour.removeprefix('#')}.css"


def route() -> Route:
    async def colours(request: Request) -> Response:
        colour = f"#{request.path_params['digits']}"
        if not is_colour(colour):
            return Response(status_code=404)
        return Response(stylesheet(colour), headers=_HEADERS, media_type="text/css")

    return Route(path("{digits}"), colours)


def stylesheet(colour: str) -> str:
    light, light_soft = _shades(_rgb(colour), _LIGHT_GROUNDS, towards=0)
    dark, dark_soft = _shades(_rgb(colour), _DARK_GROUNDS, towards=1)
    # Yellow is brown by the time that it can be read, so a button keeps it and has dark words.
    is_bright = _contrast(_rgb(colour), _rgb(_INK)) >= _BRIGHT
    fill, on_fill = (colour, _INK) if is_bright else (light, _WHITE)
    return _STYLESHEET.format(
        light=light,
        light_soft=light_soft,
        dark=dark,
        dark_soft=dark_soft,
        fill=fill,
        on_fill=on_fill,
        ink=_INK,
    )


def readable(colour: str) -> str:
    """For mail: a shade that reads on white, and under white words."""
    return _shades(_rgb(colour or DEFAULT), _LIGHT_GROUNDS, towards=0)[0]


def _shades(colour: Rgb, grounds: tuple[str, ...], towards: int) -> tuple[str, str]:
    """The nearest shade that is readable, and a card tinted with the colour.

    The lightness moves `towards` black (0) or white (1), either of which is readable.
    """
    card = _rgb(grounds[0])
    soft = tuple(round(a + (b - a) * _TINT) for a, b in zip(card, colour, strict=True))
    behind = [soft, *map(_rgb, grounds)]
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in colour))
    for step in range(_STEPS + 1):
        moved = lightness + (towards - lightness) * step / _STEPS
        shade = tuple(round(part * 255) for part in colorsys.hls_to_rgb(hue, moved, saturation))
        if all(_contrast(shade, ground) >= _CONTRAST for ground in behind):
            break
    return f"#{bytes(shade).hex()}", f"#{bytes(soft).hex()}"


def _rgb(colour: str) -> Rgb:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def _contrast(one: Rgb, other: Rgb) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Rgb) -> float:
    red, green, blue = (_linear(part / 255) for part in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _linear(part: float) -> float:
    return part / 12.92 if part <= 0.04045 else float(((part + 0.055) / 1.055) ** 2.4)
