"""A refused form shows each field's error by its control."""

from playwright.sync_api import expect

from support.sites import INTRO


def test_every_wrong_field_is_marked_and_the_first_has_the_focus(live, tab):
    page = tab.open(f"{live.url}/events/{INTRO}/register").page
    form = page.locator("form[data-handrail-action=prepare_event_registration]")
    form.evaluate("form => { form.noValidate = true; form.email.value = '<b>no</b>' }")
    form.get_by_role("button").click()
    expect(form.locator("[aria-invalid] + .handrail-error")).to_have_count(2)
    expect(form.locator("[name=attendeeName]")).to_be_focused()

    form.locator("[name=attendeeName]").fill("Ada")
    form.get_by_role("button").click()
    expect(form.locator(".handrail-error")).to_have_count(1)
    expect(form.locator("[name=email]")).to_be_focused()
