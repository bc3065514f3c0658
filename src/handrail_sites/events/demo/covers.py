"""The samples' covers: flat shapes in a few colours, so that they need no file and no font."""

import math
from collections.abc import Callable
from io import BytesIO
from random import Random

from PIL import Image, ImageDraw

_WIDTH, _HEIGHT = 192, 100  # in the units that the motifs use
_PIXELS = 10  # to a unit. The picture is then halved, which smooths its edges.

# The ground, a shade near it, paper, and two bright colours.
_PALETTES = {
    "lagoon": ("#0d4b4a", "#166261", "#fbf3e2", "#ffb74a", "#4fd0b3"),
    "night": ("#1e2152", "#2f3473", "#f4f0ff", "#ff7a70", "#7fb2ff"),
    "apricot": ("#ffd9ae", "#ffc58a", "#fffaf2", "#e4572e", "#23395b"),
    "plum": ("#4a1d4f", "#642a68", "#fdeef3", "#ffc857", "#f0719b"),
    "sky": ("#cfe8f7", "#b2d8f0", "#ffffff", "#ff8552", "#1f5fa8"),
    "moss": ("#e2ebc8", "#cddca6", "#fffdf4", "#e8a020", "#2f6b45"),
}


class _Canvas:
    def __init__(self, palette: str, seed: str) -> None:
        self.ground, self.shade, self.paper, self.warm, self.cool = _PALETTES[palette]
        self.chance = Random(seed)
        self.image = Image.new("RGB", (_WIDTH * _PIXELS, _HEIGHT * _PIXELS), self.ground)
        self._pen = ImageDraw.Draw(self.image)

    def box(self, x: float, y: float, width: float, height: float, colour: str, r: int = 2) -> None:
        self._pen.rounded_rectangle(_scaled(x, y, x + width, y + height), r * _PIXELS, colour)

    def disc(self, x: float, y: float, r: float, colour: str, arc: range = range(360)) -> None:
        self._pen.pieslice(_scaled(x - r, y - r, x + r, y + r), arc.start, arc.stop, colour)

    def shape(self, colour: str, *points: tuple[float, float]) -> None:
        self._pen.polygon([_scaled(*point) for point in points], colour)

    def line(self, colour: str, *points: tuple[float, float]) -> None:
        self._pen.line([_scaled(*point) for point in points], colour, 3 * _PIXELS, "curve")

    def bright(self) -> str:
        return self.chance.choice((self.paper, self.warm, self.cool))


def draw(motif: str, palette: str, seed: str) -> bytes:
    canvas = _Canvas(palette, seed)
    _MOTIFS[motif](canvas)
    file = BytesIO()
    canvas.image.reduce(2).save(file, "jpeg", quality=95, subsampling=0)
    return file.getvalue()


def _scaled(*units: float) -> tuple[int, ...]:
    return tuple(round(each * _PIXELS) for each in units)


def _window(c: _Canvas) -> None:
    c.disc(26, 92, 52, c.shade)
    c.disc(176, 6, 34, c.shade)
    c.box(42, 17, 104, 90, c.paper, 5)
    for x, colour in (50, c.warm), (56, c.cool), (62, c.shade):
        c.disc(x, 24, 2, colour)
    c.box(50, 33, 46, 7, c.shade, 3)
    for y, width in (46, 54), (52, 44), (58, 50):
        c.box(50, y, width, 2.6, c.cool, 1)
    c.box(112, 33, 26, 28, c.cool, 3)
    c.disc(125, 47, 7, c.paper)
    c.box(50, 70, 34, 12, c.warm, 5)
    c.shape(c.ground, (77, 75), (77, 93), (81.5, 89), (85, 96), (88, 94.5), (85, 88), (90.5, 87.5))
    for x, y, r in (160, 62, 15), (175, 41, 6), (24, 28, 8):
        angles = [step * math.pi / 24 for step in range(48)]
        c.shape(c.warm, *((x + r * math.cos(a) ** 3, y + r * math.sin(a) ** 3) for a in angles))


def _tiles(c: _Canvas) -> None:
    side = 33.4
    for x, y in ((column * side - 4, row * side) for column in range(6) for row in range(3)):
        c.box(x, y, side, side, c.chance.choice((c.ground, c.shade)), 0)
        turn = c.chance.randrange(5)
        if turn == 4:
            c.disc(x + side / 2, y + side / 2, side / 3, c.bright())
        else:
            corner = x + side * (turn in (1, 2)), y + side * (turn in (2, 3))
            c.disc(*corner, side, c.bright(), range(turn * 90, turn * 90 + 90))


