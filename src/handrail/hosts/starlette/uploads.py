"""A form with a file. Its other fields reach the action as those of any form do."""

import hashlib
import secrets
from collections.abc import AsyncGenerator, Callable
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from handrail.core.actions import Action, Offer
from handrail.core.call import Call
from handrail.core.inputs import MAX_BODY, InvalidField
from handrail.core.results import Refusal
from handrail.hosts.starlette.endpoints import Endpoints
from handrail.hosts.starlette.sessions import CookieVisitor, Upload, browser_of
from handrail.hosts.starlette.visit import Visit
from handrail.web.exchange import Exchange
from handrail.web.manifest import address
from handrail.web.messages import HttpRequest, HttpResponse
from handrail.web.tokens import seal
from handrail.web.widgets import BACK_FIELD, KEY_FIELD, hidden

if TYPE_CHECKING:
    from handrail.hosts.starlette.host import Host

FIELD = "file"


def upload_form(call: Call, path: str, *, caller: Callable[[], str]) -> Markup:
    """The form for the upload route at `path`: `{% call upload_form(call, path) %}`."""
    key = hidden(KEY_FIELD, secrets.token_urlsafe(12))
    return Markup(
        f'<form method="post" action="{escape(_url(call, path))}" enctype="multipart/form-data">'
        f"{key}{caller()}</form>"
    )


def _url(call: Call, path: str) -> str:
    # A token in the body would come too late, so the address has one that is good for this alone.
    return f"{path}?t={_token(call, path)}"


def _token(call: Call, path: str) -> str:
    signer, session = call._pipeline.signer, call._visitor.session
    return seal(signer, signer.digest(f"upload:{path}", session), browser_of(session))


def uploaded_file(call: Call) -> Upload:
    """What the person chose in the form's `<input type="file" name="file">`."""
    visitor = call._visitor
    if not isinstance(visitor, CookieVisitor) or visitor.upload is None:
        raise InvalidField(FIELD, "Choose a file.")
    return visitor.upload


class Uploads(Endpoints):
    def __init__(self, host: "Host", path: str, action: Action, max_bytes: int) -> None:
        super().__init__(host)
        self._path = path
        self._action = action
        self._max_bytes = max_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visit, request = Visit(self._host, scope), Request(scope, receive)
        try:
            response = await self._receive(visit, request)
        except ClientDisconnect:
            return None
        return await self._send(visit, response, scope, receive, send)

    async def _receive(self, visit: Visit, request: Request) -> HttpResponse:
        host = self._host
        try:
            await self._admit(visit, request)
            fields, visit.upload = await self._read(request)
        except Refusal as refusal:

            def render(name: str, context: dict[str, object]) -> str:
                return host._templates.render(exchange.call, name, **context)

            exchange = Exchange(host._pipeline, self._as_form(visit, []), visit.visitor(), render)
            return exchange.fail(refusal)
        return await self._answer(visit, self._as_form(visit, fields))

    async def _admit(self, visit: Visit, request: Request) -> None:
        """All that can be known before a byte of the body is read."""
        host = self._host
        call = Call(host._pipeline, visit.visitor())
        visit.admit()
        visit.check_csrf(request.query_params.get("t", ""), _token(call, self._path))
        await host._database.run(host._pipeline.look(call, lambda: call._authorise(self._action)))
        length = visit.headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._max_bytes + MAX_BODY:
            raise _too_large()

    async def _read(self, request: Request) -> tuple[list[tuple[str, str]], Upload | None]:
        if not request.headers.get("content-type", "").startswith("multipart/form-data"):
            raise _broken()
        parser = MultiPartParser(
            request.headers, self._bounded(request), max_files=1, max_part_size=MAX_BODY
        )
        try:
            form = await parser.parse()
        except MultiPartException:
            raise _broken() from None
        try:
            file, upload = form.get(FIELD), None
            if isinstance(file, UploadFile) and file.filename:
                if (file.size or 0) > self._max_bytes:
                    raise _too_large()
                name = "".join(filter(str.isprintable, file.filename))[-200:]
                upload = Upload(name, await file.read())
            texts = [(k, v) for k, v in form.multi_items() if isinstance(v, str) and k != FIELD]
            return texts, upload
        finally:
            await form.close()

    async def _bounded(self, request: Request) -> AsyncGenerator[bytes, None]:
        received = 0
        async for chunk in request.stream():
            received += len(chunk)
            if received > self._max_bytes + MAX_BODY:
                raise _too_large()
            yield chunk

    def _as_form(self, visit: Visit, fields: list[tuple[str, str]]) -> HttpRequest:
        url = address(self._host._pipeline, "forms", Offer(self._action), ())
        body = urlencode([(BACK_FIELD, self._path), *fields], errors="replace").encode()
        headers = {**visit.headers, "x-csrf-token": visit.visitor().csrf}
        if visit.upload:
            # The same file from the same copy of the page is a double click.
            sent = hashlib.sha256(visit.upload.content)
            sent.update(f"{visit.upload.name}\0".encode() + body)
            headers.setdefault("idempotency-key", sent.hexdigest())
        query = url.partition("?")[2]
        return HttpRequest("POST", f"forms/{self._action.name}", query, headers, body)


def _too_large() -> Refusal:
    return Refusal("INVALID_INPUT", "TOO_LARGE", "The file is larger than this form accepts.")


def _broken() -> Refusal:
    return InvalidField(FIELD, "The file did not arrive whole. Try again.")
