"""Demo accounts: who is signed in, and who may pay."""

from typing import Literal

from handrail import Call, Input, Passkeys, Refusal
from handrail.hosts.starlette import renew_session
from handrail_sites.shop.site import HOME, site
from handrail_sites.shop.store import customers


class Account(Input):
    account: Literal["buyer", "viewer"]


def signed_in(call: Call) -> str:
    """The customer's kind of account."""
    account = customers.account_of(call.db, call.person)
    if account is None:
        raise Refusal(
            "UNAUTHORIZED",
            "SIGN_IN_REQUIRED",
            "Sign in first.",
            "Ask the person to choose a demo account on the page.",
        )
    return account


def may_pay(call: Call) -> bool:
    return signed_in(call) == "buyer"


passkeys = Passkeys(site, allow=signed_in, account_name=lambda call: f"demo-{call.person[:6]}")


@site.write(tool=False, label="Sign in", done="You are signed in as a new demo customer.")
def sign_in(call: Call, chosen: Account) -> None:
    customers.add(call.db, renew_session(call, keep_person=False), chosen.account, call.now)
    call.go(HOME)


@site.write(tool=False, label="Sign out", done="You are signed out.")
def sign_out(call: Call) -> None:
    renew_session(call, keep_person=False)
    call.go(HOME)