def _coast(c: _Canvas) -> None:
    c.disc(128, 50, 40, c.shade)
    c.disc(128, 50, 24, c.warm)
    c.shape(c.shade, (0, 70), (0, 30), (22, 14), (44, 40), (56, 32), (88, 70))
    for row, colour in enumerate((c.cool, c.paper, c.cool, c.paper, c.cool)):
        crest = ((x, 60 + row * 8 + 3 * math.sin(x / 9 + row * 0.8)) for x in range(_WIDTH + 1))
        c.shape(colour, *crest, (_WIDTH, _HEIGHT), (0, _HEIGHT))


def _chart(c: _Canvas) -> None:
    for y in range(20, 100, 20):
        c.box(0, y, _WIDTH, 0.8, c.shade, 0)
    tops = [(26 + step * 20, 78 - step * 6 + c.chance.randint(-7, 7)) for step in range(8)]
    for x, y in tops:
        c.box(x - 7, y, 14, 90, c.cool, 3)
    c.line(c.warm, *((x, y - 13) for x, y in tops))
    for x, y in tops:
        c.disc(x, y - 13, 4, c.warm)
        c.disc(x, y - 13, 2, c.paper)


def _branches(c: _Canvas) -> None:
    c.disc(150, 80, 56, c.shade)
    c.line(c.warm, (26, 50), (50, 24), (112, 24), (136, 50))
    c.line(c.cool, (60, 50), (84, 76), (146, 76), (170, 50))
    c.line(c.paper, (0, 50), (_WIDTH, 50))
    for colour, y, xs in (
        (c.paper, 50, (26, 60, 98, 136, 170)),
        (c.warm, 24, (66, 96)),
        (c.cool, 76, (100, 130)),
    ):
        for x in xs:
            c.disc(x, y, 7, colour)
            c.disc(x, y, 3.5, c.ground)


def _padlock(c: _Canvas) -> None:
    for ring in range(8, 0, -1):
        c.disc(96, 52, 30 + ring * 11, c.shade if ring % 2 else c.ground)
    c.disc(96, 38, 18, c.paper)
    c.disc(96, 38, 11, c.shade)
    c.box(71, 42, 50, 40, c.warm, 6)
    c.disc(96, 57, 5.5, c.ground)
    c.box(93.5, 58, 5, 15, c.ground)


def _talk(c: _Canvas) -> None:
    c.disc(10, 100, 50, c.shade)
    c.disc(184, 4, 38, c.shade)
    c.box(92, 42, 72, 38, c.cool, 10)
    c.shape(c.cool, (136, 78), (154, 92), (152, 78))
    c.box(28, 16, 80, 42, c.paper, 10)
    c.shape(c.paper, (42, 56), (40, 72), (60, 56))
    for y, width in (26, 56), (35, 44), (44, 30):
        c.box(39, y, width, 4, c.warm, 1)
    for x in 118, 131, 144:
        c.disc(x, 61, 3.6, c.paper)


def _sound(c: _Canvas) -> None:
    c.disc(96, 50, 62, c.shade)
    for step in range(19):
        height = 9 + 66 * math.sin(step / 18 * math.pi) * c.chance.uniform(0.35, 1)
        c.box(12.5 + step * 9, 50 - height / 2, 5, height, (c.warm, c.paper, c.cool)[step % 3])


def _books(c: _Canvas) -> None:
    c.disc(96, 84, 74, c.shade)
    for step in range(9):
        x, height = 29 + step * 15, c.chance.randint(38, 62)
        cloth, band = ((c.cool, c.paper), (c.paper, c.warm), (c.warm, c.paper))[step % 3]
        c.box(x, 84 - height, 13.5, height + 2, cloth, 1)
        for y in 90 - height, 94 - height, 76:
            c.box(x + 2.5, y, 8.5, 1.8, band, 0)
    c.box(0, 84, _WIDTH, 16, c.cool, 0)


def _checklist(c: _Canvas) -> None:
    c.disc(170, 90, 58, c.shade)
    c.disc(14, 10, 30, c.shade)
    for x, y, width in (34, 14, 70), (44, 40, 52), (54, 66, 62):
        c.box(x, y, 104, 20, c.paper, 6)
        c.disc(x + 12, y + 10, 7, c.warm)
        c.line(c.paper, (x + 8, y + 10), (x + 11, y + 13), (x + 16, y + 7))
        c.box(x + 25, y + 8, width, 4, c.cool, 1)


_MOTIFS: dict[str, Callable[[_Canvas], None]] = {
    "window": _window,
    "tiles": _tiles,
    "coast": _coast,
    "chart": _chart,
    "branches": _branches,
    "padlock": _padlock,
    "talk": _talk,
    "sound": _sound,
    "books": _books,
    "checklist": _checklist,
}
