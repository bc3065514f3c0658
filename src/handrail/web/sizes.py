"""How large a request's body may be: 64 KB, or what its action's own limits need."""

from functools import cache

from handrail.core import refusals
from handrail.core.inputs import MAX_BODY
from handrail.core.models import Input
from handrail.core.results import Refusal
from handrail.core.schemas import input_schema
from handrail.core.site import Site

REMOTE = "mcp"  # the path of the remote endpoint, which serves many actions
# A body is read before anyone is authorised, so no declaration lifts the limit past this.
CEILING = 1024 * 1024
# An emoji is four bytes as %XX in a form, and two halves as \uXXXX in JSON.
_BYTES_A_CHARACTER = 12
_FOR_OTHER_FIELDS = MAX_BODY // 2


def body_limit(site: Site, path: str) -> int:
    """In bytes. `path` follows the prefix, and ends in the action's name if it has one."""
    if path == REMOTE and site.remote:
        limits = (limit_for(tool.action.model) for tool in site.remote.tools.values())
        return max(limits, default=MAX_BODY)
    action = site.actions.get(path.partition("/")[2])
    return MAX_BODY if action is None else limit_for(action.model)


@cache
def limit_for(model: type[Input]) -> int:
    """Room for every text at its `max_length`, in any script."""
    fields = input_schema(model)["properties"].values()
    characters: int = sum(field.get("maxLength", 0) for field in fields)
    needed = characters * _BYTES_A_CHARACTER + _FOR_OTHER_FIELDS
    return min(max(needed, MAX_BODY), CEILING)


def past(limit: int) -> Refusal:
    return refusals.too_large() if limit == MAX_BODY else refusals.texts_too_long()
