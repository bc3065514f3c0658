"""A link by which an assistant hands a change to the person, and what its maker hears of it.

The assistant keeps a random continuation. The link's token is a digest of that, and the stored ID a
digest of the token, so neither a link nor the database reveals what comes before it.
"""

import secrets
from datetime import UTC, datetime

from handrail.core import intents, progress
from handrail.core.ports import Link
from handrail.core.results import Refusal, Result, not_done, success
from handrail.core.turns import Turn

LIFETIME = 3600  # seconds
# Pending links: of the whole site, and of one address or person. An assistant's provider may make
# the calls of many people from one address.
MOST, MOST_OF_A_CALLER = 10_000, 1000

_ASK_AGAIN = "Ask the person whether they still want it before making a new link."


def issue(turn: Turn, action: str, caller: str) -> tuple[str, Link]:
    """Keep the turn's input, and give the continuation. A signed-in caller's link is theirs."""
    store, person = turn.ledger.links, turn.visitor.person
    caller = turn.signer.digest("link caller", person or caller)
    store.sweep(turn.now)
    # Strangers can fill only their half of the room.
    most = 2 * MOST if person else MOST
    if store.count_pending() >= most or store.count_pending(caller) >= MOST_OF_A_CALLER:
        raise Refusal(
            "TEMPORARY_FAILURE",
            "RATE_LIMITED",
            "Too many links are waiting to be opened, so no more can be made for now.",
            "Ask the person to open the link that they have, or to use the site itself.",
        )
    continuation = secrets.token_urlsafe(24)
    id = intents.id_of(_token_of(turn, continuation))
    link = Link(id, action, person, caller, turn.source, turn.now + LIFETIME)
    store.add(link)
    return continuation, link


def handed_over(turn: Turn, origin: str, continuation: str, link: Link) -> Result:
    expiry = datetime.fromtimestamp(link.expires_at, UTC)
    return not_done(
        "CONFIRMATION_REQUIRED",
        "HUMAN_CONFIRMATION_REQUIRED",
        "Nothing is done or held yet. It is done only if the person opens the link and confirms.",
        "Give the person continueUrl, and do not open it yourself. To learn the outcome, call this "
        "tool again with only the continuation.",
        {
            "status": "pending",
            "continueUrl": f"{origin}{turn.mount.prefix}/links/{_token_of(turn, continuation)}",
            "continuation": continuation,
            "expiresAt": expiry.isoformat(timespec="seconds"),
        },
    )


def pending(turn: Turn, token: str) -> Link:
    """The link with this token, or else a refusal that says why it does not work."""
    link = _find(turn, token)
    if link is None:
        raise Refusal("NOT_FOUND", "LINK_INVALID", "This link is not valid. Ask for a new one.")
    _require_pending(turn, link)
    return link


def spend(turn: Turn) -> None:
    """Keeps: a link makes one change, however many browsers have its summary open."""
    if not turn.link:
        return
    if not turn.ledger.links.settle(turn.link, "used", turn.now, turn.call.confirmation or ""):
        link = turn.ledger.links.get(turn.link)
        raise _used() if link and link.status in ("used", "cancelled") else _expired()


def cancel(turn: Turn) -> None:
    if turn.link:
        turn.ledger.links.settle(turn.link, "cancelled", turn.now)


def continued(turn: Turn, action: str, continuation: str) -> Link:
    link = _find(turn, _token_of(turn, continuation))
    if link is None or link.action != action or link.person not in ("", turn.visitor.person):
        raise Refusal(
            "NOT_FOUND",
            "CONTINUATION_INVALID",
            "This tool gave you no such continuation, or it is more than a day old.",
            "Use the continuation exactly as this tool gave it; do not guess one.",
        )
    return link


def status_of(turn: Turn, link: Link) -> Result:
    """One of four fixed answers. Anyone may make a link, so it tells nothing of a refusal."""
    effect = _effect_status(turn, link)
    if link.status == "used" and effect in ("", "succeeded"):
        return success({"status": "success"})
    if link.status == "cancelled":
        return not_done(
            "ABORTED",
            "DECLINED_BY_USER",
            "The person declined.",
            "The person said no: stop, and do not prepare it again unless they ask.",
            {"status": "cancelled"},
        )
    if turn.now >= link.expires_at and effect != "running":
        message = "The link expired, with no success to report."
        return not_done(
            "CONFLICT", "CONFIRMATION_EXPIRED", message, _ASK_AGAIN, {"status": "expired"}
        )
    return not_done(
        "CONFIRMATION_REQUIRED",
        "HUMAN_CONFIRMATION_REQUIRED",
        "There is no success to report yet. Only the person can see why.",
        "Do not say that it is done. Ask the person to open the link, or what its page says.",
        {"status": "pending"},
    )


def _token_of(turn: Turn, continuation: str) -> str:
    return turn.signer.digest("link", continuation)


def _find(turn: Turn, token: str) -> Link | None:
    """Sites may share a database, and each knows only its own links."""
    remote = turn.mount.remote
    link = turn.ledger.links.get(intents.id_of(token)) if remote else None
    return link if remote and link and link.action in remote.tools else None


def _effect_status(turn: Turn, link: Link) -> str:
    intent = turn.ledger.intent(link.confirmation) if link.confirmation else None
    effect = intent and progress.effect_of(turn, intent.action, intent.id)
    return effect.status if effect else ""


def _require_pending(turn: Turn, link: Link) -> None:
    if link.status in ("used", "cancelled"):
        raise _used()
    if link.status == "expired" or turn.now >= link.expires_at:
        raise _expired()


def _used() -> Refusal:
    message = "This link has been confirmed or declined already, so nothing more was done."
    return Refusal("CONFLICT", "LINK_USED", message)


def _expired() -> Refusal:
    return Refusal("CONFLICT", "LINK_EXPIRED", "This link has expired. Ask for a new one.")
