"""The service's rules."""

import secrets

from sqlalchemy.orm import Session

from accounts.models import Account, Note


def open_account(db: Session) -> Account:
    notes = [Note(text=text) for text in ("Renew the passport", "Oat milk, lemons, rice")]
    db.add(account := Account(token=secrets.token_urlsafe(), notes=notes))
    return account


def holdings(account: Account) -> dict[str, object]:
    return {"Account": f"Trial no. {account.id}", "Notes": len(account.notes)}
