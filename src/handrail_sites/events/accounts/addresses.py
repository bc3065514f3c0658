"""Who has shown which address to be theirs, the links that show it, and who organises.

A link that an organiser hands over shows nothing about an address, since the organiser could open
it too. It is kept under the address's *role key*, which opens that address's roles and matches no
registration.
"""

import hashlib
import secrets
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field
from sqlalchemy import Connection, Table, bindparam, delete, exists, func, literal_column, select
from sqlalchemy.dialects.postgresql import insert

from handrail.ledgers.sqlalchemy import Query
from handrail_sites.events.tables import (
    organisers,
    proofs,
    registrations,
    sign_in_links,
    volunteers,
    waiting,
)

# In seconds.
LINK_LIFETIME = 3600
PROOF_LIFETIME = 90 * 86_400

PROVEN = select(proofs.c.email_key).where(proofs.c.person == bindparam("person"))
_PROVEN = Query(PROVEN.order_by(proofs.c.proven_at))
_ROLE = "role:"  # no address has a colon
# The addresses whose roles the person has.
ACTING_AS = PROVEN.with_only_columns(
    func.replace(proofs.c.email_key, literal_column(f"'{_ROLE}'"), literal_column("''"))
)
_ORGANISES = Query(select(organisers.c.email_key).where(organisers.c.email_key.in_(ACTING_AS)))


def an_address(address: str) -> str:
    # Loaded at first need, since most calls take no address.
    from email_validator import EmailNotValidError, validate_email

    try:
        # No look-up in DNS, and names reserved for tests pass.
        return validate_email(address, check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError:
        raise ValueError("Enter an email address, such as name@example.com.") from None


# The type of an `Input` field that takes an address.
Email = Annotated[
    str, Field(max_length=254, json_schema_extra={"format": "email"}), AfterValidator(an_address)
]


def email_key(email: str) -> str:
    return email.lower()


def role_key(key: str) -> str:
    return _ROLE + key


def address_of(key: str) -> str:
    return key.removeprefix(_ROLE)


def proven_by(db: Connection, person: str) -> list[str]:
    keys = (row.email_key for row in _PROVEN.all(db, person=person))
    return [key for key in keys if not key.startswith(_ROLE)]


def signed_in_with(db: Connection, person: str) -> list[str]:
    """By any link. These give the person their roles, but only `proven_by` gives them data."""
    keys = (row.email_key for row in _PROVEN.all(db, person=person))
    return list(dict.fromkeys(map(address_of, keys)))


def prove(db: Connection, person: str, key: str, now: datetime) -> None:
    at = {"proven_at": now.timestamp()}
    statement = insert(proofs).values(person=person, email_key=key, **at)
    db.execute(statement.on_conflict_do_update(index_elements=["person", "email_key"], set_=at))


def is_known(db: Connection, key: str) -> bool:
    """Whether signing in with it would give anything."""
    return _is_in(db, key, organisers, volunteers, registrations, waiting)


def has_a_role(db: Connection, key: str) -> bool:
    return _is_in(db, key, organisers, volunteers)


def new_link(db: Connection, key: str, now: datetime, asked_by: str = "", token: str = "") -> str:
    """The path of a sign-in link. Its token is not kept."""
    token = token or secrets.token_urlsafe(32)
    link = {"id": _hash(token), "email_key": key, "asked_by": asked_by}
    db.execute(insert(sign_in_links).values(**link, expires_at=now.timestamp() + LINK_LIFETIME))
    return f"/sign-in/{token}"


def address_of_link(db: Connection, token: str, now: datetime, *, use: bool = False) -> str | None:
    """None if the link is unknown, used or too old."""
    column = sign_in_links.c.email_key
    found = delete(sign_in_links).returning(column) if use else select(column)
    fresh = sign_in_links.c.expires_at > now.timestamp()
    key: str | None = db.scalar(found.where(sign_in_links.c.id == _hash(token), fresh))
    return key


def is_organiser(db: Connection, person: str) -> bool:
    return _ORGANISES.value(db, person=person) is not None


def every_organiser(db: Connection) -> list[str]:
    return sorted(db.scalars(select(organisers.c.email_key)))


def add_organiser(db: Connection, key: str) -> None:
    """The role goes only to those who sign in from now on. An organiser stays signed in."""
    statement = insert(organisers).values(email_key=key).on_conflict_do_nothing()
    if db.scalar(statement.returning(organisers.c.email_key)):
        sign_out_everywhere(db, [key])


def remove_organiser(db: Connection, key: str) -> bool:
    """Says whether they were one."""
    was_one = db.execute(delete(organisers).filter_by(email_key=key)).rowcount == 1
    if was_one:
        sign_out_everywhere(db, [key])
    return was_one


def erase(db: Connection, person: str, keys: list[str]) -> None:
    """These addresses, on every device, and the links that the person asked for."""
    roles = signed_in_with(db, person)
    for table in (organisers, volunteers):
        db.execute(delete(table).where(table.c.email_key.in_([*keys, *roles])))
    _end_sign_ins(db, [role_key(key) for key in roles])
    db.execute(delete(sign_in_links).filter_by(asked_by=person))
    sign_out_everywhere(db, keys)


def sign_out_everywhere(db: Connection, keys: list[str]) -> None:
    _end_sign_ins(db, [*keys, *map(role_key, keys)])


def _end_sign_ins(db: Connection, keys: list[str]) -> None:
    # Links first: that waits for one that is being used, whose proof is then there to delete.
    for table in (sign_in_links, proofs):
        db.execute(delete(table).where(table.c.email_key.in_(keys)))


def _is_in(db: Connection, key: str, *tables: Table) -> bool:
    return any(db.scalar(select(exists().where(table.c.email_key == key))) for table in tables)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
