"""A site: its actions, declared once, and its product catalog."""

from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, Concatenate, Protocol, TypeVar, Unpack, cast, overload

from handrail.core.actions import Action, Home, Offer, PasskeyRule, Risk
from handrail.core.assembling import InputOptions, input_model
from handrail.core.call import Call
from handrail.core.declarations import check_home, check_tool
from handrail.core.dependencies import dependencies_of
from handrail.core.errors import SetupError, require_extra
from handrail.core.models import NoInput
from handrail.core.remote import Remote
from handrail.core.results import Refusal
from handrail.core.settings import Settings
from handrail.core.signing import Signer
from handrail.core.translations import Translations

Given = TypeVar("Given")
Returned = TypeVar("Returned")
Error = TypeVar("Error", bound=Exception)
Offers = TypeVar("Offers", bound=Callable[[Any, str], Iterable[Action | Offer] | Awaitable[Any]])


class Options(InputOptions, total=False):
    label: str  # what the timeline calls it; by default its name
    done: str  # what the person is told after a change
    tool: bool  # False for an action that only forms reach
    allow: Callable[[Call], object]  # refuses by returning false or raising
    anonymous: bool  # True to serve visitors who are not signed in
    untrusted: bool  # True if its data holds text written by others
    slow: bool  # True if it may take longer than a few milliseconds
    home: Home | None  # the page that its tool moves the tab to, or a function that gives it


class Declare(Protocol):
    """Makes an action of a handler, and keeps the types of its input and its output."""

    @overload
    def __call__(self, handler: Callable[[Call], Returned], /) -> Action[NoInput, Returned]: ...

    @overload
    def __call__(
        self, handler: Callable[[Call, Given], Returned], /
    ) -> Action[Given, Returned]: ...

    @overload
    def __call__(
        self, handler: Callable[Concatenate[Call, Any, Any, ...], Returned], /
    ) -> Action[Any, Returned]: ...


class DeclarePreparation(Protocol):
    """The same for a prepare half. The output is the commit half's, so it is not yet known."""

    @overload
    def __call__(self, handler: Callable[[Call], object], /) -> Action[NoInput]: ...

    @overload
    def __call__(self, handler: Callable[[Call, Given], object], /) -> Action[Given]: ...

    @overload
    def __call__(
        self, handler: Callable[Concatenate[Call, Any, Any, ...], object], /
    ) -> Action: ...


