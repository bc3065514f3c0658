"""The part of the suite's site that is written in its host's own idiom."""

import asyncio
from collections.abc import Callable
from copy import copy

from handrail import Call, Input, Refusal, Site
from handrail.core.actions import Action

CATALOG = ("repeat_greeting", "add_note_later")


class ShelfFull(Exception):
    pass


class LaterNote(Input):
    text: str
    status: int | None = None  # of the framework's error to raise; 0 raises the site's own


def declare(site: Site, add: Callable[[Call, str], None]) -> None:
    @site.read()
    def repeat_greeting(call: Call) -> dict[str, str]:
        """Repeat the request's X-Greeting header."""
        return {"greeting": call.request.headers.get("x-greeting", "")}

    @site.write()
    async def add_note_later(call: Call, note: LaterNote) -> None:
        """Add a note from async code, and then perhaps fail."""
        await asyncio.sleep(0)
        await _from_async(call, lambda plain: add(plain, note.text))
        if note.status is not None:
            raise _http_error(call, note.status) if note.status else ShelfFull()

    @site.refusal(ShelfFull)
    def shelf_full(_: ShelfFull) -> Refusal:
        return Refusal("CONFLICT", "SHELF_FULL", "The shelf is full.")

    @site.manifest
    def offered(call: Call, route: str) -> list[Action]:
        return [site.actions[name] for name in (site.catalog if route == "/" else ["count_notes"])]


def _framework_of(call: Call) -> str:
    return type(call.request).__module__.partition(".")[0]


async def _from_async(call: Call, work: Callable[[Call], None]) -> None:
    if _framework_of(call) == "django":
        from asgiref.sync import sync_to_async

        await sync_to_async(work)(call)
    elif hasattr(call.db, "run_sync"):
        plain = copy(call)
        plain.db = call.db.sync_session
        await call.db.run_sync(lambda _: work(plain))
    else:
        work(call)


def _http_error(call: Call, status: int) -> Exception:
    error: Exception
    if _framework_of(call) == "django":
        from rest_framework.exceptions import APIException

        error = type("Refused", (APIException,), {"status_code": status})()
    elif _framework_of(call) == "flask":
        from werkzeug.exceptions import default_exceptions

        error = default_exceptions[status]()
    else:
        from starlette.exceptions import HTTPException

        error = HTTPException(status)
    return error
