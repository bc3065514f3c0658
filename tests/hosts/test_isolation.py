"""One person's changes take turns, whatever isolation the site's PostgreSQL has."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import create_engine, text

from handrail import Call, Refusal, Site, Summary
from handrail.ledgers.sqlalchemy.engines import parse_location
from handrail.testing import Client
from support.hosts.running import deployed
from support.hosts.tables import SessionStore


def paying_once(store):
    site = Site(catalog=["prepare_payment"])

    @site.consequential()
    def prepare_payment(call: Call):
        """Pay once."""
        if store.count(call, "paid"):
            raise Refusal("CONFLICT", "ALREADY_PAID", "It is paid.")
        return Summary("Pay?")

    @prepare_payment.commit
    def pay(call: Call):
        time.sleep(0.2)  # so that the other confirmation is waiting by now
        store.add(call, "paid")

    return site


@pytest.mark.parametrize(
    ("host", "isolation", "second"),
    [
        ("django", "repeatable read", "ALREADY_PAID"),
        ("flask", "repeatable read", "ALREADY_PAID"),
        ("fastapi_async", "serializable", "ALREADY_PAID"),
        # Its dependency owns the one transaction, so the person is asked to try again.
        ("fastapi", "repeatable read", "STORE_UNAVAILABLE"),
    ],
)
def test_two_confirmations_of_paying_once_pay_once(postgres, host, isolation, second):
    url, store = postgres.new_database(), SessionStore()
    engine = create_engine(parse_location(url))
    with engine.begin() as db:
        setting = f"default_transaction_isolation = '{isolation}'"
        db.execute(text(f"ALTER DATABASE {engine.url.database} SET {setting}"))
    engine.dispose()
    if host == "django":
        import support.hosts.on_django  # noqa: F401 (it sets Django up)
        from support.hosts.django_site import OrmStore

        store = OrmStore()
    with deployed(host, url, site=paying_once(store)) as site:
        browser = site.browser()
        tabs = [Client(browser).open("/") for _ in range(2)]
        for tab in tabs:
            tab.call("prepare_payment")
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(Client.confirm, tabs))
        assert site.notes("paid") == 1
        assert {result.get("reason") for result in results} == {None, second}
