"""An assistant that is nobody prepares, and the person who opens its link decides."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from sqlalchemy import text

from handrail.core import links
from handrail.testing import Client
from handrail.testing.conformance.deployment import post_plainly
from handrail.testing.markup import Markup


def link(assistant, word, tool="prepare_order"):
    result = assistant.call(tool, {"text": word})
    assert result["code"] == "CONFIRMATION_REQUIRED", result
    return result["data"]


def heard(assistant, made, tool="prepare_order"):
    result = assistant.call(tool, {"continuation": made["continuation"]})
    assert list(result["data"]) == ["status"]
    return result["code"], result["data"]["status"]


def opened(site, made):
    person = Client(site.browser())
    person.result = person.open_link(made["continueUrl"])
    return person


def note(site, words):
    site.person().call("add_note", {"text": words})


def expire(site):
    with site.engine.begin() as db:
        db.execute(text("UPDATE handrail_links SET expires_at = expires_at - 3601"))


def inputs_holding(site, word):
    return site.count("handrail_links WHERE payload LIKE :word", word=f"%{word}%")


PENDING = ("CONFIRMATION_REQUIRED", "pending")


def test_a_links_page_asks_for_consent_until_it_is_given(site, assistant, word):
    made = link(assistant, f"terms {word}")
    person = opened(site, made)
    form = person.summary.form
    page = post_plainly(person, form, decision="confirm")
    assert page.status_code == 400 and "tick each box" in page.text
    assert (heard(assistant, made), site.notes(f"sold terms {word}")) == (PENDING, 0)
    post_plainly(person, Markup(page.text).forms[0], decision="confirm", consent="terms")
    assert heard(assistant, made) == ("SUCCESS", "success")
    assert site.notes(f"sold terms {word}") == 1


def test_a_link_is_confirmed_once_and_its_maker_hears_only_that(site, assistant, word):
    made = link(assistant, word)
    assert (site.ran, heard(assistant, made)) == ([], PENDING)
    assert word not in made["continueUrl"] and made["continuation"] not in made["continueUrl"]
    person = opened(site, made)
    assert "An assistant prepared this" in person.summary.text and word in person.summary.text
    assert person.confirm()["data"] == {"secret": "order number", "remote": True}
    assert heard(assistant, made) == ("SUCCESS", "success")
    assert (site.notes(f"sold {word}"), inputs_holding(site, word)) == (1, 0)
    assert site.count("handrail_audit WHERE via = 'remote' AND step = 'prepare'")
    assert site.browser().get(made["continueUrl"]).status_code == 409


def test_a_preview_of_the_link_stores_nothing_and_shows_no_input(site, assistant, word):
    made, tables = link(assistant, word), ("handrail_intents", "handrail_audit")
    before = list(map(site.count, tables))
    page = site.browser().get(made["continueUrl"], headers={"sec-fetch-site": "cross-site"})
    assert (page.status_code, word in page.text, "Continue" in page.text) == (200, False, True)
    assert (list(map(site.count, tables)), site.ran) == (before, [])


def test_another_site_cannot_post_to_the_link(site, assistant, word):
    browser = site.browser()
    browser.get("/")
    assert browser.post(link(assistant, word)["continueUrl"]).status_code == 403
    assert site.ran == []


def test_two_browsers_with_one_link_make_one_change(site, assistant, word):
    made = link(assistant, word)
    people = [opened(site, made) for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(Client.confirm, people))
    assert {result.get("reason") for result in results} == {None, "LINK_USED"}
    assert site.notes(f"sold {word}") == 1


def test_declining_ends_the_link(site, assistant, word):
    made = link(assistant, word)
    first, second = opened(site, made), opened(site, made)
    first.decline()
    assert (heard(assistant, made), inputs_holding(site, word)) == (("ABORTED", "cancelled"), 0)
    assert second.confirm()["reason"] == "LINK_USED"


@pytest.mark.parametrize("why", ["barred", "had", "barred late"])
def test_a_refusal_or_already_done_is_told_to_the_person_alone(site, assistant, word, why):
    note(site, f"{why} {word}")
    made = link(assistant, word)
    person = opened(site, made)
    result = person.confirm() if person.summary else person.result
    assert result.get("reason") == "BARRED" or result["data"] == {"already": True}
    assert heard(assistant, made) == PENDING


def test_finding_it_done_at_the_press_leaves_the_link_pending(site, assistant, word):
    made = link(assistant, word)
    person = opened(site, made)
    note(site, f"had {word}")
    assert person.confirm()["data"] == {"already": True}
    assert heard(assistant, made) == PENDING


def test_a_write_is_made_only_at_the_press(site, assistant, word):
    declined, made = (link(assistant, word, "add_note") for _ in range(2))
    opened(site, declined).decline()
    first, second = opened(site, made), opened(site, made)
    assert (site.ran, word in first.summary.text) == ([], True)
    assert first.confirm()["data"] == {"remote": True}
    assert second.confirm()["reason"] == "LINK_USED"
    assert (site.notes(word), heard(assistant, made, "add_note")) == (1, ("SUCCESS", "success"))


def test_a_preparing_write_leads_on_to_its_summary(site, assistant, word):
    made = link(assistant, word, "fill_basket")
    assert site.notes(f"basket {word}") == 0
    person = opened(site, made)
    assert "Order this?" in person.summary.text
    assert heard(assistant, made, "fill_basket") == PENDING
    person.confirm()
    assert heard(assistant, made, "fill_basket") == ("SUCCESS", "success")


def test_the_sites_check_refuses_early_and_changes_nothing(site, assistant, word):
    before = site.count("handrail_links")
    assert assistant.call("prepare_order", {"text": "unknown"})["reason"] == "NOT_SOLD"
    assert assistant.call("prepare_order", {"text": 1})["reason"] == "INVALID_FIELD"
    assert assistant.call("prepare_order")["reason"] == "INVALID_FIELD"
    assert site.count("handrail_links") == before
    link(assistant, word)
    assert site.notes("written by a check") == 0


def test_an_expired_link_does_nothing_and_its_input_is_erased(site, assistant, word):
    made = link(assistant, word)
    person = opened(site, made)
    expire(site)
    assert person.confirm()["reason"] == "LINK_EXPIRED"
    assert heard(assistant, made) == ("CONFLICT", "expired")
    assert "has expired" in site.browser().get(made["continueUrl"]).text
    link(assistant, "another")
    assert inputs_holding(site, word) == 0


def test_a_forged_or_foreign_link_or_continuation_is_refused(site, assistant, word):
    made = link(assistant, word)
    assert site.browser().get(made["continueUrl"] + "0").status_code == 404
    token = made["continueUrl"].rpartition("/")[2]
    for tool, continuation in ("prepare_order", token), ("add_note", made["continuation"]):
        refused = assistant.call(tool, {"continuation": continuation})
        assert refused["reason"] == "CONTINUATION_INVALID"
    both = {"continuation": made["continuation"], "text": word}
    assert assistant.call("prepare_order", both)["reason"] == "INVALID_FIELD"


@pytest.mark.parametrize("limit", ["MOST", "MOST_OF_A_CALLER"])
def test_pending_links_are_bounded(site, assistant, monkeypatch, limit):
    expire(site)
    monkeypatch.setattr(links, limit, 3)
    results = [assistant.call("add_note", {"text": "a"}) for _ in range(4)]
    assert [result["reason"] == "RATE_LIMITED" for result in results] == [False] * 3 + [True]
    expire(site)
    link(assistant, "b")


def send(browser, page, **fields):
    form = Markup(page.text).forms[-1]
    headers = {"sec-fetch-mode": "navigate"}
    return browser.post(form.url, data=form.hidden | fields, headers=headers, follow_redirects=True)


def test_without_javascript_a_choice_leads_to_a_summary_and_to_done(site, assistant):
    browser = site.browser()
    choosing = send(browser, browser.get(assistant.call("prepare_return")["data"]["continueUrl"]))
    assert "Parcel &lt;b&gt;" in choosing.text
    choice = choosing.text.rpartition('name="choice" value="')[2].partition('"')[0]
    assert send(browser, choosing, choice="x" + choice).status_code == 403
    summary = send(browser, choosing, choice=choice)
    assert "An assistant prepared this" in summary.text
    assert "<h1>Done</h1>" in send(browser, summary, decision="confirm").text
    assert site.notes("returned b") == 1


def test_someone_who_must_sign_in_is_sent_there_and_back(site, assistant, word, caplog):
    made, browser = link(assistant, word), site.browser(signed_in=False)
    page = send(browser, browser.get(made["continueUrl"]))
    back = urlsplit(made["continueUrl"]).path.replace("/", "%2F")
    needs_sign_in = site.host != "starlette"
    assert (f'href="/sign-in?next={back}"' in page.text) == needs_sign_in
    assert (word in page.text) != needs_sign_in
    assert [record for record in caplog.records if record.name == "django.request"] == []
