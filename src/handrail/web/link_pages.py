"""The pages that an assistant's link leads through, but for the summary's own."""

from urllib.parse import urlencode

from markupsafe import Markup

from handrail.core.following import choices_in
from handrail.core.invalid import InvalidField
from handrail.core.replies import Reply
from handrail.core.results import http_status
from handrail.core.turns import Turn
from handrail.web.answers import notice_text
from handrail.web.assets import runtime_url
from handrail.web.documents import outcome_document, page_context
from handrail.web.messages import Document, Render
from handrail.web.widgets import session_fields

CHOICE_FIELD = "choice"
# After these the same link may well work.
_PASSING = ("SESSION_EXPIRED", "CSRF_INVALID", "RATE_LIMITED", "STORE_UNAVAILABLE")


def arrival_page(turn: Turn, path: str, render: Render) -> Document:
    """Its script presses Continue, which a chat app's preview does not."""
    say = turn.call.say
    title = say("An assistant has prepared something for you")
    message = say("Continue to see what it is. Nothing happens unless you confirm.")
    content = _html(turn, path, render, title, message, buttons=[(say("Continue"), "")])
    script = f'<script type="module" src="{runtime_url(turn.mount.prefix, "link.js")}"></script>'
    return Document(200, page_context(turn, title, content + script), path)


def stopped_page(turn: Turn, reply: Reply, path: str, render: Render) -> Document:
    """Why the link opened no summary, and the way on if there is one."""
    say, result, remote = turn.call.say, reply.result, turn.mount.remote
    message, status = notice_text(turn, reply), http_status(result)
    if isinstance(reply.refusal, InvalidField):
        message = f"{reply.refusal.field}: {message}"  # there is no control to show it by
    if result["ok"]:
        back = reply.landing or turn.location
        return outcome_document(turn, render, status, say("Already done"), message, back)
    if result["reason"] in _PASSING:
        return outcome_document(turn, render, status, say("That did not work"), message, path)
    choices = choices_in(turn, reply)
    needs_account = result["code"] == "UNAUTHORIZED" or result["reason"] == "LINK_FOREIGN"
    if choices:
        title = say("Which one?")
        content = _html(turn, path, render, title, message, buttons=choices)
    elif needs_account and remote and remote.sign_in:
        title = say("Sign in to go on")
        joiner = "&" if "?" in remote.sign_in else "?"
        sign_in = f"{remote.sign_in}{joiner}{urlencode({'next': path})}"
        content = _html(turn, path, render, title, message, sign_in=sign_in)
    else:
        is_used = result["reason"] == "LINK_USED"
        title = say("This link has been used") if is_used else say("That did not work")
        return outcome_document(turn, render, status, title, message, turn.location)
    return Document(status, page_context(turn, title, content), path)


def decided_page(turn: Turn, reply: Reply, render: Render) -> Document:
    """The person came from no page of the site's, so they are told here how it ended."""
    say, result = turn.call.say, reply.result
    message, back = notice_text(turn, reply), reply.landing or turn.location
    if result["ok"]:
        title = say("Done")
    elif result["code"] == "ABORTED":
        title = say("Declined")
    else:
        title = say("That did not work")
        if not reply.closes:
            back = f"{turn.mount.prefix}/summaries/{turn.call.confirmation}"
    return outcome_document(turn, render, http_status(result), title, message, back)


def _html(
    turn: Turn,
    path: str,
    render: Render,
    title: str,
    message: str,
    *,
    buttons: list[tuple[str, str]] | None = None,
    sign_in: str = "",
) -> str:
    context = {
        "title": title,
        "message": message,
        "url": path,
        "fields": Markup(session_fields(turn)),
        "buttons": buttons or [],
        "sign_in": sign_in,
        "sign_in_label": turn.call.say("Sign in"),
    }
    return str(render("handrail/link.html", context))
