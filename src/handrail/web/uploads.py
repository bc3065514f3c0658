"""A form with a file. Its other fields reach the action as those of any form do.

Whoever may not send one is refused before a byte of it is read. A token in the body would come too
late for that, so the form's address has one, which is good for that address alone.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from handrail.core.actions import Action
from handrail.core.call import Call
from handrail.core.inputs import InvalidField
from handrail.core.results import Refusal
from handrail.core.turns import Turn, Upload
from handrail.web import sizes
from handrail.web.tokens import seal

FIELD = "file"
_LONGEST_NAME = 200


class Multipart(NamedTuple):
    """A body as the host's framework parsed it. `filename` is empty if no file was chosen."""

    fields: list[tuple[str, str]]
    filename: str = ""
    content: bytes = b""


class UploadRoute(NamedTuple):
    path: str
    action: Action
    max_bytes: int

    @property
    def max_fields(self) -> int:
        return sizes.limit_for(self.action.model)

    @property
    def max_body(self) -> int:
        return self.max_bytes + self.max_fields

    def check_headers(self, headers: Mapping[str, str]) -> None:
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self.max_body:
            raise file_too_large()
        if not headers.get("content-type", "").startswith("multipart/form-data"):
            raise file_broken()

    def file_in(self, body: Multipart) -> Upload | None:
        if len(body.content) > self.max_bytes:
            raise file_too_large()
        if len(urlencode(body.fields, errors="replace")) > self.max_fields:
            raise sizes.past(self.max_fields)
        if not body.filename:
            return None
        name = "".join(filter(str.isprintable, body.filename))
        return Upload(name[-_LONGEST_NAME:], body.content)


def uploaded_file(call: Call) -> Upload:
    """What the person chose in the form's `<input type="file" name="file">`."""
    upload = Turn.of(call).upload
    if upload is None:
        raise InvalidField(FIELD, "Choose a file.")
    if isinstance(upload.value, Refusal):
        raise upload.value
    return upload


def read_with(read: Callable[[bytes], object], upload: Upload) -> Upload:
    """A refusal waits for the handler, so that it is shown and audited as any other is."""
    try:
        return upload._replace(value=read(upload.content))
    except Refusal as refusal:
        return upload._replace(value=refusal)


def is_upload(path: str) -> bool:
    """Whether a host is to leave this request's body unread. `path` follows the prefix."""
    return path.startswith("uploads/")


def upload_token(turn: Turn, path: str) -> str:
    digest = turn.signer.digest(f"upload:{path}", turn.visitor.session)
    return seal(turn.signer, digest, turn.visitor.browser)


def file_too_large() -> Refusal:
    message = "The file is larger than this form accepts."
    return Refusal("INVALID_INPUT", "TOO_LARGE", message, data={"field": FIELD})


def file_broken() -> Refusal:
    return InvalidField(FIELD, "The file did not arrive whole. Try again.")
