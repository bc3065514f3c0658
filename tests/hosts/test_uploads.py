"""A form with a file, on every host."""

import hashlib
import html

import pytest

from handrail import Input, Site, uploaded_file
from handrail.testing.conformance.deployment import form_for
from support.hosts.running import HOSTS, deployed, new_database

LIMIT = 100_000
BROWSER = {"sec-fetch-mode": "navigate", "referer": "/"}
JSON = {"accept": "application/json"}


class Caption(Input):
    text: str


def gallery(received):
    site = Site(catalog=[])

    @site.write(tool=False, max_upload=LIMIT, done="The picture is added.")
    def add_picture(call, caption: Caption):
        file = uploaded_file(call)
        received.append((caption.text, file.name, hashlib.sha256(file.content).hexdigest()))

    @site.write(tool=False, max_upload=LIMIT, allow=lambda call: False)
    def add_staff_picture(call):
        received.append("staff")

    @site.write(tool=False)
    def add_caption(call, caption: Caption):
        received.append("caption")

    return site


@pytest.fixture(scope="module", params=HOSTS)
def running(request, tmp_path_factory):
    received, database = [], new_database(request, "sqlite", tmp_path_factory)
    with deployed(request.param, database, site=gallery(received)) as site:
        yield site, received


@pytest.fixture
def site(running):
    return running[0]


@pytest.fixture
def received(running):
    running[1].clear()
    return running[1]


def send(person, form, content=b"x", *, url=None, headers=BROWSER, text="Tea"):
    data, files = form.hidden | {"text": text}, {"file": ("茶.png", content)}
    return person.http.post(
        url or form.url, data=data, files=files, headers=headers, follow_redirects=True
    )


def reason(response):
    return response.status_code, response.json()["result"].get("reason")


def test_the_handler_gets_the_file_whole_and_a_double_click_adds_it_once(site, received):
    person, content = site.person(), bytes(range(250)) * (LIMIT // 250)
    assert 'enctype="multipart/form-data"' in person.response.text
    form = form_for(person, "add_picture")
    page = send(person, form, content)
    assert page.url.path == "/" and "The picture is added." in page.text
    send(person, form, content)
    assert received == [("Tea", "茶.png", hashlib.sha256(content).hexdigest())]
    send(person, form, b"another")
    assert len(received) == 2


@pytest.mark.parametrize("size", [LIMIT + 1, LIMIT + 70_000], ids=["read", "declared"])
def test_a_file_past_the_limit_is_explained_on_its_form(site, received, size):
    person = site.person()
    page = send(person, form_for(person, "add_picture"), b"x" * size)
    error = '<span class="handrail-error">The file is larger than this form accepts.</span>'
    assert page.text.count(error) == 1 and received == []


def test_a_key_does_not_answer_for_another_file(site, received):
    person = site.person()
    form, headers = form_for(person, "add_picture"), JSON | {"idempotency-key": "one"}
    assert reason(send(person, form, b"a", headers=headers)) == (200, None)
    assert reason(send(person, form, b"b", headers=headers)) == (409, "IDEMPOTENCY_KEY_REUSED")


def test_a_form_without_its_file_keeps_what_was_typed(site, received):
    person = site.person()
    form = form_for(person, "add_picture")
    parts = {name: (None, value) for name, value in (form.hidden | {"text": "<Tea>"}).items()}
    page = person.http.post(form.url, files=parts, headers=BROWSER, follow_redirects=True)
    assert "Choose a file." in page.text and f'value="{html.escape("<Tea>")}"' in page.text
    assert received == []


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("multipart/form-data; boundary=b", b"not multipart"),
        ("multipart/form-data", b"--b--"),
        ("application/x-www-form-urlencoded", b"text=Tea"),
        (
            "multipart/form-data; boundary=b",
            b'--b\r\nContent-Disposition: form-data; name="text"\r\n\r\nTea\r\n--b\r\n'
            b'Content-Disposition: form-data; name="file"; filename="a"\r\n\r\n' + b"cut" * 9000,
        ),
    ],
    ids=["garbage", "no boundary", "not multipart", "cut short"],
)
def test_a_broken_body_is_refused_as_input(site, received, content_type, body):
    person = site.person()
    url, headers = form_for(person, "add_picture").url, JSON | {"content-type": content_type}
    assert reason(person.http.post(url, content=body, headers=headers)) == (400, "INVALID_FIELD")
    assert received == []


def test_an_upload_needs_this_sessions_token_for_this_address_and_this_origin(site, received):
    person = site.person()
    form, theirs = form_for(person, "add_picture"), form_for(site.person(), "add_picture")
    bare = form.url.partition("&t=")[0]
    other_token = form_for(person, "add_staff_picture").url.partition("&t=")[2]
    for url in (bare, theirs.url, f"{bare}&t={other_token}"):
        assert send(person, form, url=url, headers=JSON).status_code in (401, 403)
    elsewhere = JSON | {"origin": "https://elsewhere.example"}
    assert reason(send(person, form, headers=elsewhere)) == (403, "CSRF_INVALID")
    assert received == []


def test_permission_is_asked_before_the_body_is_looked_at(site, received):
    person = site.person()
    refused = person.http.post(form_for(person, "add_staff_picture").url, content=b"", headers=JSON)
    assert reason(refused) == (403, "PERMISSION_DENIED")


def test_an_action_that_takes_no_file_has_no_address_for_one(site, received):
    person = site.person()
    form = form_for(person, "add_caption")
    url, headers = form.url.replace("/forms/", "/uploads/"), {"x-csrf-token": person.csrf_token}
    assert reason(send(person, form, url=url, headers=JSON | headers)) == (404, "ACTION_NOT_FOUND")
    assert received == []
