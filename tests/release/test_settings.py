"""Every released `HANDRAIL_*` variable still has its effect, or refuses a bad value by name."""

from datetime import UTC, datetime

import pytest

from handrail import Settings

from .outside import ORIGIN, MailServer, Server, clock_at, command, handrail, run

# A Monday in Taipei, and still Sunday in Honolulu.
MOMENT = datetime(2025, 3, 3, 2, tzinfo=UTC).timestamp()


@pytest.fixture(scope="module")
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("settings")


@pytest.fixture(scope="module")
def site(mail, folder):
    variables = clock_at(MOMENT) | {
        "HANDRAIL_BASE_URL": ORIGIN,
        "HANDRAIL_DB": str(folder / "named.db"),
        "HANDRAIL_MAIL_FROM": "desk@example.org",
        "HANDRAIL_ORIGIN_TRIAL": "a-token",
        "HANDRAIL_SEARCH_TOOL": "form",
        "HANDRAIL_SITE_NAME": "Test Society",
        "HANDRAIL_SMTP_URL": mail.url,
        "HANDRAIL_TIMEZONE": "Pacific/Honolulu",
    }
    serve = [command(), "serve", "--host", "127.0.0.1", "--workers", "1", "--port"]
    with Server(*serve, cwd=folder, **variables) as server:
        yield server


@pytest.mark.parametrize(
    ("name", "default", "text", "value"),
    [
        ("secret", None, "a secret", "a secret"),
        ("base_url", None, ORIGIN, ORIGIN),
        ("session_ttl", 2_592_000, "60", 60),
        ("confirmation_ttl", 600, "60", 60),
        ("wait", 25, "5", 5),
        ("rate_limit", True, "off", False),
        ("origin_trial", None, "a-token", "a-token"),
    ],
)
def test_the_library_reads_its_variable_and_takes_its_keyword(
    name, default, text, value, monkeypatch
):
    monkeypatch.delenv(f"HANDRAIL_{name.upper()}", raising=False)
    assert getattr(Settings(), name) == default
    assert getattr(Settings(**{name: value}), name) == value
    monkeypatch.setenv(f"HANDRAIL_{name.upper()}", text)
    assert getattr(Settings(), name) == value


def test_the_database_is_where_the_variable_says(site, folder):
    assert [path.name for path in folder.glob("*.db")] == ["named.db"]


def test_pages_follow_the_name_zone_search_tool_and_origin_trial(site):
    person = site.person("/events")
    assert "Test Society" in person.text
    assert 'toolname="search_events"' in person.response.text
    assert person.response.headers["origin-trial"] == "a-token"
    assert person.call("search_events")["data"]["today"] == "2025-03-02"


def test_mail_follows_the_server_sender_and_base_url(site, mail, folder):
    handrail("events", "organiser", "organiser@example.com", "--db", folder / "named.db")
    site.person("/sign-in").submit("request_sign_in_link", {"email": "organiser@example.com"})
    assert mail.link("organiser@example.com", "/sign-in/")
    assert "desk@example.org" in mail.letters[0]["From"]


@pytest.mark.parametrize("name", ["HANDRAIL_OFFER_TTL", "HANDRAIL_TRUSTED_PROXIES"])
def test_serve_refuses_a_bad_value_by_name(name, site, tmp_path):
    # The port is taken, so a server that ignored the variable would stop too, and not hang.
    done = run(command(), "serve", "--port", site.port, cwd=tmp_path, **{name: "nonsense"})
    assert done.returncode != 0
    assert name in done.stderr


def test_the_lab_refuses_a_bad_browser_by_name(site, tmp_path):
    missing = str(tmp_path / "no-browser")
    done = run(command(), "inspect", f"{site.url}/events", HANDRAIL_BROWSER=missing)
    assert done.returncode != 0
    assert "HANDRAIL_BROWSER" in done.stderr
