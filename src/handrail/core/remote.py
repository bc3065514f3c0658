"""Which of a site's tools assistants may reach over remote MCP, and on what terms."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from handrail.core.actions import Action, Offer, as_offer
from handrail.core.assembled import layout_of
from handrail.core.errors import SetupError
from handrail.core.inputs import fields_of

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


class _Site(Protocol):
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
        site: _Site,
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

        `check` takes the handler's parameters, and may refuse before a link is made. `then(call)`
        is the consequential action that a write with `prepares=True` leads to.
        """
        offer = as_offer(tool)
        action = offer.action
        if not action.tool or self._site.actions.get(action.name) is not action:
            raise SetupError(f"{action.name} is not one of this site's tools, so cannot be remote.")
        if action.name in self.tools:
            raise SetupError(f"{action.name} is remote already.")
        if action.risk == "read" and check:
            raise SetupError(f"{action.name} is a read, which runs at once. It takes no check=.")
        if then and not (action.risk == "write" and action.prepares):
            raise SetupError(
                f"Opening its link would make {action.name} at once, so then= is only for a write "
                "that is declared with prepares=True."
            )
        reserved = sorted(fields_of(action.model).keys() & {CONTINUATION, KEY})
        if reserved and action.risk != "read":
            raise SetupError(
                f"Rename the field {reserved[0]} of {action.name}: remote tools use it."
            )
        if destructive is None:
            layout = layout_of(action.model)
            overwrites = bool(layout and layout.form and layout.form.instance)
            destructive = action.risk == "write" and overwrites
        description = " ".join(description.split()) or action.description
        self.tools[action.name] = RemoteTool(offer, description, check, then, destructive)
