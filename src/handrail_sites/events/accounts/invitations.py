"""The sign-in link for someone with a role: mailed, or else for an organiser to hand over."""

import hashlib
from typing import NamedTuple

from markupsafe import Markup
from sqlalchemy import delete, select

from handrail_sites.events.accounts import addresses
from handrail_sites.events.mail import outbox
from handrail_sites.events.site import EventsCall
from handrail_sites.events.tables import sign_in_links
from handrail_sites.theme.assistants import absolute


class HandedLink(NamedTuple):
    url: str

    def qr_code(self) -> Markup:
        import segno  # at first need

        return Markup(segno.make_qr(self.url, error="m").svg_inline(omitsize=True, light="#fff"))


def invite(call: EventsCall, key: str) -> None:
    if call.settings.sends_mail:
        invitee = outbox.Addressee(call.person, key, call.language)
        outbox.add(call.db, "sign_in", [invitee], call.now)
        return
    role_key = addresses.role_key(key)
    call.db.execute(delete(sign_in_links).filter_by(email_key=role_key))
    token = _token(call, role_key, call.now.timestamp() + addresses.LINK_LIFETIME)
    addresses.new_link(call.db, role_key, call.now, call.person, token)


def to_hand_over(call: EventsCall, keys: list[str]) -> dict[str, HandedLink]:
    """The unused links that this person made for those addresses."""
    link = sign_in_links.c
    made = select(link.email_key, link.expires_at).where(
        link.asked_by == call.person,
        link.email_key.in_([addresses.role_key(key) for key in keys]),
        link.expires_at > call.now.timestamp(),
    )
    return {
        addresses.address_of(key): HandedLink(
            absolute(call, f"/sign-in/{_token(call, key, until)}")
        )
        for key, until in call.db.execute(made)
    }


def _token(call: EventsCall, role_key: str, expires_at: float) -> str:
    """Worked out from its row, so that a page can show it although it is stored nowhere."""
    signed = call.sign("invitation", f"{role_key} {expires_at:.3f}")
    return hashlib.sha256(signed.encode()).hexdigest()[:40]
