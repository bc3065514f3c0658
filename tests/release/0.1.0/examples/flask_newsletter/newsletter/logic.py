"""The newsletter's rules."""

from sqlalchemy import select

from handrail import Refusal
from newsletter.models import Delivery, Editor, Issue, Reader, db


def set_up() -> None:
    """Create the tables, with an editor, some readers and two drafts."""
    db.create_all()
    if db.session.get(Editor, 1) is None:
        db.session.add_all(Reader(email=f"reader{n}@example.org") for n in range(240))
        db.session.add_all([Editor(), Issue(subject="Seed swap"), Issue(subject="First frost")])
        db.session.commit()


def issues() -> list[Issue]:
    return list(db.session.scalars(select(Issue).order_by(Issue.number)))


def draft(number: int) -> Issue:
    issue = db.session.get(Issue, number, with_for_update=True)
    if issue is None:
        raise Refusal("NOT_FOUND", "ISSUE_NOT_FOUND", "There is no such issue.")
    if issue.sent_to is not None:
        raise Refusal("CONFLICT", "ALREADY_SENT", "That issue has been sent.")
    return issue


def readers() -> list[str]:
    return list(db.session.scalars(select(Reader.email)))


def envelope(number: int) -> dict[str, object]:
    return {"Issue": number, "Subject": draft(number).subject, "To": f"{len(readers())} readers"}


def send(number: int) -> int:
    issue, emails = draft(number), readers()
    db.session.add_all(Delivery(issue=number, email=email) for email in emails)
    issue.sent_to = len(emails)
    db.session.commit()
    return len(emails)
