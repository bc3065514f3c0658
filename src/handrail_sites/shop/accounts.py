"""Demo accounts: who is signed in, and who may pay."""

from typing import Literal

from sqlalchemy import insert, select

from handrail import Input, Passkeys, Refusal
from handrail.hosts.starlette import renew_session
from handrail_sites.shop.site import HOME, ShopCall, site
from handrail_sites.shop.tables import customers


class AccountChoice(Input):
    account: Literal["buyer", "viewer"]


def account_of(call: ShopCall) -> str | None:
    """The kind of account, or None for a visitor who has not signed in."""
    theirs = select(customers.c.account).filter_by(person=call.person)
    return call.db.execute(theirs).scalar()


def signed_in(call: ShopCall) -> str:
    account = account_of(call)
    if account is None:
        raise Refusal(
            "UNAUTHORIZED",
            "SIGN_IN_REQUIRED",
            "Sign in first.",
            "Ask the person to choose a demo account on the page.",
        )
    return account


def may_pay(call: ShopCall) -> bool:
    return signed_in(call) == "buyer"


passkeys = Passkeys(site, allow=signed_in, account_name=lambda call: f"demo-{call.person[:6]}")


@site.write(tool=False, label="Sign in", done="You are signed in as a new demo customer.")
def sign_in(call: ShopCall, chosen: AccountChoice) -> None:
    person = renew_session(call, keep_person=False)
    row = {"person": person, "account": chosen.account, "created_at": call.now.timestamp()}
    call.db.execute(insert(customers), row)
    call.go(call.state.get("link", HOME))


@site.write(tool=False, label="Sign out", done="You are signed out.")
def sign_out(call: ShopCall) -> None:
    renew_session(call, keep_person=False)
    call.go(HOME)
