"""A release's examples run unchanged, started as their README said."""

import re
import shutil

import pytest

from .outside import python, python_server


@pytest.fixture
def examples(release, tmp_path):
    return shutil.copytree(release / "examples", tmp_path / "examples")


def post_own_form(person, path, **fields):
    """A form of the site's own, with the open page's CSRF token if it has one."""
    token = re.search(r'name="(csrf\w+)" value="(.*?)"', person.response.text)
    reply = person.http.post(path, data=fields | ({token[1]: token[2]} if token else {}))
    assert reply.is_redirect
    person.open("/")


def test_the_django_example_books_a_table(examples):
    folder = examples / "django_booking"
    python("manage.py", "migrate", cwd=folder)
    account = ["--noinput", "--username", "guest", "--email", "guest@example.org"]
    python("manage.py", "createsuperuser", *account, cwd=folder, DJANGO_SUPERUSER_PASSWORD="quince")
    evening = {"day": "9999-03-08", "party": 2}
    with python_server("manage.py", "runserver", "--noreload", cwd=folder) as site:
        person = site.person("/")
        assert person.call("prepare_booking", evening)["reason"] == "SIGN_IN_REQUIRED"
        post_own_form(person.open("/sign-in/"), "/sign-in/", username="guest", password="quince")
        assert person.call("prepare_booking", evening)["code"] == "CONFIRMATION_REQUIRED"
        assert len(person.call("find_tables", evening)["data"]["tables"]) == 3
        assert person.confirm()["data"] == {"bookingId": 1}
        assert "8 March 9999: Window, for 2" in person.open("/").text
        assert "prepare_booking" in person.open("/admin/handrail/auditentry/").text
    python("manage.py", "handrail_clean", cwd=folder)


def test_the_flask_example_sends_a_newsletter(examples):
    folder, flask = examples / "flask_newsletter", ["-m", "flask", "--app", "newsletter"]
    python(*flask, "init", cwd=folder)
    python(*flask, "handrail", "upgrade", cwd=folder)
    with python_server(*flask, "run", "--port", cwd=folder) as site:
        person = site.person("/")
        post_own_form(person, "/sign-in")
        assert person.call("set_subject", {"number": 1, "subject": "Free seeds"})["ok"]
        person.call("prepare_sending", {"number": 1})
        assert "Free seeds" in person.summary.text
        assert not person.call("list_issues")["data"]["issues"][0]["sent"]
        assert person.confirm()["data"] == {"readers": 240}
        assert person.call("prepare_sending", {"number": 1})["reason"] == "ALREADY_SENT"
    python(*flask, "handrail", "clean", cwd=folder)


def test_the_fastapi_example_deletes_an_account(examples):
    uvicorn = ["-m", "uvicorn", "accounts.main:app", "--port"]
    with python_server(*uvicorn, cwd=examples / "fastapi_account") as site:
        person = site.person("/")
        post_own_form(person, "/trial")
        person.call("prepare_account_deletion")
        assert len(person.call("list_notes")["data"]["notes"]) == 2
        assert person.confirm()["ok"]
        assert person.call("list_notes")["code"] == "UNAUTHORIZED"
