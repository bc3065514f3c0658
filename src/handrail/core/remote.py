"""Which of a site's tools assistants may reach over remote MCP, and on what terms."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from handrail.core.actions import Action, Offer, as_offer
from handrail.core.assembled import layout_of
from handrail.core.errors import SetupError
from handrail.core.schemas import input_schema

# Arguments that are the endpoint's own, and no field of an action.
CONTINUATION, KEY = "continuation", "idempotencyKey"


@dataclass(frozen=True, slots=True)
class RemoteTool:
    offer: Offer
    description: str
    check: Callable[..., Any] | None
    then: Callable[..., Any] | None
    destructive: bool

    @property
    def action(self) -> Action:
        return self.offer.action

    @property
    def always_asks(self) -> bool:
        """Whether a caller who is signed in gets a link too."""
        return self.action.risk == "consequential" or self.then is not None


class _RemotesSite(Protocol):
    remote: "Remote | None"

    @property
    def actions(self) -> Mapping[str, Action]: ...


class Remote:
    """Gives the site an MCP endpoint, with the tools that are then added.

    `sign_in` is the path of the site's sign-in page, which is given `next`. `user(call, token)` is
    the user whom a bearer token stands for, or None. `authorization_server` issues such tokens.
    """

    def __init__(
        self,
        site: _RemotesSite,
        *,
        name: str,
        instructions: str = "",
        sign_in: str = "",
        user: Callable[[Any, str], object] | None = None,
        authorization_server: str = "",
        scopes: Iterable[str] = (),
    ) -> None:
        if site.remote is not None:
            raise SetupError("A site has one Remote. Add each tool to that one.")
        if authorization_server and user is None:
            raise SetupError("Tokens of an authorization_server need a check. Give Remote a user=.")
        self.name = name
        self.instructions = instructions
        self.sign_in = sign_in
        self.user = user
        self.authorization_server = authorization_server
        self.scopes = tuple(scopes)
        self.tools: dict[str, RemoteTool] = {}
        self._site = site
        site.remote = self

    def add(
        self,
        tool: Action | Offer,
        *,
        description: str = "",
        check: Callable[..., Any] | None = None,
        then: Callable[[Any], Offer | Action] | None = None,
        destructive: bool | None = None,
    ) -> None:
        """Make one of the site's tools remote.

        `check` takes the handler's parameters, and may refuse before a link is made, or return a
        dict for the result's `data`. `then(call)` is the consequential action that a write with
        `prepares=True` leads to.
        """
        offer = as_offer(tool)
        action = offer.action
        if not action.tool or self._site.actions.get(action.name) is not action:
            raise SetupError(f"{action.name} is not one of this site's tools, so cannot be remote.")
        if action.name in self.tools:
            raise SetupError(f"{action.name} is remote already.")
        layout = layout_of(action.model)
        form = layout.form if layout else None
        if check and (action.risk == "read" or form):
            raise SetupError(
                f"{action.name} takes no check=. A read runs at once, and a form can be bound only "
                "as the person."
            )
        if then and not (action.risk == "write" and action.prepares):
            raise SetupError(
                f"Opening its link would make {action.name} at once, so then= is only for a write "
                "that is declared with prepares=True."
            )
        if action.risk != "read":
            _check_fields(action)
        if destructive is None:
            destructive = action.risk == "write" and bool(form and form.instance)
        description = " ".join(description.split()) or action.description
        self.tools[action.name] = RemoteTool(offer, description, check, then, destructive)


def _check_fields(action: Action) -> None:
    for name, schema in input_schema(action.model)["properties"].items():
        if name in (CONTINUATION, KEY):
            raise SetupError(f"Rename the field {name} of {action.name}: remote tools use it.")
        if schema.get("format") == "password":
            raise SetupError(
                f"{action.name} cannot be remote: a stranger's link could set its {name}, which "
                "the person would confirm unseen."
            )
