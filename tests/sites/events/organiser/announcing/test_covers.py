"""Cover pictures: what is kept of a file, what is refused, and when one is forgotten."""

from io import BytesIO

import pytest
from PIL import Image

from handrail_sites.events import pictures
from handrail_sites.events.pictures import encoding
from support.announcing import PAGE, edit, picture, set_cover
from support.organising import MEETUP, Controls, add_event, organiser, stored_event

ORIENTATION, MAKER = 0x0112, 0x010F


def served(site, id, small=False):
    return site.person().http.get(pictures.path(id, small))


def test_a_photo_is_turned_upright_shrunk_and_stripped_and_served_for_any_cache(demo):
    add_event(demo)
    exif = Image.Exif()
    exif.update({ORIENTATION: 6, MAKER: "a private word"})
    photo = picture("JPEG", (2000, 1000), exif=exif, comment="a private word") + b"a private word"
    boss = organiser(demo)
    assert "The cover is saved." in set_cover(boss, photo).text
    boss.http.cookies.clear()
    for small, size in (False, (800, 1600)), (True, (360, 720)):
        sent = boss.http.get(pictures.path(stored_event(demo).cover, small))
        assert Image.open(BytesIO(sent.content)).size == size
        assert b"private" not in sent.content and sent.headers["content-type"] == "image/jpeg"
        assert "immutable" in sent.headers["cache-control"] and "set-cookie" not in sent.headers
    assert {served(demo, id).status_code for id in ("0" * 32, "%00")} == {404}


def test_what_is_clear_turns_white_on_a_cover_and_stays_clear_in_a_logo(site):
    clear = picture(mode="RGBA", colour=(0, 0, 0, 0))
    with site.database.transaction() as db:
        ids = [pictures.add(db, clear, kind) for kind in ("cover", "logo")]
    corners = [Image.open(BytesIO(served(site, id).content)).getpixel((0, 0)) for id in ids]
    assert corners == [(255, 255, 255), (0, 0, 0, 0)]


def test_each_format_and_depth_keeps_its_shade(site):
    files = [picture(format, colour="gray") for format in ("GIF", "WEBP", "AVIF")]
    files += [
        picture(mode="I;16", colour=0x8000),
        picture("JPEG", mode="CMYK", colour=(0, 0, 0, 127)),
    ]
    for file in files:
        with site.database.transaction() as db:
            id = pictures.add(db, file, "cover")
        shade = Image.open(BytesIO(served(site, id).content)).getpixel((0, 0))
        assert shade == pytest.approx((128, 128, 128), abs=3)


def test_a_huge_or_fake_picture_is_refused_in_words_and_the_old_cover_stays(site):
    add_event(site)
    boss = organiser(site)
    set_cover(boss, picture())
    before = stored_event(site).cover
    for content, words in (
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a whole JPEG"),
        (picture("TIFF"), "not a whole JPEG"),
        (picture("JPEG", (900, 900))[:3000], "not a whole JPEG"),
        # Cut short, so that only a check before decoding can name its size.
        (picture(size=(6000, 5000), mode="1", colour=0)[:200], "more than 25 megapixels"),
        (picture(size=(14_000, 14_000), mode="1", colour=0)[:200], "more than 25 megapixels"),
        (picture() + bytes(pictures.MAX_BYTES), "larger than this form accepts"),
    ):
        refused = set_cover(boss, content)
        assert refused.status_code in (400, 413) and words in refused.text
        assert "up to 10 MB and 25 megapixels" in refused.text
    assert stored_event(site).cover == before


def test_a_picture_is_kept_just_as_long_as_something_shows_it(demo):
    add_event(demo, status="draft")
    boss = organiser(demo)
    set_cover(boss, picture(colour="red"))
    first = stored_event(demo).cover
    set_cover(boss, picture(colour="blue"))
    second = stored_event(demo).cover
    assert served(demo, first).status_code == 404
    assert edit(boss, title="Renamed")["ok"] and stored_event(demo).cover == second

    form = Controls(boss.open(f"/organiser/new?copy={MEETUP}")).values
    copy = boss.submit("create_event", form)["data"]["eventId"]
    assert boss.open(f"{PAGE}/cover").submit("remove_cover")["ok"]
    assert stored_event(demo).cover is None and served(demo, second).status_code == 200
    boss.open(f"/organiser/events/{copy}").submit("delete_draft")
    assert boss.confirm()["ok"] and served(demo, second).status_code == 404


def test_the_logo_is_not_forgotten(site):
    with site.database.transaction() as db:
        id = pictures.add(db, picture(), "logo")
    site.rows("INSERT INTO branding VALUES ('logo', :id)", id=id)
    with site.database.transaction() as db:
        pictures.forget_if_unused(db, id)
    assert served(site, id).status_code == 200


def test_a_logo_carries_nothing_over_from_its_file(site):
    with site.database.transaction() as db:
        id = pictures.add(db, picture(icc_profile=b"a private word"), "logo")
    assert Image.open(BytesIO(served(site, id).content)).info == {}


def test_others_can_write_while_a_cover_is_decoded(site, monkeypatch):
    add_event(site)
    encode = encoding.encode

    def encode_while_another_writes(*arguments):
        site.rows("INSERT INTO branding VALUES ('name', 'Meanwhile')")
        return encode(*arguments)

    monkeypatch.setattr(encoding, "encode", encode_while_another_writes)
    assert "The cover is saved." in set_cover(organiser(site), picture()).text
