"""What each host does when the site's database fails, and what each ledger keeps."""

import json
import time

import psycopg
import pytest
from sqlalchemy import text

from handrail import Call, Passkeys, Settings, Site, Summary
from handrail.ledgers.sqlalchemy import clean_ledger
from handrail.testing.conformance.deployment import form_for, outcome, post_plainly
from support.authenticator import Authenticator
from support.hosts.running import GUESTS, deployed


def execute(site, sql):
    with site.engine.begin() as db:
        db.execute(text(sql))


@pytest.mark.parametrize("host", [*GUESTS, "asyncpg"])
def test_a_failed_commit_or_a_lost_database_is_never_a_success_or_a_crash_page(host, postgres):
    options = {}
    if host == "asyncpg":
        host, options = "fastapi_async", {"driver": "asyncpg"}
    if host == "django":
        from support.hosts.on_django import MIDDLEWARE

        # That one reads the database before any view is reached.
        options["MIDDLEWARE"] = [each for each in MIDDLEWARE if "LoginRequired" not in each]
    with deployed(host, postgres.new_database(), **options) as site:
        execute(site, "ALTER TABLE notes ADD UNIQUE (text) DEFERRABLE INITIALLY DEFERRED")
        person = site.person()
        form = form_for(person, "add_note")
        assert person.call("add_note", {"text": "once"})["ok"]
        person.call("add_note", {"text": "once"})
        assert (outcome(person), site.count("handrail_audit")) == ((500, "INTERNAL_ERROR"), 1)

        name = site.engine.url.database
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as admin:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            ending = "SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity"
            admin.execute(f"{ending} WHERE datname = %s", [name])
            assert person.call("add_note", {"text": "later"})["retryable"]
            assert outcome(person) == (503, "STORE_UNAVAILABLE")
            assert post_plainly(person, form, text="later").status_code == 503
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert person.call("add_note", {"text": "later"})["ok"]


@pytest.mark.parametrize("host", ["django", "flask"])
def test_cleaning_removes_what_is_old_and_unspent_and_nothing_else(host, database_url):
    def age(site, seconds):
        execute(site, f"UPDATE handrail_intents SET expires_at = {time.time() - seconds}")
        execute(site, f"UPDATE handrail_receipts SET created_at = {time.time() - seconds}")
        if host == "flask":
            return clean_ledger(site.engine)
        from django.core.management import call_command

        return int(call_command("handrail_clean").split()[-1].rstrip("."))

    with deployed(host, database_url) as site:
        person = site.person()
        person.call("add_note", {"text": "a"}, key="k")
        for decide in (person.confirm, person.decline, lambda: None):
            person.call("prepare_order", {"text": "a"})
            decide()
        assert age(site, 0) == 0
        assert (age(site, 86_000), site.count("handrail_intents WHERE payload != ''")) == (1, 0)
        assert age(site, 90_000) == 3
        kept = ("handrail_intents WHERE status = 'spent'", "handrail_receipts", "handrail_audit")
        assert [site.count(rows) for rows in kept] == [1, 1, 6]


@pytest.mark.parametrize("host", ["django", "flask", "fastapi"])
def test_a_passkey_is_kept_asked_for_and_removed(host, tmp_path):
    declared = Site(catalog=["prepare_payment"])
    Passkeys(declared)

    @declared.consequential(passkey="enrolled")
    def prepare_payment(call: Call):
        """Open the summary of a payment."""
        return Summary("Pay?")

    prepare_payment.commit(lambda call: None)
    origin, device = "http://testserver", Authenticator()
    options = {"HANDRAIL_BASE_URL": origin}
    if host == "fastapi":
        options = {"settings": Settings(base_url=origin)}
    with deployed(host, f"sqlite:///{tmp_path}/site.db", site=declared, **options) as site:
        person = site.person()

        def approve(action, ceremony):
            person.submit(action)
            return person.confirm(passkey=json.dumps(ceremony(person.response.json()["passkey"])))

        assert approve("add_passkey", device.create)["data"] == {"passkeys": 1}
        person.call("prepare_payment")
        assert person.confirm()["reason"] == "PASSKEY_REQUIRED"
        person.decline()
        assert approve("prepare_payment", device.get)["ok"]
        assert site.count("handrail_passkeys WHERE sign_count > 0") == 1
        assert approve("turn_off_passkeys", device.get)["data"] == {"passkeys": 0}
