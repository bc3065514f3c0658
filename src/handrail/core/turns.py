"""One call on its way through the pipeline: what the library keeps, and a handler does not see."""

import hashlib
import inspect
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple, cast

from handrail.core import refusals
from handrail.core.actions import Action, Out
from handrail.core.call import Call, Remarks, backing_of
from handrail.core.dependencies import call_with
from handrail.core.errors import SetupError
from handrail.core.inputs import gather, with_lists
from handrail.core.models import Input
from handrail.core.ports import UNCHANGED, Entry, Ledger, Step, Via, Visitor
from handrail.core.results import Refusal, Result
from handrail.core.site import Mount
from handrail.core.surroundings import Surroundings

_NO_REQUEST = Surroundings()


class Upload(NamedTuple):
    name: str
    content: bytes
    value: Any = None  # what the action's `read_upload` made of the content, or its refusal

    def digest(self) -> str:
        return f"{self.name!r}{hashlib.sha256(self.content).hexdigest()}"


class Refill(NamedTuple):
    """What was typed into a form that is to be shown again, and why it was refused, if it was.

    `binding` tells the form from the action's others on its page, if the form itself was sent.
    """

    action: str
    values: Mapping[str, Any]
    message: str = ""
    field: str = ""
    binding: str = ""


class Turn:
    """`location` is the page that is being shown, or that a plain form was sent from."""

    def __init__(
        self, mount: Mount, visitor: Visitor, via: Via = "page", location: str = ""
    ) -> None:
        self.mount = mount
        self.signer = mount.signer
        self.translations = mount.site.translations
        self.visitor = visitor
        self.via = via
        self.location = location
        self.surroundings = _NO_REQUEST
        self.remarks = Remarks()
        self.source = ""  # the input, as `inputs.gather` gave it
        self.link = ""  # the ID of the assistant's link that this follows from
        self.upload: Upload | None = None
        self.refill: Refill | None = None
        self.reads: list[Entry] = []  # those that a page has made, for its timeline
        self.call: Call = Call(self, visitor, mount.settings, None, _now())
        self._ledger: Ledger | None = None
        self._afterwards: list[Callable[[], None]] | None = None

    @staticmethod
    def of(call: Call) -> "Turn":
        return cast(Turn, backing_of(call))

    @property
    def ledger(self) -> Ledger:
        assert self._ledger is not None, "the call is outside its transaction"
        return self._ledger

    @property
    def is_remote(self) -> bool:
        return self.via == "remote" or bool(self.link)

    @property
    def now(self) -> float:
        return self.call.now.timestamp()

    def use(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.call.db = ledger.db

    def mark(self) -> Callable[[], None]:
        """Gives a function that takes back whatever the call says or is told from now on."""
        fields, said, reads = vars(self.call).copy(), vars(self.remarks).copy(), self.reads.copy()

        def rewind() -> None:
            vars(self.call).update(fields)
            self.remarks, self.reads = Remarks(**said), reads

        return rewind

    def enter(self, ledger: Ledger, *, writes: bool) -> None:
        """Start work in a transaction.

        The person's lock comes first, so that their writes take turns. The session is checked and
        the clock read only then, since waiting for the lock may have outdated both.
        """
        self.use(ledger)
        if writes:
            ledger.lock(self.visitor.person)
        self.visitor.verify(ledger.db)
        self.call.now = _now()

    def authorise(self, action: Action) -> None:
        if not (self.visitor.signed_in or action.anonymous):
            raise refusals.sign_in_required()
        if action.allow and not self.run(action.allow):
            raise refusals.permission_denied()

    def invoke(
        self, action: Action, function: Callable[..., Any], given: Input, *output: object
    ) -> Any:
        """Run one of the action's functions. A view is also given the handler's output."""
        is_kept = action.keeps_changes_of(function)
        try:
            supplied = self.surroundings.supply(function, given, is_kept=is_kept)
            arguments = action.arguments(self.call, given)
        except Exception as error:
            self._raise_if_refusal(error)
            raise
        if output:
            arguments = (*(arguments or [given]), *output)
        outcome = self.run(function, *arguments, supplied=supplied)
        if is_kept:
            self.run(lambda _: self.ledger.changed())  # which calls the site's commit hooks
        return outcome

    def run(
        self, function: Callable[..., Any], *arguments: object, supplied: Mapping[str, Any] = {}
    ) -> Any:
        """Run a function of the site's to its end, async or not. Its ways of saying no refuse."""
        try:
            outcome = call_with(function, (self.call, *arguments), supplied)
            return self._wait(outcome) if inspect.isawaitable(outcome) else outcome
        except Exception as error:
            self._raise_if_refusal(error)
            raise

    def refusal_for(self, error: Exception) -> Refusal | None:
        """The site's own word on an error comes before its framework's."""
        if isinstance(error, Refusal):
            return None
        return self.mount.site.refusal_for(error) or self.surroundings.refusal_for(error)

    def read(self, action: Action[Any, Out], values: Mapping[str, Any]) -> Out:
        if action.risk != "read":
            raise SetupError(f"{action.name} makes changes, so a page must post a form to it.")
        self.authorise(action)
        values = with_lists(action.model, values)
        _, given = gather(action.model, values, {}, strict=False)
        output: Out = self.invoke(action, action.handler, given)
        if values:
            self.reads.append(self.entry(action, "read", {"code": "SUCCESS"}))
        return output

    def forget(self) -> None:
        if self._afterwards is None:
            self.ledger.forget(self.visitor.person)
            if self.mount.remote:
                self.ledger.links.forget(self.visitor.person)
        else:
            self._afterwards.append(self.forget)

    def entry(self, action: Action, step: Step, result: Result, assurance: str = "") -> Entry:
        is_repeat = step == "write" and self.remarks.unchanged
        return Entry(
            self.now,
            self.visitor.person,
            action.name,
            step,
            self.via,
            result["code"],
            result.get("reason", UNCHANGED if is_repeat else ""),
            self.remarks.target,
            self.remarks.title,
            self.call.confirmation or "",
            assurance,
        )

    def _raise_if_refusal(self, error: Exception) -> None:
        refusal = self.refusal_for(error)
        if refusal:
            raise refusal from error

    def _wait(self, pending: Awaitable[Any]) -> Any:
        """The ledger cannot be reached from inside a coroutine, so what that asks of it waits."""

        async def work() -> Any:
            return await pending

        asked = self._afterwards = []
        try:
            outcome = self.surroundings.wait(work, self.call)
        finally:
            self._afterwards = None
            if (
                inspect.iscoroutine(pending)
                and inspect.getcoroutinestate(pending) == "CORO_CREATED"
            ):
                pending.close()  # the host could not run it
        for step in asked:
            step()
        return outcome


def _now() -> datetime:
    return datetime.fromtimestamp(time.time(), UTC)
