"""A site that is reached under another origin than its links name says so."""

import time

import pytest

from handrail_sites.operations.origins import other_origin
from support.organising import ORGANISER, organiser, sign_in
from support.sites import InProcess

PUBLIC, LOCAL = "https://events.example.org", "http://localhost:8000"
PAGE = {"accept": "text/html,*/*"}
PROXIED = PAGE | {"x-forwarded-for": "192.0.2.1"}
TLS = PROXIED | {"x-forwarded-proto": "https"}
CLICKED = {"sec-fetch-site": "same-origin", "referer": f"{PUBLIC}/events?q=a"}


@pytest.mark.parametrize(
    ("base_url", "host", "headers", "wanted"),
    [
        (PUBLIC, "events.example.org", TLS, None),
        (PUBLIC, "Events.Example.org:443", PROXIED, None),
        (PUBLIC, "127.0.0.1:8000", TLS, None),
        (PUBLIC, "app.internal", TLS | {"x-forwarded-host": "events.example.org"}, None),
        (PUBLIC, "app.internal", CLICKED, None),
        (PUBLIC, "10.0.0.5:8000", {"accept": "*/*"}, None),
        (PUBLIC, "<b>.example", PAGE, None),
        (LOCAL, "localhost:8000", PAGE | CLICKED | {"sec-fetch-site": "cross-site"}, None),
        (PUBLIC, "www.example.org", TLS, "https://www.example.org"),
        (PUBLIC, "localhost:8000", PAGE, LOCAL),
        ("http://events.example.org", "events.example.org", TLS, PUBLIC),
        (LOCAL, "events.example.org", TLS, PUBLIC),
        (LOCAL, "127.0.0.1:8000", PROXIED | CLICKED, PUBLIC),
        (LOCAL, "192.168.1.5:8000", PAGE, "http://192.168.1.5:8000"),
    ],
)
def test_visitors_count_and_proxies_and_health_checks_do_not(base_url, host, headers, wanted):
    raw = [(name.encode(), value.encode()) for name, value in (headers | {"host": host}).items()]
    assert other_origin({"method": "GET", "scheme": "http", "headers": raw}, base_url) == wanted


def warnings(caplog):
    return [line for line in caplog.messages if "HANDRAIL_BASE_URL" in line]


def test_it_is_logged_once_and_shown_by_every_worker_until_it_is_put_right(demo, caplog):
    with InProcess(demo.database_url) as second:
        boss = organiser(second)
        demo.person("/healthz", host="probe.example.org")
        assert "HANDRAIL_BASE_URL" not in boss.open("/organiser").text
        assert demo.person(host="events.example.org").response.status_code == 200
        assert "http://events.example.org" in boss.open("/organiser").text
        for worker in (demo, second):
            worker.person(host="events.example.org")
    (line,) = warnings(caplog)
    assert "http://events.example.org" in line and "http://testserver" in line
    with InProcess(demo.database_url, base_url="http://events.example.org") as corrected:
        moved = sign_in(corrected, ORGANISER, corrected.person(host="events.example.org"))
        assert "Your events" in moved.open("/organiser").text
        assert "HANDRAIL_BASE_URL" not in moved.text


def test_made_up_hosts_are_bounded_and_do_not_keep_a_real_one_out(site, caplog, monkeypatch):
    for number in range(30):
        site.person("/favicon.ico", host=f"{number}.example.org")
    assert len(warnings(caplog)) == site.count("other_origins") == 10

    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    site.person(host="real.example.org")
    assert site.count("other_origins") == 10 and "real.example.org" in warnings(caplog)[-1]
