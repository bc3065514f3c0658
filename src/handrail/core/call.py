"""What a handler, a view or a page knows about the request that it serves."""

import inspect
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from typing_extensions import TypeVar

from handrail.core import refusals
from handrail.core.actions import Action, Out
from handrail.core.errors import SetupError
from handrail.core.inputs import InvalidField, gather, validate
from handrail.core.ports import Entry, Ledger, Step, Via, Visitor
from handrail.core.results import Refusal, Result

if TYPE_CHECKING:
    from handrail.core.pipeline import Pipeline

User = TypeVar("User", default=Any)
Db = TypeVar("Db", default=Any)
Config = TypeVar("Config", default=Any)


class Problem(NamedTuple):
    """Why a plain form was refused, and what was typed into it."""

    message: str
    field: str
    values: Mapping[str, str]


class Call(Generic[User, Db, Config]):
    """The first argument of every handler.

    `db` is the open transaction. `person` and `user` come from the session. `state` is what the
    page declared with its tools or form. `confirmation` is the ID of the confirmation that is being
    committed, and None at any other time. In a view, `data` is what the caller will get.
    """

    def __init__(
        self, pipeline: "Pipeline", visitor: Visitor, via: Via = "page", location: str = ""
    ) -> None:
        self.db: Db = None  # type: ignore[assignment]
        self.person = visitor.person
        self.user: User = visitor.user
        self.language = visitor.language
        self.now = datetime.fromtimestamp(time.time(), UTC)
        self.settings: Config = pipeline.settings  # type: ignore[assignment]
        self.state: Mapping[str, str] = {}
        self.confirmation: str | None = None
        self.data: Mapping[str, Any] = {}
        # The rest is for the library.
        self._pipeline = pipeline
        self._visitor = visitor
        self._via = via
        self._location = location
        self._ledger: Ledger | None = None
        self._target = self._title = self._notice = self._landing = ""
        self._source = ""  # the input, as `inputs.gather` gave it
        self._undoable = True
        self._reads: list[Entry] = []
        self._problem: Problem | None = None

    def about(self, target: object, title: str = "") -> None:
        """Name what the call concerns, for the audit trail and timeline. Not personal data."""
        self._target, self._title = str(target), title

    def tell(self, notice: str, *, undo: bool = True) -> None:
        """Tell the person this after a success, in place of the action's `done`.

        Give `undo=False` if the call changed nothing, so that Undo would revert an earlier one.
        """
        self._notice, self._undoable = notice, undo

    def go(self, path: str) -> None:
        """Take the person to this page after their form succeeds. A tool never navigates."""
        self._landing = path

    def say(self, text: str, /, **values: object) -> str:
        """`text` in the person's language, with `%(name)s` filled in."""
        translated = self._pipeline.site.translations.translate(self.language, text)
        return translated % values if values else translated

    def explain(self, refusal: Refusal) -> str:
        """A refusal in the person's language. One of input leaves out `data["field"]`'s name."""
        if not isinstance(refusal, InvalidField):
            return self.say(refusal.message)
        words = self.say(refusal.problem, **refusal.limits)
        if refusal.is_pydantics and words == refusal.problem:
            # It says less, but in a language that the person reads.
            plain = self.say("This value is not accepted.")
            return words if plain == "This value is not accepted." else plain
        return words

    def sign(self, purpose: str, text: str) -> str:
        """`text` as a URL-safe token that only this site can make. It is not hidden."""
        return self._pipeline.signer.sign(f"site:{purpose}", text)

    def unsign(self, purpose: str, token: str) -> str | None:
        """The text in a token that `sign` made for the same purpose, or None."""
        return self._pipeline.signer.unsign(f"site:{purpose}", token)

    def read(self, action: Action[Any, Out], values: Mapping[str, Any]) -> Out:
        """Run a read for a page, under the rules that its tool has. Raises its refusal."""
        if action.risk != "read":
            raise SetupError(f"{action.name} makes changes, so a page must post a form to it.")
        self._authorise(action)
        given = validate(action.model, gather(action.model, values, {}), strict=False)
        output: Out = action.invoke(action.handler, self, given)
        if values:
            self._reads.append(self._entry(action, "read", {"code": "SUCCESS"}))
        return output

    def forget(self) -> None:
        """Erase what the ledger holds about this person, but for the bare record of changes."""
        self._open_ledger().forget(self.person)

    def _enter(self, ledger: Ledger, *, writes: bool) -> None:
        self._ledger, self.db = ledger, ledger.db
        if writes:
            ledger.lock(self.person)
        self._visitor.verify(self.db)
        self.now = datetime.fromtimestamp(time.time(), UTC)

    def _open_ledger(self) -> Ledger:
        assert self._ledger is not None, "the call is outside its transaction"
        return self._ledger

    def _authorise(self, action: Action) -> None:
        if not (self._visitor.signed_in or action.anonymous):
            raise refusals.sign_in_required()
        if action.allow is None:
            return
        allowed = action.allow(self)
        # A coroutine is true whatever it would have answered.
        if inspect.iscoroutine(allowed):
            allowed.close()
            raise SetupError(f"The allow= of {action.name} is async. Write it with plain def.")
        if not allowed:
            raise refusals.permission_denied()

    def _entry(self, action: Action, step: Step, result: Result, assurance: str = "") -> Entry:
        return Entry(
            self.now.timestamp(),
            self.person,
            action.name,
            step,
            self._via,
            result["code"],
            result.get("reason", ""),
            self._target,
            self._title,
            self.confirmation or "",
            assurance,
        )
