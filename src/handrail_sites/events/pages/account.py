"""Signing in and out, and the person's data."""

import json

from starlette.requests import Request
from starlette.responses import Response

from handrail import Call
from handrail_sites.events.actions.deleting import delete_my_data
from handrail_sites.events.actions.signing_in import request_sign_in_link, sign_in, sign_out
from handrail_sites.events.holdings import as_download, holdings
from handrail_sites.events.pages.html import download, html
from handrail_sites.events.site import templates
from handrail_sites.events.store import addresses

templates.environment.globals.update(
    request_sign_in_link=request_sign_in_link,
    sign_out=sign_out,
    signed_in_as=lambda call: addresses.proven_by(call.db, call.person),
    organises=lambda call: addresses.is_organiser(call.db, call.person),
)


def sign_in_page(call: Call, request: Request) -> Response:
    return html(call, "sign_in.html", asked="asked" in request.query_params, stale=False)


def link_page(call: Call, request: Request) -> Response:
    """Only a button, because mail scanners open links."""
    token = request.path_params["token"]
    address = addresses.address_of_link(call.db, token, call.now)
    if address is None:
        return html(call, "sign_in.html", status=404, asked=False, stale=True)
    return html(call, "link.html", address=address, token=token, sign_in=sign_in)


def data_page(call: Call, request: Request) -> Response:
    return html(call, "my_data.html", held=holdings(call), deletion=delete_my_data)


def data_file(call: Call, request: Request) -> Response:
    content = json.dumps(as_download(call), ensure_ascii=False, indent=2).encode()
    return download(content, "application/json", "my-data.json")
