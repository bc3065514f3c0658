"""A page's active catalog, and the signed addresses that its tools and forms post to."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from handrail.core import refusals
from handrail.core.actions import Action, Offer, as_offer
from handrail.core.errors import SetupError
from handrail.core.inputs import fields_of
from handrail.core.output_schemas import data_schema
from handrail.core.replies import Binding
from handrail.core.schemas import Schema, input_schema
from handrail.core.site import Mount
from handrail.core.turns import Turn

State = tuple[tuple[str, str], ...]


def manifest(turn: Turn, tools: Iterable[Action | Offer], state: Mapping[str, str]) -> str:
    """The manifest as JSON that is safe inside a script element."""
    mount, visitor = turn.mount, turn.visitor
    offered = tuple(tools)
    # A browser shows a title to the person, so it is in their language. A label may be lazy.
    titles = tuple(turn.call.say(str(as_offer(tool).action.label)) for tool in offered)
    entries = _entries(mount, offered, titles, tuple(sorted(state.items())))
    return f'{{{_session_part(mount, visitor.session, visitor.csrf)},"tools":[{entries}]}}'


@lru_cache(maxsize=2048)
def _session_part(mount: Mount, session: str, csrf: str) -> str:
    # `scope` keeps one session's reads out of the next one's timeline.
    return f'"csrf":{script_json(csrf)},"scope":"{mount.signer.digest("scope", session)[:12]}"'


def script_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026")


@lru_cache(maxsize=2048)
def address(mount: Mount, kind: str, offer: Offer, state: State) -> str:
    name = offer.action.name
    if mount.site.actions.get(name) is not offer.action:
        raise SetupError(f"{name} was declared on another Site than the one that this host serves.")
    text = json.dumps([offer.values(), dict(state)], separators=(",", ":"))
    return f"{mount.prefix}/{kind}/{name}?b={mount.signer.sign(f'binding:{name}', text)}"


@lru_cache(maxsize=2048)
def read_binding(mount: Mount, name: str, signed: str) -> Binding:
    text = mount.signer.unsign(f"binding:{name}", signed)
    if text is None:
        raise refusals.binding_invalid()
    fields, state = json.loads(text)
    return Binding(fields, state, text)


@lru_cache(maxsize=1024)
def _entries(
    mount: Mount, tools: tuple[Action | Offer, ...], titles: tuple[str, ...], state: State
) -> str:
    titled = zip(tools, titles, strict=True)
    return ",".join(_entry(mount, as_offer(tool), title, state) for tool, title in titled)


def _entry(mount: Mount, offer: Offer, title: str, state: State) -> str:
    action = offer.action
    if not action.tool:
        raise SetupError(f"{action.name} is not in the site's catalog, so no page may offer it.")
    url = address(mount, "tools", offer, state)
    entry = {**_definition(action, _bound_names(offer), offer.asked), "title": title, "url": url}
    flags = {"prepares": action.prepares, "waits": action.waits, "declarative": offer.declarative}
    return script_json(entry | {name: True for name, is_set in flags.items() if is_set})


@lru_cache(maxsize=512)
def _definition(action: Action, bound: frozenset[str], asked: frozenset[str] | None) -> Any:
    annotations = {"readOnlyHint": action.risk == "read"}
    if action.untrusted:
        annotations["untrustedContentHint"] = True
    if action.waits:
        annotations["consequentialHint"] = True
    data = data_schema(action)
    return {
        "name": action.name,
        "description": action.description,
        "inputSchema": _schema(action, bound, asked),
        **({"dataSchema": data} if data else {}),
        "annotations": annotations,
    }


def schema_for(offer: Offer) -> Schema:
    return _schema(offer.action, _bound_names(offer), offer.asked)


def _schema(action: Action, bound: frozenset[str], asked: frozenset[str] | None) -> Schema:
    without = bound
    if asked is not None:
        optional = {name for name, required in fields_of(action.model).items() if not required}
        without |= optional - asked
    return input_schema(action.model, without, asked or frozenset())


def _bound_names(offer: Offer) -> frozenset[str]:
    return frozenset(name for name, _ in offer.bound)
