"""A ticket's QR code. It opens the organiser's check-in page, and is of no use to anyone else."""

import io

from markupsafe import Markup


def png(url: str) -> bytes:
    import segno

    segno.make_qr(url, error="m").save(picture := io.BytesIO(), kind="png", scale=6)
    return picture.getvalue()


def svg(url: str) -> Markup:
    import segno

    # Always dark on white, which is what scanners expect.
    return Markup(segno.make_qr(url, error="m").svg_inline(omitsize=True, light="#fff"))
