"""The boxes of a summary. They are read from the person's decision, and never from any input."""

from collections.abc import Collection

from handrail.core.models import Summary
from handrail.core.results import Refusal

CONSENT_FIELD = "consent"


class ConsentRequired(Refusal):
    """Unlike a handler's refusal, it leaves the summary open."""

    def __init__(self, summary: Summary, missing: list[str]) -> None:
        super().__init__(
            "INVALID_INPUT",
            "CONSENT_REQUIRED",
            "Nothing was done yet. To confirm, tick each box that is marked as required.",
            "Leave this to the person: only they can tick a box of the summary.",
            data={"consents": missing},
        )
        self.summary = summary


def given_to(summary: Summary, ticked: Collection[str]) -> dict[str, bool]:
    """Whether each of its consents was given. A tick of something that it never asked is none."""
    given = {consent.id: consent.id in ticked for consent in summary.consents}
    missing = [each.id for each in summary.consents if each.required and not given[each.id]]
    if missing:
        raise ConsentRequired(summary, missing)
    return given
