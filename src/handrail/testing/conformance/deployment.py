"""What the suite knows of the site under test, and what all its tests share."""

import secrets
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from sqlalchemy import Engine, text

from handrail.ledgers.sqlalchemy.trail import ledger_problems
from handrail.testing.client import Client
from handrail.testing.markup import Form, Markup


class Deployment:
    """`browser()` makes an httpx client for a new, signed-in person. `engine` sees the database."""

    def __init__(self, browser: Callable[[], Any], engine: Engine) -> None:
        self.browser = browser
        self.engine = engine

    def person(self) -> Client:
        return Client(self.browser()).open("/")

    def count(self, rows: str, **values: object) -> int:
        """Through a connection of its own, so only what is committed counts."""
        with self.engine.connect() as db:
            return int(db.scalar(text(f"SELECT count(*) FROM {rows}"), values))

    def notes(self, words: str) -> int:
        return self.count("notes WHERE text = :words", words=words)


class Part:
    @pytest.fixture
    def person(self, deployment: Deployment) -> Client:
        return deployment.person()

    @pytest.fixture
    def word(self) -> str:
        """Text that no other test uses, so that all can share one database."""
        return secrets.token_hex(6)

    @pytest.fixture(autouse=True)
    def _invariants(self, deployment: Deployment) -> Iterator[None]:
        yield
        with deployment.engine.connect() as db:
            assert list(ledger_problems(db)) == []


def outcome(client: Client) -> tuple[int, str]:
    """The last reply's status, and its reason or else its code."""
    result = client.response.json()["result"]
    return client.response.status_code, result.get("reason", result["code"])


def form_for(client: Client, action: str) -> Form:
    return next(form for form in Markup(client.http.get("/").text).forms if form.action == action)


def post_plainly(client: Client, form: Form, **values: str) -> Any:
    """As a browser without JavaScript would."""
    return client.http.post(form.url, data=form.hidden | values)
