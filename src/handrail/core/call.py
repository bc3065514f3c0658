"""What a handler, a view or a page may use of the request that it serves."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Protocol

from typing_extensions import TypeVar

from handrail.core.actions import Action, Out
from handrail.core.inputs import InvalidField
from handrail.core.ports import Visitor
from handrail.core.results import Refusal
from handrail.core.signing import Signer
from handrail.core.surroundings import Surroundings
from handrail.core.translations import Translations

User = TypeVar("User", default=Any)
Db = TypeVar("Db", default=Any)
Config = TypeVar("Config", default=Any)


@dataclass
class Remarks:
    """What a handler has said about its call, with `about`, `tell`, `go` and the like."""

    target: str = ""
    title: str = ""
    notice: str = ""
    undoable: bool = True
    landing: str = ""
    unchanged: bool = False


class Backing(Protocol):
    """What a call needs from the pipeline."""

    remarks: Remarks
    signer: Signer
    surroundings: Surroundings
    translations: Translations

    @property
    def is_remote(self) -> bool: ...

    def read(self, action: Action[Any, Out], values: Mapping[str, Any]) -> Out: ...

    def forget(self) -> None: ...


class Call(Generic[User, Db, Config]):
    """The first argument of every handler. `Call[User, Session]` gives `user` and `db` types.

    `db` is the open transaction. `person` and `user` come from the session. `state` is what the
    page declared with its tools or form. `confirmation` is the ID of the confirmation that is being
    committed, and None at any other time. `consents` then tells the commit half whether each box
    of the summary was ticked. In a view, `data` is what the caller will get.
    """

    def __init__(
        self, backing: Backing, visitor: Visitor, settings: Config, db: Db, now: datetime
    ) -> None:
        self._backing = backing
        self.db = db
        self.person = visitor.alias or visitor.person
        self.user: User = visitor.user
        self.language = visitor.language
        self.now = now
        self.settings = settings
        self.state: Mapping[str, str] = {}
        self.confirmation: str | None = None
        self.consents: Mapping[str, bool] = {}
        self.data: Mapping[str, Any] = {}

    @property
    def request(self) -> Any:
        """The framework's own request. Its body is Handrail's, and not the action's input."""
        return self._backing.surroundings.request

    @property
    def remote(self) -> bool:
        """Whether an assistant asked for this over remote MCP, directly or by its link."""
        return self._backing.is_remote

    def about(self, target: object, title: str = "") -> None:
        """Name what the call concerns, for the audit trail and timeline. Not personal data."""
        self._backing.remarks.target = str(target)
        self._backing.remarks.title = title

    def tell(self, notice: str, *, undo: bool = True) -> None:
        """Tell the person this after a success, in place of the action's `done`.

        Give `undo=False` if the call changed nothing, so that Undo would revert an earlier one.
        """
        self._backing.remarks.notice = notice
        self._backing.remarks.undoable = undo

    def changed_nothing(self) -> None:
        """Say that this write left everything as it was, so its audit entry need not last."""
        self._backing.remarks.unchanged = True

    def go(self, path: str) -> None:
        """Take the person to this page after their form succeeds. A tool never navigates."""
        self._backing.remarks.landing = path

    def say(self, text: str, /, **values: object) -> str:
        """`text` in the person's language, with `%(name)s` filled in.

        Where the translation has plural forms, `count` chooses one, or else the first number.
        """
        translations = self._backing.translations
        if not values:
            return translations.translate(self.language, text)
        candidates = (values.get("count"), *values.values())
        count = next((value for value in candidates if isinstance(value, int)), 1)
        return translations.translate(self.language, text, count) % values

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
        return self._backing.signer.sign(f"site:{purpose}", text)

    def unsign(self, purpose: str, token: str) -> str | None:
        """The text in a token that `sign` made for the same purpose, or None."""
        return self._backing.signer.unsign(f"site:{purpose}", token)

    def read(self, action: Action[Any, Out], values: Mapping[str, Any]) -> Out:
        """Run a read for a page, under the rules that its tool has. Raises its refusal."""
        return self._backing.read(action, values)

    def forget(self) -> None:
        """Erase what the ledger holds about this person, but for the bare record of changes."""
        self._backing.forget()


def backing_of(call: Call) -> Backing:
    """For the library's own functions that a site hands a call to, such as `Widgets(call)`."""
    return call._backing  # noqa: SLF001 (this is its own module)
