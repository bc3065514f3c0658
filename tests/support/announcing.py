"""Steps for tests of the event form, covers and questions."""

import html
import re
from io import BytesIO

from PIL import Image

from support.organising import MEETUP, ORGANISER, Controls, make_organiser, sign_in_link

PAGE = f"/organiser/events/{MEETUP}"


def edit(boss, **changes):
    """Send the form of the meetup with these changes. A summary is left open."""
    controls = Controls(boss.open(f"{PAGE}/edit")).values
    action = "save_draft" if "forms/save_draft" in boss.response.text else "change_event"
    return boss.submit(action, controls | changes)


def preview(person, path, typed, origin="http://testserver"):
    return person.http.post(path, data=typed, headers={"Origin": origin})


def picture(format="PNG", size=(64, 36), colour="teal", mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size, colour).save(file, format, **options)
    return file.getvalue()


def set_cover(boss, content, event_id=MEETUP):
    """As a browser sends it. Returns the response that it ends on."""
    path = f"/organiser/events/{event_id}/cover"
    url = re.search(r'action="([^"]*/set_cover[^"]*)"', boss.open(path).response.text)[1]
    files = {"file": ("cover.png", content)}
    return boss.http.post(html.unescape(url), data={"_back": path}, files=files)


def organiser_tab(live, new_tab, path, **options):
    make_organiser(live)
    tab = new_tab(**options).open(live.url + sign_in_link(live, ORGANISER))
    with tab.page.expect_navigation():
        tab.page.locator("main button").first.click()
    return tab.open(live.url + path)