class Site:
    """`catalog` names every tool that the site will ever offer.

    Each folder in `locales` holds translations, as `<locale>/*.po`.
    """

    def __init__(self, *, catalog: Iterable[str], locales: Iterable[Path] = ()) -> None:
        self.catalog = tuple(catalog)
        self.actions: dict[str, Action] = {}
        self.translations = Translations(locales)
        self.remote: Remote | None = None
        self.offers_function: Callable[..., Any] | None = None
        self._refusals: dict[type[Exception], Callable[[Any], Refusal]] = {}

    def read(self, **options: Unpack[Options]) -> Declare:
        """Declare an action that changes nothing."""
        return self._declare("read", options)

    def write(
        self,
        *,
        undo: Action | None = None,
        prepares: bool = False,
        max_upload: int | None = None,
        read_upload: Callable[[bytes], object] | None = None,
        **options: Unpack[Options],
    ) -> Declare:
        """Declare a change that an agent may make alone.

        `undo` is offered to the person afterwards, with the same input. `prepares` marks a step
        towards a confirmation, which is refused while the tab shows a summary. With `max_upload`,
        its form takes a file of up to so many bytes. `read_upload` does slow work on the
        file before the transaction begins, and its answer is the file's `value`.
        """
        if not isinstance(max_upload, int | None):
            raise SetupError(f"max_upload is a number of bytes, not {max_upload!r}.")
        if read_upload and max_upload is None:
            raise SetupError("read_upload= reads a form's file, so give max_upload= too.")
        upload = {"max_upload": max_upload, "read_upload": read_upload}
        return self._declare("write", options, undo=undo, prepares=prepares, **upload)

    def consequential(
        self, *, waits: bool = False, passkey: PasskeyRule | None = None, **options: Unpack[Options]
    ) -> DeclarePreparation:
        """Declare the half that checks and returns a `Summary`; add the other with `.commit`.

        It may return an output instead, when there is nothing left to do. With `waits`, the tool
        call stays open for the person's decision, for a bounded time. With `passkey`, a click is
        not enough to commit: "always", or once the person has "enrolled" one (see `Passkeys`).
        """
        if passkey not in (None, "always", "enrolled"):
            raise SetupError(f'passkey is "always" or "enrolled", not {passkey!r}.')
        return self._declare("consequential", options, prepares=True, waits=waits, passkey=passkey)

    def manifest(self, function: Offers) -> Offers:
        """Declare `function(call, route)`, which gives the tools of a single-page app's route."""
        if self.offers_function is not None:
            raise SetupError("A site has one @site.manifest. Choose by its route in that one.")
        self.offers_function = function
        return function

    def refusal(
        self, kind: type[Error]
    ) -> Callable[[Callable[[Error], Refusal]], Callable[[Error], Refusal]]:
        """Declare `function(error) -> Refusal` for one of the application's own exceptions."""
        if not (isinstance(kind, type) and issubclass(kind, Exception)):
            raise SetupError("Name the exception: @site.refusal(OutOfStock).")

        def declare(function: Callable[[Error], Refusal]) -> Callable[[Error], Refusal]:
            self._refusals[kind] = function
            return function

        return declare

    def refusal_for(self, error: Exception) -> Refusal | None:
        """By the nearest of its classes that was declared."""
        declared = [kind for kind in type(error).__mro__ if kind in self._refusals]
        return self._refusals[declared[0]](error) if declared else None

    def check(self) -> None:
        """Raise `SetupError` for a declaration that is not whole. Hosts call it at start-up."""
        commits = {}
        for action in self.actions.values():
            if action.commit_half:
                commits[action.commit_half.__name__] = action.name
            elif action.risk == "consequential":
                raise SetupError(
                    f"{action.name} has no commit half. Decorate the function that makes the "
                    f"change with @{action.name}.commit."
                )
        for name in self.catalog:
            if name in self.actions and self.actions[name].tool:
                continue
            if name in commits:
                raise SetupError(
                    f"The catalog names {name}, a commit half, which is never a tool. "
                    f"List {commits[name]} instead."
                )
            raise SetupError(
                f"The catalog names {name}, but no such tool is declared. Import the module "
                "that declares it, or take it out of the catalog."
            )

    def refuse_dependencies(self) -> None:
        """For every host but FastAPI's, at start-up."""
        for action in self.actions.values():
            for function in filter(dependencies_of, action.functions):
                raise SetupError(
                    f"{function.__name__} takes {dependencies_of(function)[0].name}, which only "
                    "FastAPI supplies. Remove it, and use call.request."
                )

    def _declare(self, risk: Risk, options: Options, **own: Any) -> Callable[..., Action]:
        # An option that was ignored could be a guard that its author relies on.
        unknown = sorted(options.keys() - Options.__optional_keys__)
        if unknown:
            raise SetupError(f"@site.{risk}() takes no {unknown[0]}=. See the reference's options.")

        def declare(handler: Callable[..., Any]) -> Action:
            name = handler.__name__
            description = " ".join((handler.__doc__ or "").split())
            label = name.removeprefix("prepare_").replace("_", " ").capitalize()
            settings: dict[str, Any] = {"label": label, **options, **own}
            of_input = {
                key: settings.pop(key) for key in InputOptions.__optional_keys__ & options.keys()
            }
            model = input_model(handler, cast(InputOptions, of_input), writes=risk == "write")
            action = Action(name, risk, description, model, handler, **settings)
            if name in self.actions:
                raise SetupError(f"Two actions are named {name}. Rename one of the functions.")
            if any(handler is other.commit_half for other in self.actions.values()):
                raise SetupError(f"{name} is a commit half, and cannot also be an action.")
            if action.tool:
                check_tool(action, self.catalog)
            check_home(action)
            self.actions[name] = action
            return action

        return declare


class Mount:
    """A site as one host serves it, with its endpoints under `prefix`."""

    def __init__(self, site: Site, settings: Settings, secret: str | None, prefix: str) -> None:
        site.check()
        if not secret:
            raise SetupError(
                "Handrail has no secret to sign with. Set HANDRAIL_SECRET, or your framework's "
                "secret key, to a long random string."
            )
        if any(action.passkey for action in site.actions.values()):
            require_extra("passkeys", "webauthn")
            if not settings.base_url:
                raise SetupError(
                    "A passkey belongs to one origin. Set HANDRAIL_BASE_URL to this site's, such "
                    "as https://shop.example.org or http://localhost:8000."
                )
        self.remote = site.remote if settings.remote else None
        if self.remote:
            require_extra("mcp", "mcp", "asgiref")
        self.site = site
        self.settings = settings
        self.signer = Signer(secret)
        self.prefix = prefix
