"""The organisers make the site theirs."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from handrail_sites.events import branding
from support.organising import (
    ORGANISER,
    add_event,
    make_organiser,
    organiser,
    sign_in_link,
    volunteer,
)
from support.sites import INTRO, InProcess

PAGE = "/organiser/site"
OURS = {
    "name": "Harbour <Coders>",
    "colour": "#5B21B6",
    "introduction": "We meet **monthly**. <script>alert(1)</script>",
    "contact_url": "hello@example.org",
    "privacy_url": "https://example.org/privacy",
}


def stored(site):
    with site.database.transaction(writes=False) as db:
        return branding.stored(db)


def logo(colour):
    file = BytesIO()
    Image.new("RGBA", (64, 64), colour).save(file, "png")
    return {"name": "logo.png", "mimeType": "image/png", "buffer": file.getvalue()}


def test_what_an_organiser_sets_is_on_pages_in_calendars_and_in_llms_txt(demo):
    assert organiser(demo, PAGE).submit("change_site", OURS)["ok"]
    visitor = demo.person()
    for part in (
        "· Harbour &lt;Coders&gt;</title>",
        "We meet <strong>monthly</strong>. &lt;script&gt;",
        'href="/colours/5b21b6.css"',
        'href="mailto:hello@example.org"',
        'href="https://example.org/privacy"',
    ):
        assert part in visitor.response.text
    for path in ("/events.ics", f"/events/{INTRO}/calendar.ics", "/llms.txt"):
        assert "Harbour <Coders>" in visitor.http.get(path).text
    assert "Harbour" not in visitor.open("/shop").response.text


def test_an_emptied_field_is_the_default_again_and_one_left_out_stays(tmp_path):
    with InProcess(tmp_path / "site.db", demo=False, site_name="From the environment") as site:
        boss = organiser(site, PAGE)
        boss.submit("change_site", OURS)
        assert "From the environment" not in site.person().text
        boss.open(PAGE).submit("change_site", {"name": "", "colour": "#0b6b5d", "contact_url": ""})
        assert "· From the environment</title>" in site.person().response.text
        kept = {name: OURS[name] for name in ("introduction", "privacy_url")}
        assert stored(site) == branding.Branding(**kept)


def test_bad_input_is_refused_by_its_field_and_changes_nothing(site):
    boss, before = organiser(site, PAGE), stored(site)
    for field, value in [
        ("contact_url", "javascript:alert(1)"),
        ("privacy_url", "javascript://example.org/%0Aalert(1)"),
        ("privacy_url", "example.org/privacy"),
        ("introduction", "[Join](javascript:alert(1))"),
        ("introduction", "x" * 2001),
        ("colour", "red"),
        ("name", "x" * 61),
    ]:
        result = boss.submit("change_site", OURS | {field: value})
        assert (result["code"], result["data"]["field"]) == ("INVALID_INPUT", field)
    assert stored(site) == before


def test_a_long_introduction_goes_beneath_the_events(site):
    organiser(site, PAGE).submit("change_site", {"introduction": "All welcome. " * 99 + "*Bye*"})
    page = site.person().response.text
    assert page.index('href="#about"') < page.index("data-event-id") < page.index("<em>Bye</em>")


def test_only_an_organiser_has_the_page_and_a_volunteer_is_led_to_the_door(site):
    add_event(site)
    for person, door_links in (site.person(), 0), (volunteer(site), 1):
        assert person.open(PAGE).response.status_code == 403
        page = person.open("/past").response.text
        assert (page.count('href="/door"'), page.count('href="/organiser')) == (door_links, 0)


def test_the_site_is_dressed_without_javascript_and_stays_readable(live, new_tab):
    make_organiser(live)
    page = new_tab(java_script_enabled=False).open(live.url + sign_in_link(live, ORGANISER)).page
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Site name").fill("Harbour Coders")
    page.get_by_label("Colour").fill("#ffcc00")
    page.get_by_label("Contact link").fill("javascript:alert(1)")
    page.get_by_label("Contact link").press("Enter")
    expect(page.get_by_label("Contact link")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("Contact link").fill("hello@example.org")
    page.get_by_label("Contact link").press("Enter")
    expect(page.locator(".brand")).to_have_text("Harbour Coders")
    expect(page.locator(".primary")).to_have_css("background-color", "rgb(255, 204, 0)")

    covers, upload = live.count("pictures"), page.get_by_role("button", name="Upload the logo")
    for file, answer in [
        (logo("red"), "The logo is updated."),
        (logo("blue"), "The logo is updated."),
        (logo("red") | {"buffer": b"<svg/>"}, "not a whole JPEG"),
    ]:
        page.get_by_label("File").set_input_files(file)
        with page.expect_navigation():
            upload.press("Enter")
        expect(page.get_by_role("status")).to_contain_text(answer)
        expect(page.locator(".brand img")).to_have_js_property("naturalWidth", 64)
        assert live.count("pictures") == covers + 1

    phone = {"width": 360, "height": 740}
    tab = new_tab(viewport=phone, storage_state=page.context.storage_state())
    for path in (PAGE, "/events/layout-clinic"):
        assert tab.open(live.url + path).accessibility_problems() == [], path

    page.get_by_role("button", name="Remove the logo").press("Enter")
    expect(page.locator(".brand img")).to_have_count(0)
    assert live.count("pictures") == covers
