"""A site that pays, whose provider does as each test says."""

import contextlib
import threading

from starlette.testclient import TestClient

from handrail import Input, Site, Summary
from handrail.ledgers.sqlalchemy.trail import ledger_problems
from handrail.testing import Client
from support.hosts import on_starlette
from support.sites import Inspectable

PAY, TEN = "prepare_payment", {"amount": 10}


class Payment(Input):
    amount: int


class Till:
    """Each try does the next step of `script`, and the last is repeated.

    A step is an exception to raise, a function to call, or what to return.
    """

    def __init__(self, *script):
        self.script = list(script)
        self.keys, self.closings = [], []
        self.site = site = Site(catalog=[PAY])

        @site.consequential()
        def prepare_payment(call, payment: Payment):
            """Open the summary of a payment."""
            return Summary("Pay?", {"Amount": payment.amount, **call.state})

        prepare_payment.commit(lambda call, payment: {"amount": payment.amount})
        prepare_payment.effect(self.charge)
        prepare_payment.on_success(lambda call, payment, charge: self.closings.append(charge))
        prepare_payment.on_refusal(lambda call, payment, no: self.closings.append(no.reason))
        self.action = prepare_payment

    def charge(self, call, payment):
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        self.keys.append(call.confirmation)
        if isinstance(step, Exception):
            raise step
        return step() if callable(step) else step


class Held(threading.Event):
    """A step that waits until it is set, and then gives `answer`."""

    def __init__(self, answer="charged"):
        super().__init__()
        self.answer = answer

    def __call__(self):
        self.wait(60)
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


@contextlib.contextmanager
def visiting(till, url):
    """A person on the till's page, and a look at its database, which is checked afterwards."""
    stored = Inspectable(url.render_as_string(False))
    with on_starlette.app(url, till.site) as app, TestClient(app) as http:
        yield Client(http).open("/"), stored
    with stored.database.transaction(writes=False) as db:
        assert list(ledger_problems(db)) == []
    stored.database.close()


def pay(person, payment=TEN):
    assert person.call(PAY, payment)["code"] == "CONFIRMATION_REQUIRED"
    return person.confirm()
