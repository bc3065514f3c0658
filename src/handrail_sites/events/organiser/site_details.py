"""The back office's page for the site itself, and its actions."""

import re
from functools import partial

from pydantic import Field, field_validator
from starlette.requests import Request
from starlette.responses import Response

from handrail import Clearable, Input, Refusal, uploaded_file
from handrail.ledgers.sqlalchemy import lock
from handrail_sites.events import branding, descriptions, pictures
from handrail_sites.events.branding import colours
from handrail_sites.events.event import MAX_URL
from handrail_sites.events.organiser.access import is_organiser
from handrail_sites.events.site import EventsCall, html, site

MAX_NAME = 60
MAX_INTRODUCTION = 2000

_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+")
_LINK = re.compile(r"https?://[^\s/?#]+\S*|mailto:\S+@\S+", re.IGNORECASE)


class SiteDetails(Input):
    """A field that is left out stays as it is."""

    name: Clearable[str | None] = Field(None, max_length=MAX_NAME)
    colour: Clearable[str | None] = Field(None, max_length=20)
    introduction: Clearable[str | None] = Field(None, max_length=MAX_INTRODUCTION)
    contact_url: Clearable[str | None] = Field(None, max_length=MAX_URL)
    privacy_url: Clearable[str | None] = Field(None, max_length=MAX_URL)

    @field_validator("name")
    @classmethod
    def _on_one_line(cls, name: str | None) -> str:
        return " ".join((name or "").split())

    @field_validator("colour")
    @classmethod
    def _a_colour(cls, colour: str | None) -> str:
        colour = (colour or colours.DEFAULT).lower()
        if not colours.is_colour(colour):
            raise ValueError("Give the colour as # and six digits, such as #0b6b5d.")
        # The theme has shades of its own for this one.
        return "" if colour == colours.DEFAULT else colour

    @field_validator("contact_url", "privacy_url")
    @classmethod
    def _a_link(cls, link: str | None) -> str:
        if link and _MAIL_ADDRESS.fullmatch(link):
            return f"mailto:{link}"
        if link and not _LINK.fullmatch(link):
            raise ValueError("Give a link that begins with https://, or an email address.")
        return link or ""


@site.write(tool=False, allow=is_organiser, label="Change the site", done="The site is updated.")
def change_site(call: EventsCall, details: SiteDetails) -> None:
    unsafe = descriptions.unsafe_links(details.introduction or "")
    if unsafe:
        message = call.say(
            "“%(link)s” cannot be linked to. Use a web, email or telephone link.",
            link=unsafe[0][:80],
        )
        raise Refusal("INVALID_INPUT", "INVALID_FIELD", message, data={"field": "introduction"})
    lock(call.db, "branding")
    branding.store(call.db, **details.model_dump(exclude_unset=True))
    call.go("/organiser/site")  # the frame is no region, so the page is loaded again


@site.write(
    tool=False,
    allow=is_organiser,
    slow=True,
    max_upload=pictures.MAX_BYTES,
    read_upload=partial(pictures.read, kind="logo"),
    label="Change the logo",
    done="The logo is updated.",
)
def set_logo(call: EventsCall) -> None:
    _replace_logo(call, pictures.store(call.db, uploaded_file(call).value))


@site.write(tool=False, allow=is_organiser, label="Remove the logo", done="The logo is removed.")
def remove_logo(call: EventsCall) -> None:
    _replace_logo(call, "")


def site_page(call: EventsCall, request: Request) -> Response:
    return html(
        call,
        "site.html",
        values=branding.stored(call.db),
        default_name=branding.default_name(call),
        default_colour=colours.DEFAULT,
        max_name=MAX_NAME,
        max_introduction=MAX_INTRODUCTION,
        change_site=change_site,
        set_logo=set_logo,
        remove_logo=remove_logo,
    )


def _replace_logo(call: EventsCall, picture_id: str) -> None:
    # The lock that `pictures` takes, so that of two changes at once neither leaves one behind.
    lock(call.db, "pictures")
    old = branding.stored(call.db).logo
    branding.store(call.db, logo=picture_id)
    pictures.forget_if_unused(call.db, old)
    call.go("/organiser/site")
