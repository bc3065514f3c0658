"""A saved sign-in: Playwright's storage state, which the lab reads and never writes back."""

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, cast
from urllib.parse import urlsplit

from playwright.async_api import StorageState
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from handrail_lab.errors import LabError

_MAKE_ONE = "Make one with: handrail sign-in URL --storage-state FILE"
# Playwright's expiry for a cookie that lasts as long as the browser.
_SESSION = -1
_LAST_SECOND = 253_402_300_799


class _Stored(BaseModel):
    # Newer versions of Playwright write more, which is theirs to read.
    model_config = ConfigDict(extra="allow", strict=True)


class _StoredCookie(_Stored):
    name: str
    value: str
    domain: Annotated[str, Field(min_length=1)]
    path: str = "/"
    expires: Annotated[float, Field(ge=_SESSION, le=_LAST_SECOND)] = _SESSION
    httpOnly: bool = False
    secure: bool = False
    sameSite: Literal["Strict", "Lax", "None"] = "Lax"


class _StoredItem(_Stored):
    name: str
    value: str


class _StoredObjects(_Stored):
    records: list[dict[str, Any]]


class _StoredDatabase(_Stored):
    stores: list[_StoredObjects]


class _StoredOrigin(_Stored):
    origin: Annotated[str, Field(pattern=r"^[a-z]+://(\[[0-9a-f:]+\]|[^\[\]]*)(:\d+)?$")]
    localStorage: list[_StoredItem] = []
    indexedDB: list[_StoredDatabase] = []


class _StoredState(BaseModel):
    # Leaves out `credentials`: with those, a virtual authenticator would answer for the person.
    model_config = ConfigDict(extra="ignore", strict=True)

    cookies: list[_StoredCookie] = []
    origins: list[_StoredOrigin] = []


def read_storage_state(
    path: Path,
    *,
    url: str | None = None,
    out: Path | None = None,
    say: Callable[[str], None] = lambda message: None,
) -> StorageState:
    """Read the file for a run at `url` whose evidence goes to `out`. `say` is given any doubts."""
    if out and path.resolve().is_relative_to(out.resolve()):
        raise LabError(
            f"{path} is inside {out}, and evidence is for sharing. Keep the sign-in elsewhere."
        )
    content = _read(path)
    if not isinstance(content, dict) or not content.keys() & {"cookies", "origins"}:
        raise LabError(
            f'{path} is not a storage state: an object with "cookies" and "origins". {_MAKE_ONE}'
        )
    try:
        state = _StoredState.model_validate(content)
    except ValidationError as error:
        # Pydantic's own text quotes the values.
        fault = error.errors()[0]
        field = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in fault["loc"])
        cause = "should be an object" if fault["type"] == "model_type" else fault["msg"]
        raise LabError(f"{path} is not a storage state. {field[1:]}: {cause}.") from None
    checked = cast(StorageState, state.model_dump())
    for doubt in _doubts(checked, url):
        say(doubt)
    if content.get("credentials"):
        say("The storage state's passkeys are not loaded: only a person may answer for one.")
    return checked


def hosts_in(state: StorageState) -> list[str]:
    hosts = {cookie["domain"].strip(".[]") for cookie in state["cookies"]}
    hosts |= {urlsplit(each["origin"]).hostname or each["origin"] for each in state["origins"]}
    return sorted(hosts)


def _read(path: Path) -> Any:
    try:
        # Recognises UTF-8, UTF-16 and UTF-32, with or without a byte order mark.
        return json.loads(path.read_bytes())
    except OSError as error:
        cause = f"Cannot read the storage state {path}: {error.strerror}."
    except json.JSONDecodeError as error:
        cause = f"The storage state {path} is not JSON at line {error.lineno}: {error.msg}."
    except (ValueError, RecursionError):
        cause = f"The storage state {path} is not JSON."
    raise LabError(f"{cause} {_MAKE_ONE}")


def _doubts(state: StorageState, url: str | None) -> Iterator[str]:
    """Why the site may not take the visitor for signed in."""
    cookies, hosts = state["cookies"], hosts_in(state)
    host = urlsplit(url).hostname if url else None
    if host:
        cookies = [cookie for cookie in cookies if _covers(cookie["domain"], host)]
    if not hosts:
        yield "The storage state is empty, so nobody is signed in."
    elif host and not cookies and host not in hosts:
        yield f"The storage state has nothing for {host}, only for {', '.join(hosts)}."
    elif cookies and all(_SESSION < cookie["expires"] < time.time() for cookie in cookies):
        yield "Every cookie that the storage state has for the site has expired. Sign in again."


def _covers(domain: str, host: str) -> bool:
    return f".{host}".endswith(domain) if domain.startswith(".") else domain.strip("[]") == host
