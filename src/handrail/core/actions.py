"""An action, and the ways in which a page can offer it."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, Generic, Literal, get_args, get_type_hints, overload

from pydantic import BaseModel
from pydantic_core import to_json
from typing_extensions import TypeVar

from handrail.core.assembled import Assembled, layout_of
from handrail.core.dependencies import own_parameters, own_signature
from handrail.core.errors import SetupError
from handrail.core.models import Input, NoInput
from handrail.core.names import as_given, wire_names

Risk = Literal["read", "write", "consequential"]
PasskeyRule = Literal["always", "enrolled"]
Home = str | Callable[..., str | None]
Function = TypeVar("Function", bound=Callable[..., Any])
In = TypeVar("In", default=Any, covariant=True)
Out = TypeVar("Out", default=Any, covariant=True)
SomeCall = TypeVar("SomeCall")
Outcome = TypeVar("Outcome")
View = TypeVar("View", bound="Update | None")


@dataclass(eq=False, repr=False)
class Action(Generic[In, Out]):
    """Made by `Site.read`, `Site.write` and `Site.consequential`."""

    name: str
    risk: Risk
    description: str
    model: type[Input]
    handler: Callable[..., Any]
    label: str
    done: str = ""
    tool: bool = True
    allow: Callable[[Any], object] | None = None
    anonymous: bool = False
    untrusted: bool = False
    slow: bool = False
    home: Home | None = None
    undo: "Action | None" = None
    max_upload: int | None = None
    read_upload: Callable[[bytes], object] | None = None
    prepares: bool = False
    waits: bool = False
    passkey: PasskeyRule | None = None
    # For the action that adds a passkey: what the person's device is to call it.
    enrols: Callable[[Any], str] | None = field(default=None, init=False)
    commit_half: Callable[..., Any] | None = field(default=None, init=False)
    view_function: Callable[..., "Update | None"] | None = field(default=None, init=False)
    effect_function: Callable[..., Any] | None = field(default=None, init=False)
    success_function: Callable[..., Any] | None = field(default=None, init=False)
    refusal_function: Callable[..., Any] | None = field(default=None, init=False)

    def __repr__(self) -> str:
        return f"<{self.risk} action {self.name}>"

    @overload
    def commit(
        self: "Action[NoInput, Any]", function: Callable[[SomeCall], Outcome]
    ) -> Callable[[SomeCall], Outcome]: ...

    @overload
    def commit(
        self, function: Callable[[SomeCall, In], Outcome]
    ) -> Callable[[SomeCall, In], Outcome]: ...

    @overload
    def commit(
        self, function: Callable[Concatenate[Any, Any, Any, ...], Outcome]
    ) -> Callable[..., Outcome]: ...

    def commit(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Declare the half that makes the change. It stays a plain function, so never a tool."""
        if self.risk != "consequential" or self.commit_half is not None:
            raise SetupError(
                f"{self.name} cannot take a commit half: only an action declared with "
                "@site.consequential() has one, and only one."
            )
        if isinstance(function, Action):
            raise SetupError(f"{function.name} is an action, and cannot also be a commit half.")
        if not self.takes_input(function):
            raise SetupError(
                f"A commit half takes the input that was prepared. Declare that of {self.name} as "
                f"{function.__name__}({', '.join(self.parameters())})."
            )
        self.commit_half = function
        return function

    def effect(self, function: Function) -> Function:
        """Declare what is done outside the database, after the commit and with no lock held."""
        self._require_first("an effect", self.effect_function)
        self.effect_function = function
        return function

    def on_success(self, function: Function) -> Function:
        """Declare what is recorded when the effect has worked."""
        self._require_first("on_success", self.success_function)
        self.success_function = function
        return function

    def on_refusal(self, function: Function) -> Function:
        """Declare how the commit half is undone when the effect is refused."""
        self._require_first("on_refusal", self.refusal_function)
        self.refusal_function = function
        return function

    @overload
    def view(
        self, function: Callable[[SomeCall, In, Out], View]
    ) -> Callable[[SomeCall, In, Out], View]: ...

    @overload
    def view(
        self, function: Callable[Concatenate[Any, Any, Any, Any, ...], View]
    ) -> Callable[..., View]: ...

    def view(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Declare `function(call, input, output) -> Update`, which renders what a success changed.

        Without one, the browser fetches the page again after a change and swaps its regions.
        """
        self.view_function = function
        return function

    def bind(self, **values: Any) -> "Offer":
        """Fix some fields on this page. They leave the schema, and the caller cannot set them."""
        return Offer(self).bind(**values)

    def asking(self, *names: str) -> "Offer":
        """Advertise exactly these optional fields, as required. The others are still accepted."""
        return Offer(self).asking(*names)

    def as_form(self) -> "Offer":
        """Leave registration to the page's `<form toolname>`, where the browser supports that."""
        return Offer(self, declarative=True)

    def require_local(self, home: str) -> None:
        # Browsers drop tabs and line ends from an address, and read a backslash as a slash.
        is_path = home.startswith("/") and not home.startswith(("//", "/\\"))
        if not (is_path and home.isprintable()):
            raise SetupError(
                f'The home of {self.name} must be a path on this site, such as "/cart".'
            )

    @property
    def functions(self) -> list[Callable[..., Any]]:
        """All of the site's own that run in the action's transactions."""
        own = (self.handler, self.allow, self.home, self.commit_half, self.view_function)
        return [
            part for part in (*own, self.success_function, self.refusal_function) if callable(part)
        ]

    def keeps_changes_of(self, function: Callable[..., Any]) -> bool:
        """Whether it is the one that makes the request's change."""
        return function is (self.handler if self.risk == "write" else self.commit_half)

    def arguments(self, call: Any, given: Input) -> tuple[object, ...]:
        """What the action's functions take after the call."""
        if isinstance(given, Assembled):
            return given.handler_arguments(call)
        return () if self.model is NoInput else (given,)

    def parameters(self, form: str = "form") -> list[str]:
        """Those of a function that takes the input, as a declaration would write them."""
        layout = layout_of(self.model)
        body = layout.body if layout else self.model
        main = f"given: {body.__name__}" if body else form
        names = layout.parameters if layout else [] if body is NoInput else [None]
        return ["call", *(name or main for name in names)]

    def takes_input(self, function: Callable[..., Any], *more: str) -> bool:
        """Asked early, since a mistake would first show when a person has confirmed."""
        layout, parameters = layout_of(self.model), self.parameters()
        try:
            own_signature(function).bind(*parameters, *more)
        except TypeError:
            return False
        body = layout.body if layout else self.model
        names = own_parameters(function)[1 : len(parameters) if more else None]
        # They are given in the handler's order, so a payer and a payee must not change places.
        if layout and any(
            name in layout.parameters and parameters.index(name) != at
            for at, name in enumerate(names, 1)
        ):
            return False
        models = _models_taken_by(function, names, BaseModel if layout else Input)
        return body is None or not models or any(model in body.__mro__ for model in models)

    def _require_first(self, part: str, declared: object) -> None:
        if self.risk != "consequential" or declared is not None:
            raise SetupError(
                f"{self.name} cannot take {part}: only an action declared with "
                "@site.consequential() has it, and only once."
            )


def _models_taken_by(
    function: Callable[..., Any], names: list[str], base: type[BaseModel]
) -> list[type[BaseModel]]:
    try:
        hints = get_type_hints(function)
    except (NameError, TypeError):
        return []  # only a type checker can tell
    own = [hints[name] for name in names if name in hints]
    kinds = [kind for hint in own for kind in (hint, *get_args(hint))]
    return [kind for kind in kinds if inspect.isclass(kind) and issubclass(kind, base)]


@dataclass(frozen=True, slots=True)
class Offer:
    """An action as one page offers it."""

    action: Action
    bound: tuple[tuple[str, str], ...] = ()  # wire name and JSON value
    asked: frozenset[str] | None = None
    declarative: bool = False

    def bind(self, **values: Any) -> "Offer":
        bound = list(self.bound)
        for name, value in values.items():
            bound.append((self._wire_name(name), to_json(as_given(value)).decode()))
        return replace(self, bound=tuple(bound))

    def asking(self, *names: str) -> "Offer":
        return replace(self, asked=frozenset(map(self._wire_name, names)))

    def values(self) -> dict[str, Any]:
        """What is bound, by each field's name on the wire."""
        return {name: json.loads(value) for name, value in self.bound}

    def _wire_name(self, name: str) -> str:
        names = wire_names(self.action.model)
        if name not in names:
            known = ", ".join(names) or "none"
            raise SetupError(f"{self.action.name} has no field {name!r}. Its fields: {known}.")
        return names[name]


def as_offer(offered: object) -> Offer:
    if isinstance(offered, Offer):
        return offered
    if isinstance(offered, Action):
        return Offer(offered)
    name = getattr(offered, "__name__", offered)
    raise SetupError(
        f"{name!r} is not an action. A commit half is never offered: offer the action that "
        "prepares it."
    )


@dataclass(frozen=True, slots=True)
class Update:
    """What a view changes on the page."""

    regions: Mapping[str, str] = field(default_factory=dict)  # HTML by `data-handrail-region` name
    params: Mapping[str, object] = field(default_factory=dict)  # for the address; None removes
    tools: tuple[Action | Offer, ...] | None = None  # the new catalog, if it changes
    state: Mapping[str, str] = field(default_factory=dict)  # and its `call.state`
