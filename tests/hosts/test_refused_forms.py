"""Without JavaScript, a refused form comes back as it was filled in, on every host."""

import base64
import secrets
import zlib

import pytest
from pydantic import Field, SecretStr

from handrail import Input, Refusal, Site
from handrail.testing.conformance.deployment import form_for
from support.hosts.running import GUESTS, HOSTS, deployed, new_database

BROWSER = {"sec-fetch-mode": "navigate"}
TOO_LONG = '<span class="handrail-error">Use at most 8 characters.</span>'


class Label(Input):
    text: str = Field(max_length=8)
    pin: SecretStr | None = None
    old_password: str = ""


def labels():
    site = Site(catalog=[])

    @site.write(tool=False)
    def add_label(call, label: Label):
        if label.text == "taken":
            raise Refusal("CONFLICT", "TAKEN", "That label is taken.")

    @site.write(tool=False)
    def remove_label(call, label: Label):
        pass

    return site


@pytest.fixture(scope="module", params=HOSTS)
def host(request):
    return request.param


@pytest.fixture(scope="module")
def site(request, host, tmp_path_factory):
    database = new_database(request, "sqlite", tmp_path_factory)
    with deployed(host, database, site=labels()) as running:
        yield running


def send(person, headers=BROWSER, **values):
    form = form_for(person, "add_label")
    data = form.hidden | values
    return person.http.post(form.url, data=data, headers=headers, follow_redirects=True)


def test_the_form_shows_what_was_typed_and_why_beside_its_control(site):
    page = send(site.person(), text='"far" <too> 長').text
    assert f'<input name="text" value="&quot;far&quot; &lt;too&gt; 長">{TOO_LONG}' in page
    assert page.count("handrail-error") == page.count("&lt;too&gt;") == 1


def test_a_handlers_refusal_is_told_and_loses_nothing(site, host):
    person = site.person()
    page = send(person, text="taken")
    assert page.status_code == 409 and "That label is taken." in page.text
    if host in GUESTS:
        page = person.http.get("/")
    assert page.text.count('value="taken"') == 1


def test_a_bare_client_gets_the_refusals_status(site):
    page = send(site.person(), headers={}, text="far too long")
    assert (page.status_code, page.history) == (400, [])
    assert "Use at most 8 characters." in page.text


def test_a_success_clears_the_refusal_before_it(site):
    person = site.person()
    send(person, text="far too long")
    assert "far too long" not in send(person, text="fine").text


def test_what_is_too_long_for_a_cookie_is_still_on_the_page(site):
    text = secrets.token_hex(4000)
    page = send(site.person(), text=text)
    assert text in page.text and "Use at most 8 characters." in page.text


def test_a_forged_post_fills_nothing_in(site):
    person = site.person()
    assert "planted" not in send(person, text="planted", csrf="forged").text
    assert "planted" not in person.http.get("/").text


def test_no_secret_goes_into_the_cookie(site, host):
    person = site.person()
    send(person, text="far too long", pin="4711", old_password="hunter2")
    cookie = person.http.cookies.get("handrail_typed")
    assert (cookie is not None) == (host in GUESTS)
    if cookie:
        kept = zlib.decompress(base64.urlsafe_b64decode(cookie.partition(".")[0] + "=="))
        assert b"far too long" in kept and b"4711" not in kept and b"hunter2" not in kept
