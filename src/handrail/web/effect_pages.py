"""An effect as a browser without JavaScript follows it: a page that reloads until it ends."""

from urllib.parse import quote

from markupsafe import Markup

from handrail.core.replies import Reply
from handrail.core.turns import Turn
from handrail.web.answers import notice_text
from handrail.web.documents import outcome_document
from handrail.web.messages import Cookie, Document, Render

# In seconds. Browsers keep no history of a page that moves on within one, such as a post's answer.
_AFTER_POST, _AFTER_GET = 1, 3
# The cookie in which a summary's page finds its link back. Here it has no token to carry.
_BACK_COOKIE, _BACK_SECONDS, _LONGEST = "handrail_summary", 86_400, 2800


def effect_page(turn: Turn, reply: Reply, render: Render, *, posted: bool) -> Document | None:
    """None if the reply is about no effect, or is shown as any other."""
    told = reply.earlier or reply
    if told.running:
        return _under_way(turn, told, render, posted)
    if posted or not told.ends_effect:
        return None
    say = turn.call.say
    if told.result["ok"]:
        title = say("Done")
    elif told.result["reason"] == "OUTCOME_UNKNOWN":
        title = say("Outcome unknown")
    else:
        title = say("That did not work")
    back = told.landing or turn.location
    return outcome_document(turn, render, 200, title, notice_text(turn, told), back)


def _under_way(turn: Turn, reply: Reply, render: Render, posted: bool) -> Document:
    say, path = turn.call.say, f"{turn.mount.prefix}/summaries/{reply.running}"
    promise = say("This page will show how it ends. You may also leave it.")
    message = f"{notice_text(turn, reply)} {promise}"
    page = outcome_document(turn, render, 202, say("Under way"), message, turn.location)
    # In the content, so that a site's own outcome.html and page.html reload too.
    seconds = _AFTER_POST if posted else _AFTER_GET
    refresh = Markup('<meta http-equiv="refresh" content="{}; url={}">').format(seconds, path)
    back = Cookie(_BACK_COOKIE, f":{quote(turn.location, safe='')}", path, _BACK_SECONDS)
    return page._replace(
        context=page.context | {"content": refresh + page.context["content"]},
        cookies=(back,) if len(back.value) <= _LONGEST else (),
    )
