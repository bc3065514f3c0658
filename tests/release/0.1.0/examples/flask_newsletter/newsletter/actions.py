from pydantic import Field

from handrail import Call, Input, Site, Summary
from newsletter import logic

site = Site(catalog=["list_issues", "set_subject", "prepare_sending"])


class Choice(Input):
    number: int = Field(ge=1, le=100_000, description="The issue's number, from list_issues.")


class Subject(Choice):
    subject: str = Field(min_length=1, max_length=120, description="The new subject line.")


@site.read(untrusted=True)
def list_issues(call: Call) -> dict[str, object]:
    """List the newsletter's issues, and say which have been sent."""
    issues = [
        {"number": issue.number, "subject": issue.subject, "sent": issue.sent_to is not None}
        for issue in logic.issues()
    ]
    return {"issues": issues}


@site.write(done="The subject is changed.")
def set_subject(call: Call, change: Subject) -> None:
    """Change the subject line of an issue that has not been sent."""
    logic.draft(change.number).subject = change.subject


@site.consequential(done="The issue is in the outbox.")
def prepare_sending(call: Call, choice: Choice) -> Summary:
    """Open a summary of sending an issue to every reader. Only the person can confirm it."""
    return Summary("Send it?", logic.envelope(choice.number), "Mail cannot be taken back.")


@prepare_sending.commit
def send(call: Call, choice: Choice) -> dict[str, int]:
    return {"readers": logic.send(choice.number)}
