"""Whatever colour the organisers choose, text stays readable."""

import re
from itertools import product

import pytest

from handrail_sites.events.branding import colours
from handrail_sites.theme import FOLDER

THEME = (FOLDER / "static" / "theme.css").read_text()
TEXT_ON_GROUND = [
    *product(["accent"], ["page", "surface", "accent-soft"]),
    *product(["text", "muted"], ["accent-soft"]),
    ("on-fill", "fill"),
]


def schemes(colour):
    """Each variable's value in light, and in dark."""
    css = THEME.replace("(#fff,", "(#ffffff,") + colours.stylesheet(colour)
    found = re.findall(r"--([\w-]+): light-dark\((#\w+), (#\w+)\)", css)
    return [{name: pair[side] for name, *pair in found} for side in (0, 1)]


def luminance(colour):
    parts = [part / 255 for part in bytes.fromhex(colour[1:])]
    linear = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_every_colour_gives_text_enough_contrast_in_light_and_dark():
    for parts in product(range(0, 256, 51), repeat=3):
        for scheme, (text, ground) in product(schemes(f"#{bytes(parts).hex()}"), TEXT_ON_GROUND):
            low, high = sorted(luminance(scheme[name]) + 0.05 for name in (text, ground))
            assert high / low >= 4.5, (parts, text, ground)


@pytest.mark.parametrize("colour", ["#5b21b6", "#ffcc00"])
def test_a_deep_or_a_bright_colour_is_on_buttons_as_it_was_chosen(colour):
    assert schemes(colour)[0]["fill"] == colour


def test_the_stylesheet_starts_no_session_and_repeats_nothing_but_a_colour(site):
    http = site.person().http
    http.cookies.clear()
    sheet = http.get("/colours/5b21b6.css")
    assert sheet.headers["content-type"].startswith("text/css")
    assert "set-cookie" not in sheet.headers
    assert http.get("/colours/red;x.css").status_code == 404
